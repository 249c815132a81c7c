"""python -m benchmarks.real_text CORPORA [--model DIR] [--rules FILE]. See docs/performance.md."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import typer

import tdg_spark
from labels.corpus import read_records
from labels.sources import Texts, labelled_text, read_texts
from labels.standoff import unpack
from tdg_spark.core.calibration import ScoredItem, calibration
from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document
from tdg_spark.core.scores import correctness
from tdg_spark.formats.corpora.e3c import read_e3c
from tdg_spark.formats.corpora.markup import read_markup

from .cases import run, tally
from .facts import count_facts, read_facts
from .maccrobat import ORDERS, count_report, development_reports
from .marked import count_marked
from .rows import clinical_rows

CASES = Path(__file__).parents[2] / "tests/cases"


def print_share(title: str, counts: Counter[str], part: str, whole: str) -> None:
    print(f"  {title:34}{counts[part] / (counts[whole] or 1):6.1%}  of {counts[whole]}")


def print_f1(title: str, counts: Counter[str], *names: str) -> None:
    """The mean over the labels that are named."""
    sizes = {it: counts[f"gold {it}"] + counts[f"rows {it}"] for it in names}
    f1 = fmean(2 * counts[f"found {it}"] / (size or 1) for it, size in sizes.items())
    print(f"  {title:34}{f1:6.3f}  of {sum(counts[f'gold {it}'] for it in names)}")


def measure_case_reports(parser: tdg_spark.Parser, corpora: Path) -> None:
    reports, counts = development_reports(corpora), Counter[str]()
    for report in reports:
        counts.update(count_report(report, clinical_rows(parser.parse(report.text))))
    print(f"MACCROBAT, {len(reports)} case reports")
    for title, name in (("typed F1", "typed"), ("event F1, types aside", "found")):
        f1 = 2 * counts[name] / (counts["gold"] + counts["rows"] or 1)
        print(f"  {title:34}{f1:6.3f}  of {counts['gold']}")
    print_f1("order F1", counts, *ORDERS)
    print_f1("negation F1 of problems", counts, "negated")
    print_share("calendar dates tight", counts, "tight", "dated")
    print_share("calendar dates wrong", counts, "wrong", "dated")
    print_share("later events bounded", counts, "bounded", "after")


def measure_facts(parser: tdg_spark.Parser, texts: Texts, folder: str) -> None:
    records, counts = list(read_records(folder)), Counter[str]()
    for record in records:
        rows = clinical_rows(parser.parse(labelled_text(record, texts), record["date"]))
        counts.update(count_facts(read_facts(record), rows))
    print(f"Model-labelled facts, {len(records)} notes of labels/{folder}")
    print_share("found", counts, "found", "facts")
    print_share("wholly right", counts, "right", "facts")
    print_share("wholly right, types aside", counts, "right untyped", "facts")
    print_share("dates wrong", counts, "wrong", "dated")
    print_share("dates tight", counts, "tight", "dated")
    for source in ("calendar", "relative", "elsewhere"):
        print_share(f"  with a time from: {source}", counts, f"tight {source}", f"dated {source}")


def marked_notes(texts: Texts, source: str) -> Iterator[Document]:
    for record in read_records("dev"):
        if record["source"] == source:
            yield read_markup(record["id"], unpack(record, texts).partition("\n")[2])


def measure_marked(parser: tdg_spark.Parser, texts: Texts) -> None:
    reports, sections = Counter[str](), Counter[str]()
    for source, counts in (("maccrobat", reports), ("mts-dialog", sections)):
        for note in marked_notes(texts, source):
            counts.update(count_marked(note, clinical_rows(parser.parse(note.note.text))))
    print("Model-labelled days in the case reports, and negation in dictated notes")
    print_share("on time", reports, "on_time", "timed")
    print_share("on time, past day one", reports, "far_on_time", "far")
    print_f1("negation F1 of problems", sections, "negated")


def measure_calibration(parser: tdg_spark.Parser, corpora: Path, texts: Texts) -> None:
    read = (read_e3c(path.stem, path.read_bytes()) for path in corpora.glob("e3c/train/*"))
    e3c = (convert(each.document)[0] for each in read)
    print("Calibration error")
    for name, notes in (("dictated notes", marked_notes(texts, "mts-dialog")), ("E3C", e3c)):
        scored: dict[str, list[ScoredItem]] = defaultdict(list)
        for note in notes:
            parse = parser.parse(note.note.text, note.date)
            for kind, items in correctness(note, note.with_graph(parse.spans, parse.edges)).items():
                scored[kind] += items
        for kind, items in scored.items():
            print(f"  {f'{kind} in {name}':34}{calibration(items)['error']:6.3f}  of {len(items)}")


def measure_cases(parser: tdg_spark.Parser, corpora: Path) -> None:
    print("Short invented cases")
    for path in (*sorted(CASES.glob("*.jsonl")), *sorted(corpora.parent.glob("cases/*.jsonl"))):
        good, total = tally(run(parser, path))["all"]
        print_share(path.name, Counter(good=good, total=total), "good", "total")


def main(corpora: Path, model: Path | None = None, rules: Path | None = None) -> None:
    parser, texts = tdg_spark.load(model, rules=rules), read_texts(corpora)
    measure_case_reports(parser, corpora)
    measure_facts(parser, texts, "facts")
    measure_facts(parser, texts, "held_out")
    measure_marked(parser, texts)
    measure_calibration(parser, corpora, texts)
    measure_cases(parser, corpora)


if __name__ == "__main__":
    typer.run(main)
