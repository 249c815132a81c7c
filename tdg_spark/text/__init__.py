"""Sentences, sections, time expressions and timelines."""
