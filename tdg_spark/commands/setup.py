"""`tdg setup`."""

from pathlib import Path
from typing import Annotated

import typer

from tdg_spark.parsers.folder import open_folder


def setup(
    jars: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Put the jars here, not in this environment's Spark."),
    ] = None,
    repository: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror of Maven Central.")
    ] = None,
) -> None:
    """Check Java, and fetch Delta's jars and the starter's encoder."""
    from tdg_spark.lake import java

    java.check_java()
    folder = jars or java.spark_jars()
    if not java.has_delta_jars(folder):
        java.fetch_delta_jars(folder, repository)
    print(f"Delta's jars are in {folder}")
    print(f"The starter's encoder is in {open_folder(None).encoder()}")
