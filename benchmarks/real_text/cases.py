"""Pass rates, by check, on a file of short notes with expectations. See tests/cases/README.md.

python -m benchmarks.real_text.cases FILE [--model DIR] [--failures]
"""

import datetime
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import typer

import tdg_spark
from tdg_spark import Note, Parse, TimelineEvent

Case = dict[str, Any]


def passes(case: Case, parse: Parse) -> bool:
    start = case["text"].index(case["target"])
    end = start + len(case["target"])
    times = [span for span in parse.spans if span.kind == "TIMEX3"]
    times = [span for span in times if span.bounds[0] < end and start < span.bounds[1]]
    rows = [row for row in parse.timeline if row.start_char < end and start < row.end_char]
    today = datetime.date.fromisoformat(case["date"])
    match case["check"]:
        case "time":
            return any(_fits(case, span.earliest, span.latest) for span in times)
        case "no-date":
            return not any(span.earliest or span.latest for span in times)
        case "event":
            return any(_fits(case, row.earliest, row.latest) for row in rows)
        case "past":
            return any(not row.earliest and row.latest and row.latest <= today for row in rows)
        case "factual":
            return any(row.factual for row in rows)
        case "not-factual":
            return not any(row.factual for row in rows)
        case "end":
            return any(_fits(case, row.end_earliest, row.end_latest) for row in rows)
        case "ongoing":
            return any(row.factual and row.end_latest is None for row in rows)
        case "not-ongoing":
            return bool(rows) and not any(_still_holds(row, today) for row in rows)
    raise ValueError(f"Unknown check: {case['check']}")


def _fits(case: Case, first: datetime.date | None, last: datetime.date | None) -> bool:
    if first is None or last is None:
        return False
    holds = first <= datetime.date.fromisoformat(case["day"]) <= last
    return holds and (last - first).days < case["days"]


def _still_holds(row: TimelineEvent, today: datetime.date) -> bool:
    lasts = row.end_earliest is not None and row.end_earliest >= today
    return row.factual and lasts and row.end_latest is None


def run(parser: tdg_spark.Parser, path: Path) -> list[tuple[Case, bool]]:
    """Each case of a file, and whether it passes."""
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    results: list[tuple[Case, bool]] = []
    for day_first in (False, True):
        group = [case for case in cases if case.get("day_first", False) == day_first]
        notes = (Note(case["text"], datetime.date.fromisoformat(case["date"])) for case in group)
        parses = parser.parse_many(notes, day_first=day_first)
        results += [(case, passes(case, parse)) for case, parse in zip(group, parses, strict=True)]
    return results


def tally(results: list[tuple[Case, bool]]) -> dict[str, tuple[int, int]]:
    """Cases passed and cases in all, under "all" and under each check."""
    groups = defaultdict(list)
    for case, passed in results:
        groups["all"].append(passed)
        groups[case["check"]].append(passed)
    return {name: (sum(group), len(group)) for name, group in groups.items()}


def main(file: Path, model: Path | None = None, failures: bool = False) -> None:
    results = run(tdg_spark.load(model), file)
    for case, passed in results:
        if failures and not passed:
            print(json.dumps(case, ensure_ascii=False))
    for name, (good, total) in tally(results).items():
        print(f"{name:12}{good:5} of {total:<5}{good / total:.1%}")


if __name__ == "__main__":
    typer.run(main)
