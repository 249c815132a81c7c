"""Flags and settings; wires the rest together."""
