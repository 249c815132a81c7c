"""The one spelling of a note's or a patient's id, in a source and on the command line alike.

Spark applies these patterns too, so they keep to what Python's and Java's syntax share.
"""

import re

_END = r"(?=[\u0085\u2028\u2029]?(?![\s\S]))"
"""Java's $, which stored keys rest on, spelt out so that Python reads it the same."""
PADDING = rf"^[\s\x00\u00a0\ufeff]+|[\s\x00\u00a0]+{_END}"
WHOLE_NUMBER = rf"^(\d+)\.0{_END}"


def normalise_id(written: str) -> str:
    """Trimmed, and without the ".0" that a data frame gives a number."""
    trimmed = re.sub(PADDING, "", written, flags=re.ASCII)
    return re.sub(WHOLE_NUMBER, r"\1", trimmed, flags=re.ASCII)
