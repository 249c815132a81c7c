"""Model-written wordings of one thing, and of two that are easily confused."""

import csv
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.wording import side, sites


class Pair(NamedTuple):
    """Every second row of wordings.csv is held out: its failures were not looked at."""

    first: str
    second: str
    is_same: bool
    is_held_out: bool

    def is_merged(self, linker: Linker) -> bool:
        concept = linker.link(self.first)
        return concept is not None and concept == linker.link(self.second)

    @property
    def is_at_one_place(self) -> bool:
        return (side(self.first), sites(self.first)) == (side(self.second), sites(self.second))


def read_pairs(name: str = "wordings") -> Iterator[Pair]:
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            for first, second in combinations(row["wordings"].split("|"), 2):
                yield Pair(first, second, row["relation"] == "same", number % 2 == 1)
