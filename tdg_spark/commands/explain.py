"""`tdg explain`."""

import dataclasses
import json
from typing import Annotated, Any

import typer

from tdg_spark.commands.flags import (
    DateFlag,
    DayFirstFlag,
    EncodingFlag,
    ModelFlag,
    NoteArgument,
    RulesFlag,
    TaggerFlag,
)
from tdg_spark.commands.output.terminal import plain
from tdg_spark.commands.show import read_note
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Note, Span
from tdg_spark.parsers.loading import Model, load_parser
from tdg_spark.report.overruled import Overruled, overruled
from tdg_spark.tracking.models import choose_model

_Entry = dict[str, Any]


def explain(
    file: NoteArgument,
    model: ModelFlag = None,
    date: DateFlag = None,
    tagger: TaggerFlag = None,
    rules: RulesFlag = None,
    top: Annotated[int, typer.Option(min=1, help="Features to show for each link.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    encoding: EncodingFlag = "utf-8",
    day_first: DayFirstFlag = None,
) -> None:
    """Print where rules overruled the model in one note.

    For the specialists, also print each link with the features that weighed most in it.
    """
    note = read_note(file, date, encoding, day_first)
    chosen = choose_model(model, tagger, rules=rules)
    parse = load_parser(chosen, None).parse(note.text, note.date, day_first=bool(day_first))
    spans = {span.span_id: _entry(span) for span in parse.spans}
    changed = [span for span in spans.values() if span["rules"]]
    entries, lines = changed, [line for span in changed for line in _rule_lines(span)]
    lines = lines or ["No rule overruled the model."]
    if chosen.folder.parser == "specialists":
        entries = _links(chosen, note, bool(day_first), spans, top)
        lines = [*([*map(_link_lines, entries)] or ["No links."]), *lines]
    print(json.dumps(entries, indent=2) if as_json else "\n".join(lines))


def _entry(span: Span) -> _Entry:
    rules = [each._asdict() for each in overruled(dataclasses.asdict(span))]
    place = {"span_id": span.span_id, "text": span.text, "start_char": span.start_char}
    return place | {"rules": rules}


def _links(
    model: Model, note: Note, day_first: bool, spans: dict[str, _Entry], top: int
) -> list[_Entry]:
    from tdg_spark.parsers.specialists.weights import load_model

    assert model.tagger is not None
    tagger = load_parser(Model(model.tagger, rules=model.rules), None)
    tagged = tagger.parse(note.text, note.date, day_first=day_first)
    document = Document("", note.text, note.date, tagged.spans, sentences=tagged.sentences)
    links: list[_Entry] = [
        {
            "source": spans[link.source],
            "label": link.label,
            "target": spans[link.target],
            "specialist": link.specialist,
            "confidence": round(link.confidence, 4),
            "features": [reason._asdict() for reason in link.reasons(top)],
        }
        for link in (load_model(model.folder).explain(document) if tagged.spans else ())
    ]
    return sorted(links, key=lambda link: link["source"]["start_char"] or 0)


def _name(span: _Entry) -> str:
    return f'"{plain(span["text"])}" at {span["start_char"]}' if span["text"] else "DocTime"


def _rule_lines(span: _Entry) -> list[str]:
    return [f"{_name(span)}: {Overruled(**each)}" for each in span["rules"]]


def _link_lines(link: _Entry) -> str:
    source, target = _name(link["source"]), _name(link["target"])
    lines = [f"{source} {link['label']} {target}: {link['specialist']}, {link['confidence']:.2f}"]
    for reason in link["features"]:
        lines.append(f"  {reason['weight']:+6.2f}  {reason['family']:13}{plain(reason['feature'])}")
    return "\n".join(lines)
