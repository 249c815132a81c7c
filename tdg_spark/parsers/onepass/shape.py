"""What a one-pass model's manifest holds.

Parsing needs no pydantic, so these are dataclasses. A recipe checks a shape by its metadata.
"""

from dataclasses import dataclass, field
from typing import Literal

Cue = Literal["position", "paragraphs", "quotations", "connectives", "punctuation", "repeats"]
_POSITIVE, _NOT_NEGATIVE = {"gt": 0}, {"ge": 0}
_CANDIDATES = ("times_before", "times_after", "events_before", "events_after")


@dataclass(frozen=True)
class Shape:
    """What a stored model needs to run. docs/training.md explains each setting."""

    encoder: str
    encoder_revision: str | None = None
    layers: int | None = field(default=None, metadata=_POSITIVE)
    averaged_layers: int = field(default=1, metadata=_POSITIVE)
    int8: bool = False
    window_tokens: int = field(default=160, metadata={"ge": 32, "le": 512})
    node_size: int = field(default=192, metadata=_POSITIVE)
    rankers: int = field(default=1, metadata=_POSITIVE)
    times_before: int = field(default=8, metadata=_NOT_NEGATIVE)
    times_after: int = field(default=3, metadata=_NOT_NEGATIVE)
    events_before: int = field(default=12, metadata=_NOT_NEGATIVE)
    events_after: int = field(default=4, metadata=_NOT_NEGATIVE)
    cues: tuple[Cue, ...] = ()
    temperature: float = field(default=1.0, metadata=_POSITIVE)

    def __post_init__(self) -> None:
        object.__setattr__(self, "cues", tuple(self.cues))  # A manifest gives a list.

    def differing_candidates(self, other: "Shape") -> list[str]:
        """The settings in which two models' candidate parents differ."""
        return [it for it in _CANDIDATES if getattr(self, it) != getattr(other, it)]


@dataclass(frozen=True)
class Inventory:
    """What a model can say, as found in its training data.

    `attributes` maps a kind of span to its attributes and their values. `allowed` maps a slot,
    a child's kind and a parent's kind, as in "timex EVENT DOCTIME", to the labels seen there.
    `types` is whether it finds typed phrases, and `story` whether it gives steps, ends and lengths.
    """

    attributes: dict[str, dict[str, list[str]]]
    labels: list[str]
    allowed: dict[str, list[str]]
    types: bool = False
    story: bool = False
