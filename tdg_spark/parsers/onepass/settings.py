"""The recipe that trains a one-pass model."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.onepass.shape import Shape
from tdg_spark.parsers.recipes import NeuralRecipe


class Recipe(NeuralRecipe):
    """How to train. The encoder is tuned through low-rank adapters.

    With rank 0 it is frozen, but for its top `tuned_layers`, which are tuned whole.
    """

    name: str = "onepass"
    start_from: str | None = None
    teachers: tuple[str, ...] = ()
    teacher_share: float = Field(default=0.5, gt=0, le=1)
    without: tuple[Literal["types", "story"], ...] = ()
    shape: Shape
    epochs: PositiveInt = 16
    words_per_step: PositiveInt = 400
    adapter_rank: NonNegativeInt = 64
    tuned_layers: NonNegativeInt = 0
    encoder_lr: PositiveFloat = 1e-3
    head_lr: PositiveFloat = 1e-3
    tag_weight: PositiveFloat = 4.0
    excerpt_share: float = Field(default=0.5, ge=0, le=1)
    word_dropout: float = Field(default=0.05, ge=0, lt=1)
    variation: float = Field(default=0, ge=0, le=0.5)
    encoder_dropout: bool = True
    vector_dropout: float = Field(default=0, ge=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _inherit_shape(cls, settings: dict[str, object]) -> dict[str, object]:
        if not isinstance(start := settings.get("start_from"), str):
            return settings
        base = open_folder(start)
        if base.parser != "onepass":
            raise ValueError("start_from must be a one-pass model")
        return {"shape": base.manifest["shape"]} | settings

    @model_validator(mode="after")
    def _keeps_its_shape(self) -> Self:
        if self.start_from and self.shape != Shape(
            **open_folder(self.start_from).manifest["shape"]
        ):
            raise ValueError("the shape comes from start_from, so leave it out")
        return self

    @model_validator(mode="after")
    def _frozen_sees_fixed_text(self) -> Self:
        if not self.adapter_rank and (self.word_dropout or self.excerpt_share):
            raise ValueError("with adapter_rank 0, set word_dropout and excerpt_share to 0")
        if not self.adapter_rank and self.variation:
            raise ValueError("with adapter_rank 0, leave out variation")
        if self.tuned_layers and (self.adapter_rank or self.start_from):
            raise ValueError("with tuned_layers, set adapter_rank to 0 and leave out start_from")
        if self.tuned_layers and self.shape.averaged_layers > self.tuned_layers + 1:
            raise ValueError("averaged_layers is at most one more than tuned_layers")
        return self
