import csv

import pytest

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.review import Review, add_cases, drop_cases, read_review

CASE = {
    "case": "007 :: e1",
    "event": "=1+1",
    "context": "- café;=2 [[=1+1]]",
    "candidates": "1) <t1> May CONTAINS the event\n2) <t2> June CONTAINS the event",
    "our_choice": "1",
}


@pytest.fixture
def path(tmp_path):
    add_cases(tmp_path / "review.csv", Review(), [CASE])
    return tmp_path / "review.csv"


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, encoding="utf-8", delimiter=",", **changes):
    rows = [row | changes for row in cells(path)]
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_cells_are_not_formulas_and_an_untouched_file_chooses_nothing(path):
    assert (cells(path)[0]["event"], cells(path)[0]["context"][:11]) == ("'=1+1", "'- café;'=2")
    assert read_review(path).choices == {}


@pytest.mark.parametrize(
    ("changes", "chosen"),
    [
        ({"your_choice": "2", "encoding": "cp1252", "delimiter": ";"}, "t2"),
        ({"your_choice": " 2.0", "encoding": "utf-16", "delimiter": "\t"}, "t2"),
        ({"your_choice": "1"}, "t1"),
        ({"your_choice": "t2"}, "t2"),
        ({"your_choice": "None"}, "none"),
        ({"our_choice": "2"}, "t2"),
    ],
)
def test_choices_as_people_type_and_save_them(path, changes, chosen):
    edit(path, **changes)
    assert read_review(path).choices == {"007": {"e1": chosen}}


def test_an_impossible_choice_names_its_row(path):
    edit(path, your_choice="3")
    with pytest.raises(TdgError, match="row 2: your_choice must be"):
        read_review(path)


def test_a_run_that_dies_while_adding_cases_leaves_the_file_as_it_was(path):
    before = path.read_bytes()
    with pytest.raises(ZeroDivisionError):
        add_cases(path, read_review(path), (CASE | {"case": str(1 / n)} for n in (1, 0)))
    assert path.read_bytes() == before


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_new_cases_leave_a_persons_work_alone(path, encoding):
    edit(path, encoding, ";", your_choice="2", mine="Müller’s call")
    before = path.read_bytes()
    add_cases(path, read_review(path), [CASE, CASE | {"case": "008 :: e1"}])
    assert path.read_bytes().startswith(before)
    assert read_review(path)[:2] == ({"007 :: e1", "008 :: e1"}, {"007": {"e1": "t2"}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_dropping_cases_leaves_every_other_byte(path, encoding):
    edit(path, encoding, ";", your_choice="2", mine="Müller’s call")
    before = path.read_bytes()
    add_cases(path, read_review(path), [CASE | {"case": f"008 :: e{n}"} for n in (1, 2)])
    assert drop_cases(path, "008".__eq__) == 2
    assert path.read_bytes() == before
