"""A trained linear classifier over hashed features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdg_spark.parsers.specialists.features import Features, hashed, number


class FeatureContribution(NamedTuple):
    """A feature, and how much it favoured the chosen class over its strongest rival."""

    family: str
    feature: str
    weight: float


@dataclass(frozen=True)
class Linear:
    """`numbers` [n] is sorted; `weights` is [n, classes]. A softmax gives the probabilities.

    `reversed` lists the labels that the corpus mostly writes from the later extent to the earlier.
    """

    classes: list[str]
    numbers: NDArray[np.int32]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]
    reversed: list[str]

    def probabilities(self, features: Features) -> dict[str, float]:
        scores = self.bias + self._rows(hashed(features)).sum(axis=0)
        odds = np.exp(scores - scores.max())
        return dict(zip(self.classes, (odds / odds.sum()).tolist(), strict=True))

    def reasons(self, features: Features, chosen: str, count: int) -> list[FeatureContribution]:
        """The features that weighed most, for or against."""
        rivals = {name: p for name, p in self.probabilities(features).items() if name != chosen}
        if not rivals:
            return []
        ours, theirs = map(self.classes.index, (chosen, max(rivals, key=rivals.__getitem__)))
        found = [
            FeatureContribution(family, name, round(float(row[ours] - row[theirs]), 3))
            for family, names in features.items()
            for name in dict.fromkeys(names)
            for row in self._rows(np.array([number(family, name)], dtype=np.int32))
        ]
        return sorted(found, key=lambda reason: -abs(reason.weight))[:count]

    def _rows(self, numbers: NDArray[np.int32]) -> NDArray[np.float32]:
        """The weights of those of the features that training saw."""
        at = self.numbers.searchsorted(numbers)
        inside = at < len(self.numbers)
        return self.weights[at[inside][self.numbers[at[inside]] == numbers[inside]]]
