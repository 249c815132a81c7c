"""Finding listed phrases among a sentence's words."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def longest_matches(
    words: Sequence[str], look_up: Callable[[Sequence[str]], T | None], longest: int
) -> list[T | None]:
    """For each word, what `look_up` gives for the longest phrase that covers it, left to right."""
    found: list[T | None] = [None] * len(words)
    start = 0
    while start < len(words):
        for stop in range(min(start + longest, len(words)), start, -1):
            if entry := look_up(words[start:stop]):
                found[start:stop] = [entry] * (stop - start)
                break
        start = stop
    return found
