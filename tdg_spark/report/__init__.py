"""Timelines and notes as self-contained HTML pages."""
