"""`tdg bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from tdg_spark.commands.setup import RepositoryFlag, S3Flag
from tdg_spark.tracking.models import open_model


def bundle(
    output: Annotated[
        Path, typer.Option(file_okay=False, help="The folder to write: a new or empty one.")
    ],
    s3: S3Flag = False,
    recipe: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Also what it trains from. Repeatable."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="Also this model folder or MLflow URI, whole. Repeatable."),
    ] = None,
    repository: RepositoryFlag = None,
) -> None:
    """Gather jars and models for a site with no internet, where `tdg setup --from` takes them."""
    from tdg_spark.lake.spark import java
    from tdg_spark.workflows import bundling as bundles
    from tdg_spark.workflows.training.learners import choose_recipes

    recipes = [choose_recipes(None, path, None)[1][0] for path in [None, *(recipe or [])]]
    models = [open_model(each) for each in model or []]
    with bundles.writing(output) as folder:
        for jars in [java.delta_jars(), *([java.s3_jars()] if s3 else [])]:
            bundles.add_jars(folder, jars, repository)
        for each in recipes:
            bundles.add_starting_point(folder, each)
        bundles.add_pipeline(folder, needed=any(map(bundles.needs_spacy, recipes)))
        for whole in models:
            bundles.add_model(folder, whole)
    print(f"Copy {output} to the site, and run `tdg setup --from` on it there")
