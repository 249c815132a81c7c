"""Union-find."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class DisjointSets(Generic[T]):
    """Items in sets that only merge. Each set is known by one of its items."""

    def __init__(self) -> None:
        self._up: dict[T, T] = {}

    def find(self, item: T) -> T:
        top = item
        while top in self._up:
            top = self._up[top]
        while item != top:
            self._up[item], item = top, self._up[item]
        return top

    def attach(self, item: T, to: T) -> bool:
        """Merge the first set into the second. False if they are one already."""
        item, to = self.find(item), self.find(to)
        if item != to:
            self._up[item] = to
        return item != to
