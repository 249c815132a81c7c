"""Checking a labelled note's codes against the guide. It needs no text."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

TYPES = ("problem", "test", "procedure", "medication", "encounter")
TIME_CLASSES = ("DATE", "TIME", "DURATION", "SET", "QUANTIFIER", "PREPOSTEXP")
_DOC_TIME_RELS = ("B", "O", "BO", "A")
_MODALITIES = ("hedged", "hypo", "generic")
_TIME_SOURCES = ("calendar", "relative", "elsewhere", "none")
_TO_EITHER = ("in", "before", "after", "overlap")

Record = dict[str, Any]
"""One line of a file of labels."""


def faults(record: Record) -> Iterator[tuple[int | None, str]]:
    """What is wrong, with the number of the mark that it is in, if any."""
    marks = [mark[-1].split() or [""] for mark in record["marks"]]
    if "date" in record:
        yield from ((at, fault) for at, codes in enumerate(marks) for fault in _of_fact(codes))
        return
    days = [day for day in record["days"] if day is not None]
    if any(earlier > later for earlier, later in pairwise(days)):
        yield None, "the steps' days go back in time"
    for at, codes in enumerate(marks):
        if codes[0] in TIME_CLASSES:
            yield from ((at, fault) for fault in _of_time(at, codes, marks))
        else:
            yield from ((at, fault) for fault in _of_event(at, codes, marks, len(record["days"])))


def _of_fact(codes: list[str]) -> Iterator[str]:
    match codes:
        case [kind, "yes" | "no", *bounds, source] if (
            kind in TYPES and len(bounds) == 2 and source in _TIME_SOURCES
        ):
            try:
                days = [datetime.date.fromisoformat(day) for day in bounds if day != "-"]
            except ValueError:
                yield "a bound is YYYY-MM-DD or -"
            else:
                if days != sorted(days):
                    yield "the earliest day is after the latest"
        case _:
            yield "write a type, yes or no, two bounds, and where the time comes from"


def _of_time(at: int, codes: list[str], marks: list[list[str]]) -> Iterator[str]:
    anchors = {f"@{to}" for to, it in enumerate(marks) if it[0] in TIME_CLASSES and to != at}
    if len(codes) > 2 or not set(codes[1:]) <= {"@?", *anchors}:
        yield "a time takes only a #name and one @, which names another time"


def _of_event(at: int, codes: list[str], marks: list[list[str]], steps: int) -> Iterator[str]:
    if codes[0] not in _DOC_TIME_RELS:
        yield "the first code is a DocTimeRel or a class of time"
    roles = Counter(_role(code, at, marks, steps) for code in codes[1:])
    if roles.pop(None, 0):
        yield "a code is unknown, a step is not in `days:`, or a link names the wrong kind of mark"
    if not roles["step"]:
        yield "there is no step"
    yield from (f"there is more than one {role}" for role, count in roles.items() if count > 1)


def _role(code: str, at: int, marks: list[list[str]], steps: int) -> str | None:
    """What a code says of its event. An event has at most one code in each role."""
    if code in TYPES:
        return "type"
    if code in _MODALITIES:
        return "modality"
    if code in ("neg", "other", "ended"):
        return code
    if re.fullmatch(r"s\d+", code):
        return "step" if int(code[1:]) <= steps else None
    if re.fullmatch(r"d-?\d+", code):
        return "day"
    link, _, target = code.partition(":")
    if not target.isdigit() or int(target) == at or int(target) >= len(marks):
        return None
    kind = marks[int(target)][0]
    if kind not in TIME_CLASSES:
        return "link to an event" if link in (*_TO_EITHER, "noted", "part") else None
    if link == "for":
        return "duration" if kind == "DURATION" else None
    if link == "until":
        return "end"
    return "link to a time" if link in (*_TO_EITHER, "from") else None
