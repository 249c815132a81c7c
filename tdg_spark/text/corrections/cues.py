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
STATE = words(
    r"stable|unchanged|(?:un)?controlled|improv(?:ed|ing)|better|worse|persists?|remains?|still"
)
ONSET = words(r"began|begun|started|appeared|onset|developed|commenced|arose|sustained")
_UNDER_WAY = re.compile(
    r"\b(?:(?:dis)?continu(?:e|ing)|stop(?:ping)?|hold(?:ing)?|d/?c|wean(?:ing)?|taper(?:ing)?"
    r"|(?:in|de)creas(?:e|ing)|reduc(?:e|ing)|finish(?:ing)?|remov(?:e|ing))"
    r"\s+(?:(?!(?:start|begin|then|for|before|until)\b)[\w-]+\s+){0,3}$",
    re.I,
)


def is_under_way(text: str, start: int, event_start: int) -> bool:
    """Whether an order to stop, change or continue an event shows that it has already begun."""
    return bool(_UNDER_WAY.search(text, max(start, event_start - 60), event_start))
