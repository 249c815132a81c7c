import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.ids import normalise_id


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("\ufeff 42.0\u00a0\0", "42"),
        ("007", "007"),
        ("7.0\u2028", "7\u2028"),
        ("4.20", "4.20"),
        ("p1.0", "p1.0"),
        ("a b", "a b"),
    ],
)
def test_spellings(written, spelled):
    assert normalise_id(written) == spelled


@given(st.text(" \n\0\u00a0\ufeff7.0p", max_size=8))
def test_an_id_copied_from_the_lake_finds_itself(written):
    stored = normalise_id(written)
    assert normalise_id(stored) == stored
