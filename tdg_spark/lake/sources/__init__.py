"""Files and tables of notes as one DataFrame, read whole or incrementally."""
