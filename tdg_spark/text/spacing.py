"""White space as word processors and exports write it, read as the plain kind."""

import re

_SPACE = re.compile("[\0\u00a0\u2007\u2009\u202f]")
_LONE_CR = re.compile("\r(?!\n)")


def normalise_whitespace(text: str) -> str:
    """With a space for NUL or a no-break or thin one, and LF for a lone CR. Offsets hold."""
    return _LONE_CR.sub("\n", _SPACE.sub(" ", text))
