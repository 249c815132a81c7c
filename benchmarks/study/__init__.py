"""Invented outcomes studies, with their truth."""
