"""Parsed notes out of a lake, as documents or as OMOP's tables."""
