"""A study's notes, parsed into each patient's mentions."""

import dataclasses
import datetime
from pathlib import Path
from typing import NamedTuple

import tdg_spark
from benchmarks.study.scoring import read_rows
from tdg_spark.concepts.loading import open_mesh
from tdg_spark.core.labels import TIMEX3
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.record import WrittenTime
from tdg_spark.timeline.episodes.vaguer import Ancestors

_OF_THE_EVENT = {it.name for it in dataclasses.fields(Mention)} - {"note_id", "note_date", "kept"}


class Chart(NamedTuple):
    """What a lake would hold of one patient."""

    mentions: list[Mention]
    times: dict[str, list[WrittenTime]]

    @property
    def ancestors(self) -> Ancestors:
        mesh, concepts = open_mesh(), filter(None, {it.concept_id for it in self.mentions})
        return {it: [above.concept_id for above in mesh.ancestors(it)] for it in concepts}


def read_charts(parser: tdg_spark.Parser, folder: Path) -> dict[str, Chart]:
    charts: dict[str, Chart] = {}
    for note in read_rows(folder, "notes.csv"):
        day, chart = (
            datetime.date.fromisoformat(note["note_date"]),
            charts.setdefault(note["patient_id"], Chart([], {})),
        )
        parse = parser.parse(note["text"], day, day_first=note.get("day_first") == "true")
        for event in parse.timeline:
            fields = {name: getattr(event, name) for name in _OF_THE_EVENT}
            chart.mentions.append(Mention(note["note_id"], day, **fields))
        chart.times[note["note_id"]] = [
            WrittenTime(it.bounds[0], it.text, it.earliest, it.latest)
            for it in parse.spans
            if it.kind == TIMEX3 and it.text and it.earliest and it.latest
        ]
    return charts
