"""The pause before each step of a story, as one of a few lengths that a model can learn."""

from dataclasses import replace
from itertools import pairwise

from tdg_spark.core.documents import Document

_LENGTHS = (0, 1, 3, 7, 14, 30, 90, 180, 365, 1825)


def with_pauses(document: Document) -> Document:
    """Each event gets a `pause`, such as P7D, if its step and the one before have a `day`."""
    said = [span.attributes for span in document.spans]
    days = {int(it["step"]): int(it["day"]) if "day" in it else None for it in said if "step" in it}
    order, pauses = sorted(step for step in days if step), {}
    for earlier, later in pairwise(order):
        first, second = days[earlier], days[later]
        if first is not None and second is not None:
            pauses[str(later)] = f"P{_nearest(second - first)}D"
    spans = (
        it.with_attribute("pause", pauses.get(it.attributes.get("step", "")))
        for it in document.spans
    )
    return replace(document, spans=tuple(spans))


def _nearest(days: int) -> int:
    return min(_LENGTHS, key=lambda length: abs(length - days) / (length + abs(days) + 1))
