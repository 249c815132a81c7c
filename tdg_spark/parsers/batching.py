"""Batches of like size, which shrink when the device runs out of memory."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar


class Sized(Protocol):
    @property
    def size(self) -> int: ...


Item = TypeVar("Item", bound=Sized)


def cut_batches(items: Sequence[Item], budget: int) -> Iterator[list[Item]]:
    """Group items of like size, so that no batch of several is over the budget once padded."""
    batch: list[Item] = []
    for item in sorted(items, key=lambda item: item.size):
        if batch and (len(batch) + 1) * item.size > budget:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


class Batcher:
    """Halves a batch that raises one of the errors `full`, and keeps to that size from then on."""

    def __init__(self, full: tuple[type[Exception], ...]) -> None:
        self._full, self._room = full, sys.maxsize

    def run(self, items: Sequence[Item], budget: int, work: Callable[[list[Item]], None]) -> None:
        """`work` must keep nothing of a batch on which it fails."""
        left = sorted(items, key=lambda item: item.size)
        while left:
            done = 0
            try:
                for batch in cut_batches(left, min(budget, self._room)):
                    work(batch)
                    done += len(batch)
            except self._full:
                if len(batch) == 1:
                    raise
                self._room = len(batch) * batch[-1].size // 2
            left = left[done:]
