"""Times of day, which must come off a date before it is read: "3 May 14:30" is not 14 May."""

import re

_HALF = r"(?P<half>[ap])\.?m\b\.?"
_FOUR_DIGITS = r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?: ?h(?:ours|rs)?)?$"
_ANYWHERE = [
    rf"(?<![\d:+-])(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::\d\d)?(?: ?{_HALF})?",
    rf"(?<![\d/.-])(?P<hour>\d\d?)(?:\.(?P<minute>[0-5]\d))? ?{_HALF}",
    rf"(?:\bat |@ ?){_FOUR_DIGITS}",
]
_IN_A_TIME = [rf"(?:^|(?<=[/-]\d\d )|(?<=/\d )|(?<=\d{{4}} )){_FOUR_DIGITS}"]
"""Alone, or after a date in figures or a year. After "June 1" they are the year."""


def split_clock(words: str, is_time: bool) -> tuple[str, str | None]:
    """Lower-cased words less their time of day, and that as HH:MM.

    Four bare digits are a year unless the expression is known to be a time. An impossible hour
    raises ValueError.
    """
    patterns = _ANYWHERE + _IN_A_TIME if is_time else _ANYWHERE
    match = next(filter(None, (re.search(pattern, words) for pattern in patterns)), None)
    if match is None:
        return words, None
    hour, half = int(match["hour"]), match.groupdict().get("half")
    if hour > 23:
        raise ValueError("No day has this hour.")
    hour = hour % 12 + 12 * (half == "p") if half else hour
    rest = f"{words[: match.start()]} {words[match.end() :]}".strip(" ,")
    return rest, f"{hour:02}:{match['minute'] or '00'}"
