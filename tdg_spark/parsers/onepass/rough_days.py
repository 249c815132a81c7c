"""An event's day as one of a few classes, which a model can learn like any other attribute."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from tdg_spark.core.labels import ROUGH_DAY, ROUGH_RANGE
from tdg_spark.core.records import Span
from tdg_spark.parsers.onepass.stored import Floats
from tdg_spark.parsers.onepass.windows import Ints

_AHEAD = (1, 2, 3, 4, 5, 7, 10, 14, 21, 30, 45, 60, 90, 180, 365, 730, 1825, 5475)
_DAYS = (0, *_AHEAD, *(-day for day in _AHEAD))
UNKNOWN_DAY = "UNKNOWN"
_MIDDLE = 0.35
"""The guess is the day nearest to 0 between this quantile and its mirror. A median runs long."""
_TAIL = 0.1
"""The probability that a range leaves out at each end."""


def rough_classes(spans: Sequence[Span]) -> dict[str, str]:
    """By span, the class that is nearest to its labelled `day`, on a logarithmic scale.

    In a note that gives days, a step with none is unknown. The background has no class.
    """
    days = {it.span_id: int(it.attributes["day"]) for it in spans if "day" in it.attributes}
    told = (it.span_id for it in spans if days and it.attributes.get("step", "0") != "0")
    return dict.fromkeys(told, UNKNOWN_DAY) | {key: _nearest(day) for key, day in days.items()}


@lru_cache(maxsize=4096)
def _nearest(day: int) -> str:
    return str(min(_DAYS, key=lambda it: abs(math.asinh(it) - math.asinh(day))))


def rough_attributes(probabilities: Floats, classes: Sequence[str]) -> Iterator[dict[str, str]]:
    """Each event's rough day and its range, from [events, classes]. An unknown one has neither."""
    columns = sorted((int(it), at) for at, it in enumerate(classes) if it != UNKNOWN_DAY)
    days = np.array([day for day, _ in columns] or [0])
    known = probabilities[:, [at for _, at in columns]]
    reached, mass = known.cumsum(axis=1), known.sum(axis=1)

    def quantile(share: float) -> Ints:
        return days[(reached < share * mass[:, None]).sum(axis=1)]

    nearest = np.clip(0, quantile(_MIDDLE), quantile(1 - _MIDDLE))
    found = (it.tolist() for it in (mass, nearest, quantile(_TAIL), quantile(1 - _TAIL)))
    for share, day, *ends in zip(*found, strict=True):
        guess = {ROUGH_DAY: day} if share > 0.5 else {}
        if share > 1 - _TAIL:
            guess.update(zip(ROUGH_RANGE, ends, strict=True))
        yield {name: str(value) for name, value in guess.items()}
