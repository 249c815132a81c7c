"""MACCROBAT's own annotations (Caufield et al. 2019), from brat's format."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from labels.sources import CASE_REPORTS
from tdg_spark.core.sets import DisjointSets

Offsets = tuple[int, int]
_TYPES = {
    "Sign_symptom": "problem",
    "Disease_disorder": "problem",
    "Diagnostic_procedure": "test",
    "Therapeutic_procedure": "procedure",
    "Medication": "medication",
    "Clinical_event": "encounter",
}
_NOT_LABELLED_INSIDE = ("History", "Family_history", "Coreference", "Outcome")


class Event(NamedTuple):
    """`moment` names the set of events that overlap it."""

    offsets: Offsets
    event_type: str
    negated: bool
    moment: str


class Report(NamedTuple):
    """`dates` has each Date with its moment, and `later` all that follows each moment."""

    text: str
    events: list[Event]
    unlabelled: list[Offsets]
    dates: list[tuple[Offsets, str]]
    later: dict[str, set[str]]


def open_report(corpora: Path, name: str) -> Report:
    files = (corpora / CASE_REPORTS / f"{name}.{suffix}" for suffix in ("txt", "ann"))
    return read_report(*(path.read_text("utf-8") for path in files))


def read_report(text: str, annotations: str) -> Report:
    lines = [line.split("\t")[:2] for line in annotations.split("\n") if "\t" in line]
    spans: dict[str, tuple[str, Offsets]] = {}
    span_of = {key: re.split(r"[: ]", body)[1] for key, body in lines if key[0] == "E"}
    negated, moments, order = set(), DisjointSets[str](), []
    for key, body in lines:
        kind, *fields = body.split()
        ends = [span_of.get(it, it) for it in (field.rpartition(":")[2] for field in fields)]
        if key[0] == "T":
            spans[key] = kind, (int(fields[0]), int(fields[-1]))
        elif kind == "POLARITY" and fields[1] == "NEG":
            negated.add(ends[0])
        elif kind == "OVERLAP":
            for other in ends[1:]:
                moments.attach(ends[0], other)
        elif kind in ("BEFORE", "AFTER"):
            order.append(ends if kind == "BEFORE" else ends[::-1])
    events = [
        Event(offsets, _TYPES[kind], key in negated, moments.find(key))
        for key, (kind, offsets) in spans.items()
        if kind in _TYPES
    ]
    return Report(
        text,
        events,
        [offsets for kind, offsets in spans.values() if kind in _NOT_LABELLED_INSIDE],
        [(offsets, moments.find(key)) for key, (kind, offsets) in spans.items() if kind == "Date"],
        _closure([(moments.find(first), moments.find(second)) for first, second in order]),
    )


def overlap(first: Offsets, second: Offsets) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _closure(order: list[tuple[str, str]]) -> dict[str, set[str]]:
    successors = defaultdict(set)
    for earlier, later in order:
        successors[earlier].add(later)
    closure: dict[str, set[str]] = defaultdict(set)
    for moment in list(successors):
        edge = {moment}
        while edge := {later for each in edge for later in successors[each]} - closure[moment]:
            closure[moment] |= edge
    return closure
