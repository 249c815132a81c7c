"""One run of `tdg parse`: select, slice, parse, derive, record. run.py leads."""
