"""Vocabularies, and linking a phrase to one of their concepts."""
