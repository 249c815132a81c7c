"""Scoring a model against a corpus, and comparing two."""
