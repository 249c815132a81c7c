"""Sentences, sections, phrases and time expressions."""
