"""The measures on real text, on cases small enough to count by eye."""

from datetime import date

import pytest

from benchmarks.real_text.facts import Fact, count_facts
from benchmarks.real_text.maccrobat import count_report, read_report
from benchmarks.real_text.rows import Row, match, rows_of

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


def row(words, *days, **status):
    at = TEXT.index(words), TEXT.index(words) + len(words)
    return Row(at, at, *(day and date.fromisoformat(day) for day in days), **status)


def test_a_head_is_matched_before_a_phrase_and_each_row_once():
    wide, exact = Row((10, 14), (0, 14)), Row((0, 4), (0, 4))
    assert match([(0, 4), (10, 14)], [wide, exact]) == {0: exact, 1: wide}
    assert match([(0, 4), (5, 9)], [wide]) == {0: wide}


def test_a_phrase_is_found_around_its_own_head(starter):
    text = "She had chest pain. She has chest pain."
    assert [it.phrase for it in rows_of(starter.parse(text), text)] == [(8, 18), (28, 38)]


def test_a_case_report():
    rows = [
        row("pain", "2010-05-01", "2010-05-31", negated=True),
        row("fever", "2010-06-01", None, negated=True),
        row("biopsy", "2010-05-01", None),
        row("showed"),
        row("gout"),
    ]
    assert +count_report(read_report(TEXT, ANNOTATIONS), rows) == {
        **{"gold": 3, "rows": 4, "found": 3},
        **{"gold_negated": 1, "rows_negated": 2, "found_negated": 1},
        **{"dated": 2, "tight": 1, "wrong": 1, "later": 1, "bounded": 1},
    }


@pytest.mark.parametrize(
    ("rows", "outcomes"),
    [
        ([row("pain", "2010-05-09", "2010-05-20")], {"found", "tight", "right"}),
        ([row("pain", "2010-05-08", "2010-05-20")], {"found"}),
        ([row("pain", None, "2010-05-20")], {"found"}),
        ([row("pain", "2010-05-13", None)], {"found", "wrong"}),
        ([row("pain", "2010-05-10", "2010-05-10", factual=False)], {"found", "tight"}),
        ([row("fever")], set()),
    ],
)
def test_a_fact(rows, outcomes):
    fact = Fact(row("pain").head, True, date(2010, 5, 10), date(2010, 5, 12), "calendar")
    counts = +count_facts([fact], rows)
    assert counts.keys() & {"found", "tight", "wrong", "right"} == outcomes
