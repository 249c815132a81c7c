"""Erasing patients, and compacting tables."""
