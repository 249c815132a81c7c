"""A small learnt network that says how likely each of a few options is to be the right one."""

import json
import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

FOLDER = Path(__file__).with_name("rankers")
_DAY_STEPS = (-1100, -400, -120, -45, -14, -3, -1, 0, 1, 2, 4, 15, 46, 121, 401, 1101)

Features = dict[str, float]
"""Stored rankers rest on their names and meanings, so fit them again after any change."""


class Ranker(NamedTuple):
    """`hidden` is [features, units], with a row for each of `names`, and `output` is [units]."""

    names: dict[str, int]
    hidden: NDArray[np.float64]
    output: NDArray[np.float64]

    def chances(self, options: Sequence[Features]) -> list[float]:
        """They sum to 1. A feature that was never learnt counts for nothing."""
        values = np.zeros((len(options), len(self.names) + 1))
        for row, features in zip(values, options, strict=True):
            row[[self.names.get(name, -1) for name in features]] = list(features.values())
        scores = np.maximum(values[:, :-1] @ self.hidden, 0) @ self.output
        odds = np.exp(scores - scores.max())
        return (odds / odds.sum()).round(9).tolist()


@cache
def read_ranker(name: str) -> Ranker:
    with safe_open(FOLDER / f"{name}.safetensors", "numpy") as file:
        names = {it: row for row, it in enumerate(json.loads(file.metadata()["features"]))}
        return Ranker(names, *(file.get_tensor(it).astype(float) for it in ("hidden", "output")))


def days_apart(name: str, days: int | None) -> Features:
    """A count of days, as its step on a scale and as its logarithm."""
    if days is None:
        return {f"{name} unknown": 1}
    return {
        f"{name} {bisect(_DAY_STEPS, days)}": 1,
        name: math.copysign(math.log1p(abs(days)), days) / 5,
        f"{name} size": math.log1p(abs(days)) / 5,
    }


def each_of(name: str, words: Iterable[object]) -> Features:
    return {f"{name}: {word}": 1 for word in words}


def of(owner: str, features: Features) -> Features:
    """The features, named as those of one of several things."""
    return {f"{owner} {name}": value for name, value in features.items() if value}
