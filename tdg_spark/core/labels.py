"""The label set. An edge's label reads parent to child."""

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
    BEFORE_OVERLAP: AFTER_OVERLAP,
    **{
        label: f"{label}-INV"
        for label in (CONTAINS, CONTAINS_SUBEVENT, NOTED_ON, BEGINS_ON, ENDS_ON)
    },
}
INVERSE: Final = _PAIRS | {right: left for left, right in _PAIRS.items()}
"""The label that says the same with the two ends swapped."""

UNLOCATABLE: Final = frozenset({"DURATION", "SET", "QUANTIFIER"})
"""Classes of time expression that have no reference time."""
