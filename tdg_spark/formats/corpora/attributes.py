"""Spans' attributes on their way out to a labelling tool, and back after a person's edits."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from tdg_spark.core import labels
from tdg_spark.core.documents import Document
from tdg_spark.core.labels import EVENT, INVERSE, TIME_ROLES
from tdg_spark.core.records import Span

_PHRASE = ("phrase_start", "phrase_end")
_COUNT = re.compile(r"[0-9]{1,9}")
_GUESSES = (labels.ROUGH_DAY, *labels.ROUGH_RANGE)
"""A model's, and not for people to correct."""
_FORMS: dict[str, tuple[Callable[[str], str], str]] = {
    "event_type": (str.lower, "|".join((*labels.CLINICAL_TYPES, labels.OTHER_TYPE))),
    "phase": (str.upper, "|".join(labels.PHASES)),
    "ended": (str.upper, "YES|NO"),
    "step": (str.strip, _COUNT.pattern),
    **dict.fromkeys(("day", *_GUESSES), (str.strip, f"[-+]?{_COUNT.pattern}")),
}


def exported_attributes(document: Document, ids: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """By span, with its value, and the DocTimeRel that its edge gives. `ids` renames the spans."""
    doctime = document.doctime and document.doctime.span_id
    on_doctime = {edge.child_id: edge.label for edge in document.edges if edge.parent_id == doctime}
    found = {}
    for span in document.spans:
        own = {name: it for name, it in span.attributes.items() if name not in _GUESSES}
        if span.kind == EVENT and on_doctime.get(span.span_id) in INVERSE:
            own.setdefault("doc_time_rel", INVERSE[on_doctime[span.span_id]])
        if span.value:
            own["value"] = span.value
        for role in own.keys() & set(TIME_ROLES):
            if time := ids.get(own.pop(role)):
                own[role] = time
        found[span.span_id] = dict(sorted(own.items()))
    return found


def checked_attributes(
    span: Span, spans: Mapping[str, Span], text: str | None
) -> tuple[Span, list[str]]:
    """The span less each attribute that training could not use, and the reasons."""
    attributes = dict(span.attributes)
    for name in attributes.keys() & _FORMS.keys():
        attributes[name] = _FORMS[name][0](attributes[name])
    faults = dict(_faults(replace(span, attributes=attributes), spans, text))
    kept = {name: value for name, value in attributes.items() if name not in faults}
    return replace(span, attributes=kept), list(dict.fromkeys(faults.values()))


def _faults(span: Span, spans: Mapping[str, Span], text: str | None) -> Iterator[tuple[str, str]]:
    for name, value in span.attributes.items():
        if name in _FORMS and not re.fullmatch(_FORMS[name][1], value):
            yield name, f"the span's {name} is not a value that it can have"
        elif name in TIME_ROLES and (value not in spans or spans[value].kind == EVENT):
            yield name, f"the span's {name} is not a loaded time"
        elif name in _PHRASE and not _has_phrase(span, text):
            yield name, "the phrase's offsets are unreadable, or leave out its head"


def _has_phrase(span: Span, text: str | None) -> bool:
    if not span.pieces or not all(_COUNT.fullmatch(span.attributes.get(it, "")) for it in _PHRASE):
        return False
    (start, end), (first, last) = span.phrase_bounds, span.bounds
    return start <= first and last <= end and (text is None or end <= len(text))
