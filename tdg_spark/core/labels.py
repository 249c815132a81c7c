"""The label set. An edge's label reads parent to child."""

from collections.abc import Container
from typing import Final, Literal

Kind = Literal["EVENT", "TIMEX3", "DOCTIME", "SECTIONTIME"]
Slot = Literal["timex", "event"]

EVENT: Final = "EVENT"
TIMEX3: Final = "TIMEX3"
DOCTIME: Final = "DOCTIME"
SECTIONTIME: Final = "SECTIONTIME"

BEFORE: Final = "BEFORE"
AFTER: Final = "AFTER"
OVERLAP: Final = "OVERLAP"
SIMULTANEOUS: Final = "SIMULTANEOUS"
CONTAINS: Final = "CONTAINS"
CONTAINS_SUBEVENT: Final = "CONTAINS-SUBEVENT"
NOTED_ON: Final = "NOTED-ON"
BEGINS_ON: Final = "BEGINS-ON"
ENDS_ON: Final = "ENDS-ON"
BEFORE_OVERLAP: Final = "BEFORE/OVERLAP"
AFTER_OVERLAP: Final = "AFTER/OVERLAP"
DEPEND_ON: Final = "Depend-on"

_PAIRS = {
    BEFORE: AFTER,
    OVERLAP: OVERLAP,
    SIMULTANEOUS: SIMULTANEOUS,
    BEFORE_OVERLAP: AFTER_OVERLAP,
    **{
        label: f"{label}-INV"
        for label in (CONTAINS, CONTAINS_SUBEVENT, NOTED_ON, BEGINS_ON, ENDS_ON)
    },
}
INVERSE: Final = _PAIRS | {right: left for left, right in _PAIRS.items()}
"""The label that says the same with the two ends swapped."""

DOC_TIME_RELATIONS: Final = frozenset({BEFORE, AFTER, OVERLAP, BEFORE_OVERLAP})

CLINICAL_TYPES: Final = ("problem", "test", "procedure", "medication", "encounter")
OTHER_TYPE: Final = "other"
"""Of verbs, pronouns and the like, which THYME counts as events."""

END_TIME, DURATION = TIME_ROLES = ("end_time", "duration")
"""Attributes of an event that hold the id of a time: when it ended, and how long it lasted.

The graph gives an event one time, and it may have a start, an end and a length.
"""

BACKGROUND, EARLIER, INDEX, TODAY, LATER = PHASES = (
    "BACKGROUND",
    "EARLIER",
    "INDEX",
    "TODAY",
    "LATER",
)
"""Where in its note's story an event began: at no stated time, or before, on or after day 0.

Day 0 is the visit or admission that the note is about. It is TODAY if the note is written at it.
"""

ROUGH_DAY, ROUGH_RANGE = "rough_day", ("rough_first", "rough_last")
"""A model's own guess at an event's day, counted from the presentation, and that guess's range."""

STANDARD_VALUES: Final = frozenset(
    {"POS", "NEG", "PATIENT", "OTHER", "ACTUAL", "GENERIC", "HEDGED", "HYPOTHETICAL"}
    | {"FACTUAL", "CONDITIONAL", "POSSIBLE", "PROPOSED", "N/A", "ASPECTUAL", "EVIDENTIAL"}
    | {"PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "OCCURRENCE"}
    | {"DATE", "TIME", "DURATION", "SET", "FREQUENCY", "QUANTIFIER", "PREPOSTEXP"}
    | {*PHASES, "YES", "NO"}
)
"""Of spans' attributes in THYME, E3C, i2b2 and the markup, DocTimeRel aside."""

UNLOCATABLE: Final = frozenset({"DURATION", "SET", "QUANTIFIER"})
"""Classes of time expression that have no reference time."""

_COARSER = {
    CONTAINS_SUBEVENT: CONTAINS,
    NOTED_ON: INVERSE[CONTAINS],
    CONTAINS: OVERLAP,
    BEGINS_ON: AFTER,
    ENDS_ON: BEFORE,
    SIMULTANEOUS: OVERLAP,
    AFTER_OVERLAP: OVERLAP,
}
_COARSER = {INVERSE[fine]: INVERSE[coarse] for fine, coarse in _COARSER.items()} | _COARSER

I2B2_LABELS: Final = frozenset({BEFORE, AFTER, OVERLAP})
NEWS_LABELS: Final = I2B2_LABELS | {CONTAINS}
THYME_PLUS_LABELS: Final = frozenset(INVERSE)
THYME_LABELS: Final = THYME_PLUS_LABELS - {
    each for label in (CONTAINS_SUBEVENT, NOTED_ON) for each in (label, INVERSE[label])
}


def coarsen(label: str, known: Container[str]) -> str:
    """The nearest label in a smaller set, for a corpus that draws fewer distinctions."""
    while label not in known and label in _COARSER:
        label = _COARSER[label]
    return label


def pair_key(slot: Slot, child: Kind, parent: Kind | None) -> str:
    """A kind of pair, by which models list the labels that they allow."""
    return f"{slot} {child} {parent or 'ROOT'}"


def is_backwards(label: str) -> bool:
    """Whether THYME would write this link the other way round."""
    return label == AFTER or label.endswith("-INV")
