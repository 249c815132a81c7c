"""Each kind of parser's recipe and training data, brought together."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.checkpoints import Checkpoint, MetricPoint
from tdg_spark.parsers.devices import choose_device
from tdg_spark.parsers.ensemble import settings as ensemble
from tdg_spark.parsers.ensemble.builder import EnsembleBuilder
from tdg_spark.parsers.folder import STARTER, find_encoder, open_folder
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.nli import settings as nli
from tdg_spark.parsers.onepass import settings as onepass
from tdg_spark.parsers.recipes import BaseRecipe, parser_of, read_recipes
from tdg_spark.parsers.specialists import settings as specialists

if TYPE_CHECKING:
    from tdg_spark.lake.corpus.snapshots import Snapshot

_RECIPES: dict[str, type[BaseRecipe]] = {
    "onepass": onepass.Recipe,
    "nli": nli.Recipe,
    "specialists": specialists.Recipe,
    "ensemble": ensemble.Recipe,
}


class Learner(Protocol):
    """A model in training. `facts` are numbers about its data."""

    facts: dict[str, float]

    def fit(self) -> Iterator[MetricPoint]: ...

    def parser(self) -> Linker: ...

    def save(self, path: Path) -> None: ...


class MarkupFolder:
    """A folder of marked-up notes, as a source of documents."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder or STARTER / "notes"
        self.versions: dict[str, int] = {}

    def documents(self, split: str) -> list[Document]:
        if documents := read_folder(self._folder / split):
            return documents
        raise TdgError(f"{self._folder / split} holds no labelled .txt notes.")


def choose_recipes(
    parser: str | None, path: Path | None, seed: int | None
) -> tuple[str, list[BaseRecipe]]:
    """The kind of parser, and its recipe once for each seed."""
    kind = parser or (path and parser_of(path)) or "onepass"
    if kind not in _RECIPES:
        raise TdgError(f"{path} is not a recipe: `parser` is one of {', '.join(_RECIPES)}.")
    if kind == "ensemble" and not path:
        raise TdgError("An ensemble needs a --recipe that lists its members.")
    usual = STARTER / "recipe.yaml" if kind == "onepass" else None
    return kind, read_recipes(path or usual, kind, _RECIPES[kind], seed)


def make_learner(
    recipe: BaseRecipe,
    source: "Snapshot | MarkupFolder",
    checkpoint: Checkpoint,
    max_steps: int | None,
    scratch: Path,
    device: str | None = None,
) -> Learner:
    if isinstance(recipe, nli.Recipe):
        assert not isinstance(source, MarkupFolder)
        return _nli(recipe, source, checkpoint, max_steps, choose_device(device))
    if isinstance(recipe, specialists.Recipe):
        assert not isinstance(source, MarkupFolder)
        return _specialists(recipe, source, checkpoint.folder)
    if isinstance(recipe, ensemble.Recipe):
        return EnsembleBuilder(recipe, checkpoint.folder)
    assert isinstance(recipe, onepass.Recipe)
    device = choose_device(device)
    if not (documents := source.documents("train")):
        raise TdgError("The corpus has no document with text in its train split.")
    if recipe.start_from:
        encoder = open_folder(recipe.start_from).encoder()
    else:
        encoder = find_encoder(recipe.shape.encoder, recipe.shape.encoder_revision)

    from tdg_spark.parsers.onepass.training import OnePassTask
    from tdg_spark.parsers.trainer import Trainer

    task = OnePassTask(documents, recipe, encoder, scratch)
    if task.teachers:
        checkpoint.check("teacher", [it.model_id for it in task.teachers.folders])
    return Trainer(task, recipe, checkpoint, max_steps, device)


def _specialists(recipe: specialists.Recipe, source: "Snapshot", scratch: Path) -> Learner:
    from tdg_spark.parsers.spacy_files import find_pipeline
    from tdg_spark.parsers.specialists.parser import SpecialistParser
    from tdg_spark.parsers.specialists.syntax import Pipeline
    from tdg_spark.parsers.specialists.terms import Terms
    from tdg_spark.parsers.specialists.training import COLUMNS, SpecialistLearner

    table = "specialist_features"
    made = specialists.Extraction.model_validate_json(source.settings(table))
    groups = source.spool("specialist_terms", ("type", "hashes"), "true", scratch)
    terms = Terms.of_hashes(
        zip(groups["type"].to_pylist(), groups["hashes"].to_numpy(), strict=True)
    )
    if terms.digest != made.terms:
        raise TdgError(f"The lake's terms are not its features': run `{source.command(table)}`.")
    pipeline = Pipeline(find_pipeline(made.pipeline), made.pipeline)
    return SpecialistLearner(
        lambda task: source.spool(
            table, COLUMNS, f"split = 'train' AND specialist = '{task}'", scratch
        ),
        SpecialistParser({}, recipe, pipeline, terms, made.is_i2b2),
    )


def _nli(
    recipe: nli.Recipe,
    source: "Snapshot",
    checkpoint: Checkpoint,
    max_steps: int | None,
    device: str,
) -> Learner:
    scheme = nli.PairScheme.model_validate_json(source.settings("nli_pairs"))
    if (
        recipe.pairs
        and recipe.pairs.model_copy(update={"seed": scheme.settings.seed}) != scheme.settings
    ):
        raise TdgError(
            "The lake's pairs were made with other settings than the recipe's: "
            f"run `{source.command('nli_pairs')}` with the same --recipe."
        )

    from tdg_spark.parsers.nli.training import COLUMNS, NliTask
    from tdg_spark.parsers.trainer import Trainer

    wanted = f"split = 'train' AND draw < {recipe.slot_share:.12f}"
    pairs = source.spool("nli_pairs", COLUMNS, wanted, checkpoint.folder)
    return Trainer(NliTask(pairs, scheme, recipe), recipe, checkpoint, max_steps, device)
