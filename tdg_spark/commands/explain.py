"""`tdg explain`."""

import json
from typing import Annotated, Any

import typer

from tdg_spark.commands.flags import (
    DateFlag,
    DayFirstFlag,
    EncodingFlag,
    NoteArgument,
    TaggerFlag,
    not_blank,
)
from tdg_spark.commands.output.terminal import plain
from tdg_spark.commands.show import read_note
from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.loading import Model, load_parser
from tdg_spark.tracking.models import choose_model


def explain(
    file: NoteArgument,
    model: Annotated[
        str, typer.Option(help="A specialists' model folder or MLflow URI.", callback=not_blank)
    ],
    date: DateFlag = None,
    tagger: TaggerFlag = None,
    top: Annotated[int, typer.Option(min=1, help="Features to show for each link.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    encoding: EncodingFlag = "utf-8",
    day_first: DayFirstFlag = None,
) -> None:
    """Print the specialists' links in one note, with the features that weighed most in each."""
    note, chosen = read_note(file, date, encoding, day_first), choose_model(model, tagger)
    if chosen.folder.parser != "specialists" or chosen.tagger is None:
        raise TdgError(f"Only the specialists have features to show; {model} is another parser.")

    from tdg_spark.parsers.specialists.weights import load_model

    specialists = load_model(chosen.folder)
    tagged = next(load_parser(Model(chosen.tagger), None).parse_many([note]))
    document = Document("", note.text, note.date, tagged.spans, sentences=tagged.sentences)
    ends = {
        span.span_id: {"span_id": span.span_id, "text": span.text, "start_char": span.start_char}
        for span in tagged.spans
    }
    links: list[dict[str, Any]] = [
        {
            "source": ends[link.source],
            "label": link.label,
            "target": ends[link.target],
            "specialist": link.specialist,
            "confidence": round(link.confidence, 4),
            "features": [reason._asdict() for reason in link.reasons(top)],
        }
        for link in (specialists.explain(document) if tagged.spans else ())
    ]
    links.sort(key=lambda link: link["source"]["start_char"] or 0)
    print(json.dumps(links, indent=2) if as_json else "\n".join(map(_lines, links)) or "No links.")


def _lines(link: dict[str, Any]) -> str:
    source, target = (
        f'"{plain(end["text"])}" at {end["start_char"]}' if end["text"] else "DocTime"
        for end in (link["source"], link["target"])
    )
    lines = [f"{source} {link['label']} {target}: {link['specialist']}, {link['confidence']:.2f}"]
    for reason in link["features"]:
        lines.append(f"  {reason['weight']:+6.2f}  {reason['family']:13}{plain(reason['feature'])}")
    return "\n".join(lines)
