"""Score a model end to end on the starter's held-out notes and, if given, on E3C's spans.

python benchmarks/starter_accuracy.py [--model DIR] [--e3c DIR]
"""

from pathlib import Path

import typer

import tdg_spark
from tdg_spark.core.documents import Document
from tdg_spark.core.scores import score
from tdg_spark.formats.e3c import read_e3c
from tdg_spark.formats.markup import read_folder
from tdg_spark.parsers.folder import STARTER


def report(
    title: str, parser: tdg_spark.Parser, documents: list[Document], only: tuple[str, ...] = ()
) -> None:
    parses = parser.parse_many(document.note for document in documents)
    print(f"{title}, {len(documents)} notes: gold items, precision, recall, F1")
    for name, counts in score(documents, parses).items():
        if name in only or not only:
            figures = f"{counts.precision:.3f} {counts.recall:.3f} {counts.f1:.3f}"
            print(f"  {name:14}{counts.gold:6} {figures}")


def main(model: Path | None = None, e3c: Path | None = None) -> None:
    parser = tdg_spark.load(model)
    report("Held-out starter notes", parser, read_folder(STARTER / "notes" / "dev"))
    if e3c:
        paths = sorted(e3c.rglob("*.xml"))
        documents = [read_e3c(path.stem, path.read_bytes()).document for path in paths]
        report("E3C", parser, documents, only=("event", "time"))


if __name__ == "__main__":
    typer.run(main)
