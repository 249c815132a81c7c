"""What every parser's recipe has in common, and how one is read."""

from pathlib import Path
from typing import Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from tdg_spark.core.errors import TdgError


class StrictSettings(BaseModel):
    """Settings in which a misspelt name is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class BaseRecipe(StrictSettings):
    name: str
    seed: int = Field(default=42, ge=0, lt=2**32)


class NeuralRecipe(BaseRecipe):
    """`precision: auto` is bf16 on a GPU that has it, fp16 on another, and fp32 on a CPU."""

    epochs: PositiveInt
    weight_decay: float = Field(default=0.01, ge=0)
    warm_up: float = Field(default=0.06, ge=0, lt=1)
    precision: Literal["auto", "fp32", "fp16", "bf16"] = "auto"
    checkpoint_steps: PositiveInt = 200


R = TypeVar("R", bound=BaseRecipe)


def parser_of(path: Path) -> str | None:
    """The kind of parser that a recipe names, if it does."""
    named = _settings(path).get("parser")
    return None if named is None else str(named)


def read_recipes(path: Path | None, parser: str, kind: type[R], seed: int | None = None) -> list[R]:
    """The recipe once for each of its seeds, or for `seed` alone. With no path, the defaults."""
    settings = _settings(path) if path else {}
    if (named := settings.pop("parser", parser)) != parser:
        raise TdgError(f"{path} is a recipe for the {named} parser, not for {parser}.")
    seeds = settings.get("seed", 42) if seed is None else seed
    try:
        return [
            kind.model_validate(settings | {"seed": each})
            for each in (seeds if seeds and isinstance(seeds, list) else [seeds])
        ]
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise TdgError(f"{path or 'This'} is not a recipe. {'; '.join(faults)}.") from None


def _settings(path: Path) -> dict[str, object]:
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)  # Its message would quote the file.
        place = (
            f"see line {mark.line + 1}, column {mark.column + 1}" if mark else "save it as UTF-8"
        )
        raise TdgError(f"{path} is not YAML: {place}.") from None
    if not isinstance(settings, dict):
        raise TdgError(f"{path} is not a recipe: it should hold lines such as `epochs: 3`.")
    return settings
