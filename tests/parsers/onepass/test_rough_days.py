import numpy as np
import pytest

from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.parsers.onepass.rough_days import rough_attributes, rough_classes

CLASSES = ["-7", "0", "14", "2", "UNKNOWN"]


def classes(days):
    note = read_markup("n", f"days: {days}\n\n[a|B s0] [b|B s1] [c|B s2] [d|B s3] {{May|DATE}}")
    return rough_classes(note.spans)


def test_a_day_is_taught_as_the_nearest_class():
    assert classes("1=-400 2=? 3=12") == {"s2": "-365", "s3": "UNKNOWN", "s4": "14"}


def test_a_note_that_gives_no_days_teaches_none():
    assert classes("1=? 2=? 3=?") == {}


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([0, 0, 1, 0, 0], ["14", "14", "14"]),
        ([0, 0.05, 0.55, 0.4, 0], ["2", "2", "14"]),
        ([0.45, 0, 0.55, 0, 0], ["0", "-7", "14"]),
        ([0.7, 0, 0, 0, 0.3], ["-7"]),
        ([0, 0.3, 0, 0, 0.7], []),
    ],
)
def test_a_guess_leans_to_day_0_and_has_a_range_only_if_a_day_is_known(probabilities, expected):
    (found,) = rough_attributes(np.array([probabilities], np.float32), CLASSES)
    assert list(found.values()) == expected


def test_a_model_that_knows_no_day_guesses_none():
    assert list(rough_attributes(np.ones((2, 1), np.float32), ["UNKNOWN"])) == [{}, {}]
