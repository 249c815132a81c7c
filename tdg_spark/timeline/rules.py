"""The rules that work beside a model, and a site's changes to them. docs/rules.md lists them."""

import csv
import hashlib
from functools import cache
from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from tdg_spark.core.errors import TdgError

PIPELINE_VERSION = 4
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
Scope = Literal["next", "list", "previous", "itself"]
_CODED_RULES = (
    *("plain-time", "not-a-time", "no-one-else", "listed", "dated-tense"),
    *("misplaced", "range", "landmark", "beside", "entry", "stay", "verb", "story"),
)


class Cue(BaseModel):
    """Words that settle the status of an event beside them, of a list of events, or their own."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    words: str = Field(pattern=r"\S", max_length=100)
    means: Meaning
    scope: Scope = "list"
    rule: str = Field(default="site", pattern=r"^[\w-]{1,40}$")


class Rules(BaseModel):
    """A site's further `cues`, and the names of the rules that it has `disabled`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    cues: tuple[Cue, ...] = Field(default=(), max_length=5000)
    disabled: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        names = {*_CODED_RULES, *(cue.rule for cue in (*_own_cues(), *self.cues))}
        if not names.issuperset(self.disabled):
            raise ValueError(f"the rules are {', '.join(sorted(names))}")
        return self

    def uses(self, rule: str) -> bool:
        return rule not in self.disabled

    def all_cues(self) -> list[Cue]:
        """The site's, then ours."""
        return [cue for cue in (*self.cues, *_own_cues()) if self.uses(cue.rule)]

    @property
    def digest(self) -> str | None:
        """None if nothing is changed."""
        changes = self.model_dump_json(exclude_defaults=True)
        return None if changes == "{}" else hashlib.sha256(changes.encode()).hexdigest()[:12]


@cache
def _own_cues() -> tuple[Cue, ...]:
    with Path(__file__).with_name("cues.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            Cue.model_validate(row | {"words": words})
            for row in csv.DictReader(file)
            for words in row["words"].split("|")
        )


def read_rules(path: str | Path | None) -> Rules:
    """A site's YAML file; with None, our rules as they are."""
    if path is None:
        return Rules()
    try:
        return Rules.model_validate(yaml.load(Path(path).read_bytes(), yaml.BaseLoader) or {})
    except OSError as error:
        raise TdgError(f"Cannot read the rules in {path}: {error.strerror}.") from None
    except yaml.YAMLError:
        raise TdgError(f"{path} is not YAML in UTF-8.") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise TdgError(f"{path} is not a file of rules. {'; '.join(faults)}.") from None
