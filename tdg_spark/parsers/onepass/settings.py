"""The shape of a one-pass model, and the recipe that trains one."""

from pathlib import Path

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from tdg_spark.core.errors import TdgError


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Shape(_Strict):
    """Sizes, and how many candidate parents lie before and after a child."""

    encoder: str
    encoder_revision: str | None = None
    window_tokens: int = Field(default=160, ge=32, le=512)
    node_size: PositiveInt = 192
    times_before: NonNegativeInt = 8
    times_after: NonNegativeInt = 3
    events_before: NonNegativeInt = 12
    events_after: NonNegativeInt = 4


class Inventory(_Strict):
    """What a model can say, as found in its training data.

    `attributes` maps a kind of span to its attributes and their values. `allowed` maps a slot,
    a child's kind and a parent's kind, as in "timex EVENT DOCTIME", to the labels seen there.
    """

    attributes: dict[str, dict[str, list[str]]]
    labels: list[str]
    allowed: dict[str, list[str]]


class Recipe(_Strict):
    """How to train. The encoder is tuned through low-rank adapters, to keep weights small."""

    name: str = "onepass"
    shape: Shape
    seed: int = 42
    epochs: PositiveInt = 16
    words_per_step: PositiveInt = 400
    adapter_rank: PositiveInt = 64
    encoder_lr: PositiveFloat = 1e-3
    head_lr: PositiveFloat = 1e-3
    weight_decay: float = Field(default=0.01, ge=0)
    excerpt_share: float = Field(default=0.5, ge=0, le=1)
    word_dropout: float = Field(default=0.05, ge=0, lt=1)


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise TdgError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise TdgError(f"{path} is not a recipe. {'; '.join(faults)}.") from None
