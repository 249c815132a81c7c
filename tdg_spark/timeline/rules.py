"""The rules that work beside a model, and a site's changes to them. docs/rules.md lists them.

Pydantic checks a site's file by the fields' types and metadata. Only that imports it.
"""

import csv
import hashlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar, Literal, cast

import yaml

from tdg_spark.core.errors import TdgError

PIPELINE_VERSION = 9
"""Raise it whenever a change to the code changes what a given model makes of a note."""

Meaning = Literal[
    "negated",
    "affirmed",
    "hedged",
    "hypothetical",
    "generic",
    "planned",
    "relative",
    "patient",
    "normal",
    "nothing",
]
Scope = Literal["next", "list", "previous", "answer", "itself"]
_CODED_RULES = (
    *("plain-time", "not-a-time", "no-one-else", "listed", "dated-tense"),
    *("misplaced", "range", "landmark", "beside", "entry", "stay", "verb", "story", "rough-day"),
)


@dataclass(frozen=True)
class Cue:
    """Words that settle the status of an event beside them, of a list of events, or their own."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    words: str = field(metadata={"pattern": r"\S", "max_length": 100})
    means: Meaning
    scope: Scope = "list"
    rule: str = field(default="site", metadata={"pattern": r"^[\w-]{1,40}$"})


@dataclass(frozen=True)
class Rules:
    """A site's further `cues`, and the names of the rules that it has `disabled`."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    cues: tuple[Cue, ...] = field(default=(), metadata={"max_length": 5000})
    disabled: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = {*_CODED_RULES, *(cue.rule for cue in (*_own_cues(), *self.cues))}
        if not names.issuperset(self.disabled):
            raise ValueError(f"the rules are {', '.join(sorted(names))}")

    def uses(self, rule: str) -> bool:
        return rule not in self.disabled

    def all_cues(self) -> list[Cue]:
        """The site's, then ours."""
        return [cue for cue in (*self.cues, *_own_cues()) if self.uses(cue.rule)]

    @property
    def digest(self) -> str | None:
        """None if nothing is changed."""
        if not self.cues and not self.disabled:
            return None
        from pydantic import TypeAdapter

        changes = TypeAdapter(Rules).dump_json(self, exclude_defaults=True)
        return hashlib.sha256(changes).hexdigest()[:12]


@cache
def _own_cues() -> tuple[Cue, ...]:
    with Path(__file__).with_name("cues.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            Cue(words, cast(Meaning, row["means"]), cast(Scope, row["scope"]), row["rule"])
            for row in csv.DictReader(file)
            for words in row["words"].split("|")
        )


def read_rules(path: str | Path | None) -> Rules:
    """A site's YAML file; with None, our rules as they are."""
    if path is None:
        return Rules()
    from pydantic import TypeAdapter, ValidationError

    try:
        settings = yaml.load(Path(path).read_bytes(), yaml.BaseLoader)
        return TypeAdapter(Rules).validate_python(settings or {})
    except OSError as error:
        raise TdgError(f"Cannot read the rules in {path}: {error.strerror}.") from None
    except yaml.YAMLError:
        raise TdgError(f"{path} is not YAML in UTF-8.") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise TdgError(f"{path} is not a file of rules. {'; '.join(faults)}.") from None
