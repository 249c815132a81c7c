"""A patient's mentions, merged into one episode for each real thing. See docs/patients.md.

Rules make drafts (drafts.py): mentions are weighed (claims.py), gathered by the thing that they
name (things.py, coreference.py), and split in time (occurrences.py, courses.py). Learnt rankers
then join drafts (joining.py) and choose their days (settling.py). Each is then a row (merging.py).
"""
