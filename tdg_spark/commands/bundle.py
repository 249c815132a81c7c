"""`tdg bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from tdg_spark.commands.setup import RepositoryFlag, S3Flag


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
    """Gather jars, models and MeSH for an offline site, where `tdg setup --from` takes them."""
    from tdg_spark.workflows.bundling import write_bundle

    write_bundle(output, s3, recipe or [], model or [], repository)
    print(f"Copy {output} to the site, and run `tdg setup --from` on it there")
