"""`tdg train`."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import tdg_spark
from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.scores import score
from tdg_spark.formats.markup import read_folder
from tdg_spark.parsers.folder import STARTER, find_encoder, open_folder
from tdg_spark.parsers.loading import Parser


class ParserKind(StrEnum):
    ONEPASS = "onepass"


def train(
    parser: Annotated[ParserKind, typer.Option(help="The kind of parser.")] = ParserKind.ONEPASS,
    recipe: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A YAML recipe. [default: the starter's]"),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            file_okay=False,
            help="A folder with labelled notes in train/ and dev/. [default: the starter's]",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option(file_okay=False, help="The model folder to write.")
    ] = Path("models/starter"),
) -> None:
    """Train a model, score it on held-out notes, and log the run to MLflow."""
    from tdg_spark.parsers.onepass.settings import read_recipe

    settings = read_recipe(recipe or STARTER / "recipe.yaml")
    training, held_out = (_split(corpus or STARTER / "notes", name) for name in ("train", "dev"))
    encoder = find_encoder(settings.shape.encoder, settings.shape.encoder_revision)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TdgError(f"Cannot write the model to {output}: {error.strerror}.") from None

    from tdg_spark.parsers.onepass.training import Trainer
    from tdg_spark.tracking.runs import tracked_run

    facts = {"parser": parser.value, "train_notes": len(training), "dev_notes": len(held_out)}
    with tracked_run(facts, settings.model_dump()) as run:
        trainer = Trainer(training, settings, encoder)
        run.log_metrics({"candidate_recall": trainer.candidate_recall})
        for epoch, loss in enumerate(trainer.epochs(), 1):
            metrics = {"loss": loss, **_f1(trainer.parser(), held_out, "dev")}
            run.log_metrics(metrics, step=epoch)
            print(f"epoch {epoch}/{settings.epochs}: {_line(metrics)}", flush=True)
        trainer.save(output, settings.name)
        final = _f1(tdg_spark.load(output), held_out, "final")
        run.log_metrics(final)
        folder = open_folder(output)
        run.log_model(folder)
    print(
        f"{_line(final)}\nWrote {folder.model_id} to {output.absolute()}; MLflow run {run.run_id}"
    )


def _split(corpus: Path, name: str) -> list[Document]:
    if documents := read_folder(corpus / name):
        return documents
    raise TdgError(f"{corpus / name} holds no labelled .txt notes.")


def _f1(parser: Parser, documents: Sequence[Document], prefix: str) -> dict[str, float]:
    parses = parser.parse_many(document.note for document in documents)
    return {f"{prefix}_{name}_f1": counts.f1 for name, counts in score(documents, parses).items()}


def _line(metrics: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in metrics.items())
