"""Words that several rules look for."""

import re


def words(alternatives: str) -> re.Pattern[str]:
    """A pattern for any of these as whole words, in any case, with any white space between."""
    return re.compile(rf"\b(?:{spaced(alternatives)})(?!\w)", re.I)


def spaced(pattern: str) -> str:
    """Let each space outside a character class stand for one that may be a line wrap."""
    return re.sub(r" (?![^\[]*\])", r"(?:\\s{1,8})", pattern)


OPERATION = (
    r"\w+(?:ectomy|otomy|ostomy|plasty|pexy|rrhaphy)|surgery|operat(?:ion|ed|ing)|repair(?:ed)?"
    r"|resect(?:ion|ed)|replacement|transplant\w*|bypass|fusion|fixation|amputation|whipple"
    r"|c-section|ca?esarean|cabg|t[kh][ar]|orif|turp|[am]vr|tavr|evar|lap (?:chole|appy)"
)
HISTORY = words(
    r"history|hx|h/o|pmhx?|pshx?|s/p|status post|known|background|remote|previous(?:ly)?"
    r"|prior(?! to)|chronic|longstanding|old|former"
)
ORDER = words(r"after\w*|before|following|followed|prior to|since|until|then|later|subsequent\w*")
PAST_TENSE = words(
    r"was|were|(?<!has\s)(?<!have\s)had|did|underwent|presented|admitted|came|reported|developed"
)
SHOWING = words(
    r"show(?:ed|s|ing)|reveal(?:ed|s|ing)|demonstrat(?:ed|es|ing)|found|confirm(?:ed|s|ing)"
    r"|identified|detected|disclosed|grew|(?:notable|significant|positive|remarkable) for"
)
