"""The specialists' names, their families of features, and the recipe that trains them."""

from typing import Final, Literal, get_args

from pydantic import Field, PositiveFloat, PositiveInt

from tdg_spark.parsers.recipes import BaseRecipe, StrictSettings

Specialist = Literal["local", "sectime", "overlap", "causal", "narrative"]
Family = Literal[
    "ngrams",
    "sequences",
    "counts",
    "order",
    "conjunctions",
    "pos",
    "dependency",
    "lexicon",
    "semantic",
    "structural",
    "roles",
    "templates",
    "tense",
    "base",
    "strings",
    "copies",
    "cues",
    "discourse",
]
"""Local, then sectime from `templates`, overlap from `base`, causal and narrative. A feature's
number holds its family's position here, so add only at the end."""

FAMILIES: Final[tuple[Family, ...]] = get_args(Family)
NONE: Final = "NONE"
"""The class of a pair with no link."""


class Extraction(StrictSettings):
    """What features were made with. It is stored with them, and with the model."""

    pipeline: str
    terms: str
    is_i2b2: bool


class Recipe(BaseRecipe):
    """A link is proposed if its probability reaches the threshold. `c` is inverse regularisation.

    The local families with many rare features are regularised more, by `wordy_scale`.
    A feature must be in `min_documents` documents. `without` leaves out specialists or families.
    """

    name: str = "specialists"
    local_c: PositiveFloat = 0.08
    sectime_c: PositiveFloat = 0.1
    overlap_c: PositiveFloat = 0.05
    narrative_c: PositiveFloat = 0.05
    min_documents: PositiveInt = 1
    wordy_scale: PositiveFloat = 0.4
    local_threshold: float = Field(default=0.17, ge=0, le=1)
    overlap_threshold: float = Field(default=0.2, ge=0, le=1)
    causal_threshold: float = Field(default=0.0, ge=0, le=1)
    narrative_threshold: float = Field(default=0.14, ge=0, le=1)
    without: list[Specialist | Family] = Field(default_factory=list)
