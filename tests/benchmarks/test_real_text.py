"""The measures on real text, on cases small enough to count by eye."""

from dataclasses import fields, replace
from datetime import date

import pytest

from benchmarks.real_text.facts import Fact, count_facts
from benchmarks.real_text.maccrobat import count_report
from benchmarks.real_text.marked import count_marked
from benchmarks.real_text.rows import match
from labels.maccrobat import read_report
from tdg_spark import TimelineEvent
from tdg_spark.formats.corpora.markup import read_markup

TEXT = "In May 2010 she had pain, no fever. Later a biopsy showed it. History of gout."
ANNOTATIONS = """T1\tDate 3 11\tMay 2010
T2\tSign_symptom 20 24\tpain
T3\tSign_symptom 29 34\tfever
T4\tDiagnostic_procedure 44 50\tbiopsy
T5\tHistory 62 69;73 77\tHistory gout
E1\tDate:T1
E2\tSign_symptom:T2
E3\tSign_symptom:T3
E4\tDiagnostic_procedure:T4
A1\tPOLARITY E3 NEG
*\tOVERLAP E1 E2 E3
R1\tAFTER Arg1:E4 Arg2:E3\t
#1\tAnnotatorNotes T1\ta comment
"""


def row(words, first=None, last=None, **more):
    start, end = TEXT.index(words), TEXT.index(words) + len(words)
    first, last = (day and date.fromisoformat(day) for day in (first, last))
    known = {"start_char": start, "end_char": end, "phrase_start": start, "phrase_end": end}
    known |= {
        "earliest": first,
        "latest": last,
        "factual": True,
        "event_type": "problem",
        "step": 0,
    }
    return TimelineEvent(**{field.name: None for field in fields(TimelineEvent)} | known | more)


def test_a_head_is_matched_before_a_phrase_and_each_row_once():
    wide, exact = replace(row("pain"), phrase_start=0), row("In")
    assert match([(0, 2), (20, 24)], [wide, exact]) == {0: exact, 1: wide}
    assert match([(0, 2), (3, 6)], [wide]) == {0: wide}


def test_days_and_negation_in_a_marked_note():
    marked = TEXT.replace("pain", "[pain|B problem s1]").replace(
        "fever", "[fever|B problem s2 neg]"
    )
    document = read_markup("n", f"days: 1=-40 2=0\n\n{marked}")
    assert +count_marked(document, [row("pain", day=-30), row("fever", day=2)]) == {
        **{"timed": 2, "on_time": 1, "far": 1, "far_on_time": 1, "gold negated": 1}
    }


def test_a_case_report():
    rows = [
        row("pain", "2010-05-01", "2010-05-31", polarity="NEG"),
        row("fever", "2010-06-01", None, polarity="NEG", step=1),
        row("biopsy", "2010-05-01", None, step=1),
        row("showed"),
        row("gout"),
    ]
    assert +count_report(read_report(TEXT, ANNOTATIONS), rows) == {
        **{"gold": 3, "rows": 4, "found": 3, "typed": 2},
        **{"gold negated": 1, "rows negated": 2, "found negated": 1},
        **{
            "gold same": 1,
            "rows same": 1,
            "gold earlier": 2,
            "rows earlier": 2,
            "found earlier": 1,
        },
        **{"dated": 2, "tight": 1, "wrong": 1, "after": 1, "bounded": 1},
    }


@pytest.mark.parametrize(
    ("rows", "outcomes"),
    [
        ([row("pain", "2010-05-09", "2010-05-20")], {"found", "tight", "right"}),
        ([row("pain", "2010-05-08", "2010-05-20")], {"found"}),
        ([row("pain", None, "2010-05-20")], {"found"}),
        ([row("pain", "2010-05-13", None)], {"found", "wrong"}),
        ([row("pain", "2010-05-10", "2010-05-10", factual=False)], {"found", "tight"}),
        ([row("pain", "2010-05-10", "2010-05-10", event_type="test")], {"found", "tight"}),
        ([row("fever")], set()),
    ],
)
def test_a_fact(rows, outcomes):
    fact = Fact((20, 24), "problem", True, date(2010, 5, 10), date(2010, 5, 12), "calendar")
    counts = +count_facts([fact], rows)
    assert counts.keys() & {"found", "tight", "wrong", "right"} == outcomes
