"""A patient's mentions, merged into one episode for each real thing. See docs/patients.md.

Mentions are weighed (claims.py), gathered by the thing that they name (things.py, coreference.py),
and split in time (occurrences.py, courses.py). Each episode then becomes a row (merging.py).
"""
