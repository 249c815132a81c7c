"""A small learnt network that says how likely each of a few options is to be the right one."""

import json
import math
from bisect import bisect
from collections.abc import Iterable, Sequence, Sized
from functools import cache, lru_cache
from itertools import accumulate, chain, count, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

FOLDER = Path(__file__).with_name("rankers")
_DAY_STEPS = (-1100, -400, -120, -45, -14, -3, -1, 0, 1, 2, 4, 15, 46, 121, 401, 1101)

Features = dict[str, float]
"""Stored rankers rest on their names and meanings, so fit them again after any change."""
Option = Sequence[Features]
"""Its parts, which options may share. No feature is in two of one option's parts."""


class Ranker(NamedTuple):
    """`hidden` is [features + 1, units], whose last row is zero, and `output` is [units]."""

    rows: dict[str, int]
    hidden: NDArray[np.float32]
    output: NDArray[np.float32]

    def chances(self, options: Sequence[Option]) -> list[float]:
        """They sum to 1. A feature that was never learnt counts for nothing."""
        parts = {id(part): part for option in options for part in option}
        place = dict(zip(parts, count()))
        rows = list(map(self.rows.get, chain(*parts.values()), repeat(-1)))
        values = np.fromiter(chain(*map(dict.values, parts.values())), np.float32)
        of_parts = _sums(self.hidden[rows] * values[:, None], parts.values())
        units = _sums(of_parts[[place[id(part)] for part in chain(*options)]], options)
        scores = (np.maximum(units, 0) * self.output).sum(axis=1).astype(float)
        odds = np.exp(scores - scores.max())
        return (odds / odds.sum()).round(6).tolist()


def _sums(rows: NDArray[np.float32], runs: Iterable[Sized]) -> NDArray[np.float32]:
    """The sum of each run of rows. None is empty."""
    return np.add.reduceat(rows, [*accumulate(map(len, runs), initial=0)][:-1])


@cache
def read_ranker(name: str) -> Ranker:
    with safe_open(FOLDER / f"{name}.safetensors", "numpy") as file:
        rows = dict(zip(json.loads(file.metadata()["features"]), count()))
        hidden, output = (file.get_tensor(it).astype(np.float32) for it in ("hidden", "output"))
    return Ranker(rows, np.pad(hidden, ((0, 1), (0, 0))), output)


@lru_cache(maxsize=20_000)
def days_apart(name: str, days: int | None) -> Features:
    """A count of days, as its step on a scale and its logarithm. Never change the result."""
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
