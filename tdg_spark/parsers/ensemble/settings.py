"""The recipe of an ensemble."""

from pydantic import Field

from tdg_spark.parsers.recipes import BaseRecipe


class Recipe(BaseRecipe):
    """`members` are the folders of trained one-pass models."""

    name: str = "ensemble"
    members: list[str] = Field(min_length=2)
