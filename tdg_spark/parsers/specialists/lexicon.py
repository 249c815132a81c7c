"""The temporal lexicon: words and phrases in the ten classes that Cherry et al. name.

The entries are ours. A stored model's features rest on them, so an entry never changes its class.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from tdg_spark.parsers.specialists.phrases import longest_matches

_LONGEST = 5


@cache
def lexicon() -> dict[str, str]:
    """Each entry's class."""
    classes = yaml.safe_load(files(__package__).joinpath("lexicon.yaml").read_bytes())
    return {entry.strip(): name for name, listed in classes.items() for entry in listed.split(",")}


def temporal_classes(words: Sequence[str]) -> list[str | None]:
    """The class of each lower-case word, by the longest entry that covers it, left to right."""
    return longest_matches(words, lambda phrase: lexicon().get(" ".join(phrase)), _LONGEST)
