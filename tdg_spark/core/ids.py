"""The one spelling of a note's or a patient's id, in a source and on the command line alike.

Spark applies these patterns too, so they keep to what Python's and Java's syntax share.
"""

import re

_END = r"(?=[\u0085\u2028\u2029]?(?![\s\S]))"
"""Java's $, which stored keys rest on, spelt out so that Python reads it the same."""
PADDING = rf"^[\s\x00\u00a0\ufeff]+|[\s\x00\u00a0]+{_END}"
WHOLE_NUMBER = rf"^(\d+)\.0{_END}"
_MARKS = r"[ -/:-@\[-`{-~]*+"
_NO_VALUE = r"null|none|n[./]?a|nan|nat|undefined|unknown"
_EXCELS_ERROR = r"#(?:value|ref|name|num|div/0)"
NULL_WORD = rf"(?i)^(?:{_MARKS}(?:{_NO_VALUE})?|{_EXCELS_ERROR}|\\n|\(blank){_MARKS}$"
"""How exports spell a missing id or date: in any brackets, or with marks alone."""
ROUNDED = r"^\s*-?\d(?:[.,]\d+[Ee]\+?|[Ee]\+)\d+\s*$"
"""As 1.2e+11, 1E+11 or Java's 1.2E11. 1E11 may well be an id."""
EXACT_FLOATS = 2**53
"""From here on, neighbouring whole numbers share one float."""


def normalise_id(written: str) -> str:
    """Trimmed, and without the ".0" that a data frame gives a number."""
    trimmed = re.sub(PADDING, "", written, flags=re.ASCII)
    return re.sub(WHOLE_NUMBER, r"\1", trimmed, flags=re.ASCII)
