"""Why an event is not on the factual timeline."""

from collections.abc import Mapping
from typing import Any


def status(event: Mapping[str, Any]) -> str | None:
    """In a word or two, for a row of either timeline table. None for a factual event."""
    if event["factual"]:
        return None
    is_negated = event["polarity"] == "NEG"
    if event["experiencer"] not in (None, "PATIENT"):
        return "someone else, negated" if is_negated else "someone else"
    if is_negated:
        return "negated"
    return "planned" if event["modality"] in (None, "ACTUAL") else str(event["modality"]).lower()
