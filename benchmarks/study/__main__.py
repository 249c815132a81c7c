"""How many of a study's real things come out as one row with the right dates. It needs no Java.

python -m benchmarks.study [--model FOLDER] [--failures]
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

from scipy.stats import binomtest

import tdg_spark
from benchmarks.study.charts import Chart, read_charts
from benchmarks.study.scoring import RIGHT, Row, judge, read_truth, rules_out
from tdg_spark.timeline.episodes.merging import merge_mentions

_HERE = Path(__file__).parent
_DEVELOPMENT = (
    _HERE.parents[1] / "examples/study",
    *(_HERE / it for it in ("long", "mixed", "cohorts")),
)
_HELD_OUT = _HERE / "held_out", _HERE / "held_out_cohorts"


def factual_rows(patient: str, chart: Chart) -> list[Row]:
    phrases = {(it.note_id, it.span_id): it.phrase for it in chart.mentions}
    return [
        Row(event, [phrases[it.note_id, it.span_id] for it in event.mentions])
        for event in merge_mentions(patient, chart.mentions, chart.ancestors, chart.times)
        if event.factual and event.event_type != "other"
    ]


def measure(parser: tdg_spark.Parser, folder: Path, show_failures: bool) -> None:
    truth, verdicts = read_truth(folder), Counter[str]()
    by_type: defaultdict[str, list[bool]] = defaultdict(list)
    ruled_out: list[bool] = []
    charts, started = read_charts(parser, folder), time.process_time()
    for patient, chart in charts.items():
        things = [it for it in truth if it.patient_id == patient]
        for thing, verdict, rows in judge(things, factual_rows(patient, chart)):
            verdicts[verdict] += 1
            by_type[thing.event_type].append(verdict == RIGHT)
            ruled_out += [rules_out(thing, it.event) for it in rows if len(rows) == 1]
            if show_failures and verdict != RIGHT:
                found = [f"{it.event.event} from {it.event.likely_date}" for it in rows]
                print(f"  {patient} {thing.thing}: {verdict} {found}")
    each = (time.process_time() - started) / sum(len(it.times) for it in charts.values())
    share = binomtest(right := verdicts.pop(RIGHT, 0), len(truth))
    low, high = share.proportion_ci(method="wilson")
    print(
        f"{folder.name}: {right} of {len(truth)}, {share.statistic:.0%} ({low:.0%} to {high:.0%})"
    )
    print(
        "  " + ", ".join(f"{name} {sum(it)} of {len(it)}" for name, it in sorted(by_type.items()))
    )
    print("  " + ", ".join(f"{name} {count}" for name, count in verdicts.most_common()))
    print(f"  bounds exclude the start in {sum(ruled_out)} of {len(ruled_out)} single rows")
    print(f"  merging and scoring take {1000 * each:.0f} ms of CPU a note")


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
