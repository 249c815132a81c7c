"""The shape of a one-pass model, and the recipe that trains one."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from tdg_spark.parsers.recipes import NeuralRecipe, Strict


class Shape(Strict):
    """Sizes, and how many candidate parents lie before and after a child."""

    encoder: str
    encoder_revision: str | None = None
    window_tokens: int = Field(default=160, ge=32, le=512)
    node_size: PositiveInt = 192
    times_before: NonNegativeInt = 8
    times_after: NonNegativeInt = 3
    events_before: NonNegativeInt = 12
    events_after: NonNegativeInt = 4


class Inventory(Strict):
    """What a model can say, as found in its training data.

    `attributes` maps a kind of span to its attributes and their values. `allowed` maps a slot,
    a child's kind and a parent's kind, as in "timex EVENT DOCTIME", to the labels seen there.
    """

    attributes: dict[str, dict[str, list[str]]]
    labels: list[str]
    allowed: dict[str, list[str]]


class Recipe(NeuralRecipe):
    """How to train. The encoder is tuned through low-rank adapters, to keep weights small."""

    name: str = "onepass"
    shape: Shape
    epochs: PositiveInt = 16
    words_per_step: PositiveInt = 400
    adapter_rank: PositiveInt = 64
    encoder_lr: PositiveFloat = 1e-3
    head_lr: PositiveFloat = 1e-3
    excerpt_share: float = Field(default=0.5, ge=0, le=1)
    word_dropout: float = Field(default=0.05, ge=0, lt=1)
