"""White space as word processors, web pages and exports write it, read as the plain kind."""

import re

_SPACE = re.compile(
    r"[\0\u00a0\u2002\u2003\u2007\u2009\u202f]"
    r"|&(?:amp;)?(?i:nbsp|ensp|emsp|thinsp|#0*(?:32|160|8194|8195|8201|8239)|#x0*(?:20|a0|202f));"
)
_LONE_CR = re.compile("\r(?!\n)")


def normalise_whitespace(text: str) -> str:
    """With spaces for NUL, an odd space or its HTML entity, and LF for a lone CR. Offsets hold."""
    return _LONE_CR.sub("\n", _SPACE.sub(lambda space: " " * len(space[0]), text))
