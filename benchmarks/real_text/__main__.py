"""python -m benchmarks.real_text CORPORA [--model DIR]. See docs/performance.md."""

import json
from collections import Counter
from pathlib import Path

import typer

import tdg_spark
from labels.sources import labelled_text, read_texts

from .facts import count_facts, read_facts
from .maccrobat import count_report, development_reports
from .rows import rows_of

FACTS = Path(__file__).parents[2] / "labels/facts"


def print_share(title: str, counts: Counter[str], part: str, whole: str) -> None:
    print(f"  {title:34}{counts[part] / (counts[whole] or 1):6.1%}  of {counts[whole]}")


def print_f1(title: str, counts: Counter[str], suffix: str = "") -> None:
    found, gold, rows = (counts[f"{name}{suffix}"] for name in ("found", "gold", "rows"))
    print(f"  {title:34}{2 * found / (gold + rows or 1):6.3f}  of {gold}")


def measure_case_reports(parser: tdg_spark.Parser, corpora: Path) -> None:
    reports, counts = development_reports(corpora / "maccrobat/train"), Counter[str]()
    for report in reports:
        counts.update(count_report(report, rows_of(parser.parse(report.text), report.text)))
    print(f"MACCROBAT, {len(reports)} case reports")
    print_f1("event F1, types aside", counts)
    print_share("rows that are clinical events", counts, "found", "rows")
    print_f1("negation F1 of problems", counts, "_negated")
    print_share("calendar dates tight", counts, "tight", "dated")
    print_share("calendar dates wrong", counts, "wrong", "dated")
    print_share("later events bounded", counts, "bounded", "later")


def measure_facts(parser: tdg_spark.Parser, corpora: Path) -> None:
    texts, counts = read_texts(corpora), Counter[str]()
    files = sorted(FACTS.glob("*.jsonl"))
    records = [json.loads(line) for path in files for line in path.read_text().splitlines()]
    for record in records:
        text = labelled_text(record, texts)
        rows = rows_of(parser.parse(text, record["date"]), text)
        counts.update(count_facts(read_facts(record), rows))
    print(f"Model-labelled facts, {len(records)} notes")
    print_share("found", counts, "found", "facts")
    print_share("wholly right, types aside", counts, "right", "facts")
    print_share("dates wrong", counts, "wrong", "dated")
    print_share("dates tight", counts, "tight", "dated")
    for source in ("calendar", "relative", "elsewhere"):
        print_share(f"  with a time from: {source}", counts, f"tight {source}", f"dated {source}")


def main(corpora: Path, model: Path | None = None) -> None:
    parser = tdg_spark.load(model)
    measure_case_reports(parser, corpora)
    measure_facts(parser, corpora)


typer.run(main)
