"""Whether a confidence of .8 is right eight times in ten."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

ScoredItem = tuple[float, bool]
"""A prediction's confidence, and whether it was right."""

_BINS = 10
_THRESHOLDS = (0.5, 0.7, 0.9)


def calibration(scored: Sequence[ScoredItem]) -> dict[str, Any]:
    """The expected calibration error over ten equal bins, and what a filter would keep."""
    bins: dict[int, list[ScoredItem]] = defaultdict(list)
    for each in scored:
        bins[min(int(each[0] * _BINS), _BINS - 1)].append(each)
    table = [_summary(bins[number]) for number in sorted(bins)]
    gaps = (row["count"] * abs(row["confidence"] - row["precision"]) for row in table)
    kept = {level: [each for each in scored if each[0] >= level] for level in _THRESHOLDS}
    return {
        **_summary(scored),
        "error": sum(gaps) / len(scored),
        "bins": table,
        "at_least": {str(level): _summary(rows) for level, rows in kept.items() if rows},
    }


def _summary(scored: Sequence[ScoredItem]) -> dict[str, float]:
    confidences, outcomes = zip(*scored, strict=True)
    return {
        "count": len(scored),
        "confidence": fmean(confidences),
        "precision": fmean(outcomes),
    }
