"""How well, and how fast, phrases are linked to concepts."""
