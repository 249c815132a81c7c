"""Notes that only list the project's own names of things, so that a name alone gives its type.

Training also swaps these names into other notes.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from tdg_spark.concepts.lists import listed_synonyms

_NAMES_A_NOTE = 25
_PLAIN = re.compile(r"[A-Za-z0-9]+(?:[ -][A-Za-z0-9]+){0,3}")
_AFTER_HEAD = re.compile(r"(\S+) (?:of|in|on|to|with|for|from|at|due) ")
_NO_PHRASE = re.compile(r"(?i)\b(?:and|or|no|not|without)\b|ed$|\d$")
_JOINS = ("\n", "\n- ", ", ", "; ", ". ")


def glossary_notes() -> Iterator[str]:
    """Every name that has one type, once, in the starter's markup."""
    types = defaultdict(set)
    for synonyms in listed_synonyms():
        for name in synonyms.names:
            if _PLAIN.fullmatch(name) and not _NO_PHRASE.search(name):
                types[name].add(synonyms.event_type)
    draw = random.Random(0)
    marks = [_mark(name, *its) for name, its in sorted(types.items()) if len(its) == 1]
    draw.shuffle(marks)
    for first in range(0, len(marks), _NAMES_A_NOTE):
        listed = draw.choice(_JOINS).join(marks[first : first + _NAMES_A_NOTE])
        yield f"style: glossary\n\nIndex of terms\n{listed}\n"


def _mark(name: str, event_type: str) -> str:
    phrase = _AFTER_HEAD.sub(r"^\g<0>", name, count=1)
    return f"[{phrase}|O {event_type}]"
