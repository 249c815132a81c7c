"""What a feature is, how it is hashed, and the small measures that several specialists share."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tdg_spark.parsers.specialists.settings import FAMILIES, Family

Features = dict[Family, list[str]]
"""Binary features by family. Their names quote the note, so only their numbers are ever stored."""

HASH_BITS = 22


def number(family: Family, name: str) -> int:
    return int(hashed({family: [name]})[0])


def hashed(features: Features) -> NDArray[np.int32]:
    """Distinct numbers, sorted: a family's position, then 22 bits of a name's hash."""
    groups = [
        np.array([zlib.crc32(name.encode(errors="replace")) for name in names], dtype=np.int64)
        % (1 << HASH_BITS)
        | FAMILIES.index(family) << HASH_BITS
        for family, names in features.items()
    ]
    return np.unique(np.concatenate(groups)).astype(np.int32)


def binned(count: int) -> str:
    """The appendix's bins: 0, 1, 2, 3, 4, 5, <=10, <=25, >25."""
    return str(count) if count <= 5 else "<=10" if count <= 10 else "<=25" if count <= 25 else ">25"


def word_shape(word: str) -> str:
    """A for a capital, a for a small letter, 0 for a digit. After the third, repeats collapse."""
    shape = "".join(
        "A" if char.isupper() else "a" if char.islower() else "0" if char.isdigit() else char
        for char in word
    )
    return shape[:3] + re.sub(r"(.)\1+", r"\1", shape[3:])


def ngrams(words: Sequence[str], sizes: Iterable[int]) -> Iterator[str]:
    for size in sizes:
        for start in range(len(words) - size + 1):
            yield " ".join(words[start : start + size])


def named(prefix: str, values: Iterable[str]) -> list[str]:
    return [f"{prefix}={value}" for value in values]
