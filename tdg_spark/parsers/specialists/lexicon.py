"""The temporal lexicon: words and phrases in the ten classes that Cherry et al. name.

The entries are ours. A stored model's features rest on them, so an entry never changes its class.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

_LONGEST = 5


@cache
def lexicon() -> dict[str, str]:
    """Each entry's class."""
    classes = yaml.safe_load(files(__package__).joinpath("lexicon.yaml").read_bytes())
    return {entry.strip(): name for name, listed in classes.items() for entry in listed.split(",")}


def temporal_classes(words: Sequence[str]) -> list[str | None]:
    """The class of each lower-case word, by the longest entry that covers it, left to right."""
    found: list[str | None] = [None] * len(words)
    start = 0
    while start < len(words):
        for stop in range(min(start + _LONGEST, len(words)), start, -1):
            if name := lexicon().get(" ".join(words[start:stop])):
                found[start:stop] = [name] * (stop - start)
                break
        start = stop
    return found
