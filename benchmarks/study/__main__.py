"""How many of a study's real things come out as one row with the right dates. It needs no Java.

python -m benchmarks.study [--model FOLDER] [--failures]
"""

import argparse
import dataclasses
import datetime
from collections import Counter, defaultdict
from pathlib import Path

from scipy.stats import binomtest

import tdg_spark
from benchmarks.study.scoring import RIGHT, Row, judge, read_rows, read_truth
from tdg_spark.concepts.loading import open_mesh
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.merging import merge_mentions

_HERE = Path(__file__).parent
_DEVELOPMENT = (
    _HERE.parents[1] / "examples/study",
    *(_HERE / it for it in ("long", "mixed", "cohorts")),
)
_HELD_OUT = _HERE / "held_out", _HERE / "held_out_cohorts"
_OF_THE_EVENT = {it.name for it in dataclasses.fields(Mention)} - {"note_id", "note_date", "kept"}


def read_mentions(parser: tdg_spark.Parser, folder: Path) -> dict[str, list[Mention]]:
    mentions = defaultdict(list)
    for note in read_rows(folder, "notes.csv"):
        day = datetime.date.fromisoformat(note["note_date"])
        parse = parser.parse(note["text"], day, day_first=note.get("day_first") == "true")
        for event in parse.timeline:
            fields = {name: getattr(event, name) for name in _OF_THE_EVENT}
            mentions[note["patient_id"]].append(Mention(note["note_id"], day, **fields))
    return mentions


def factual_rows(patient: str, mentions: list[Mention]) -> list[Row]:
    mesh, phrases = open_mesh(), {(it.note_id, it.span_id): it.phrase for it in mentions}
    concepts = filter(None, {it.concept_id for it in mentions})
    ancestors = {it: [above.concept_id for above in mesh.ancestors(it)] for it in concepts}
    return [
        Row(event, [phrases[it.note_id, it.span_id] for it in event.mentions])
        for event in merge_mentions(patient, mentions, ancestors)
        if event.factual and event.event_type != "other"
    ]


def measure(parser: tdg_spark.Parser, folder: Path, show_failures: bool) -> None:
    truth, verdicts = read_truth(folder), Counter[str]()
    by_type: defaultdict[str, list[bool]] = defaultdict(list)
    for patient, mentions in read_mentions(parser, folder).items():
        things = [it for it in truth if it.patient_id == patient]
        for thing, verdict, rows in judge(things, factual_rows(patient, mentions)):
            verdicts[verdict] += 1
            by_type[thing.event_type].append(verdict == RIGHT)
            if show_failures and verdict != RIGHT:
                found = [f"{it.event.event} from {it.event.likely_date}" for it in rows]
                print(f"  {patient} {thing.thing}: {verdict} {found}")
    share = binomtest(right := verdicts.pop(RIGHT, 0), len(truth))
    low, high = share.proportion_ci(method="wilson")
    print(
        f"{folder.name}: {right} of {len(truth)}, {share.statistic:.0%} ({low:.0%} to {high:.0%})"
    )
    print(
        "  " + ", ".join(f"{name} {sum(it)} of {len(it)}" for name, it in sorted(by_type.items()))
    )
    print("  " + ", ".join(f"{name} {count}" for name, count in verdicts.most_common()))


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--model")
    flags.add_argument("--failures", action="store_true", help="of the development studies")
    given = flags.parse_args()
    parser = tdg_spark.load(given.model, vocabulary="mesh")
    for study in _DEVELOPMENT:
        measure(parser, study, given.failures)
    for study in _HELD_OUT:
        measure(parser, study, show_failures=False)


if __name__ == "__main__":
    main()
