import pytest

from tdg_spark.text.people import about_the_patient
from tdg_spark.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He had gout. His aunt is well. She had a stroke.", {0}),
        ("She has a roommate with measles.", set()),
        ("FMH:\nHe had a stroke.", set()),
        ("Driver was ejected. The patient was not.", {1}),
    ],
)
def test_a_pronoun_is_the_patient_until_someone_else_is_mentioned(text, expected):
    assert about_the_patient(text, split_sentences(text)) == expected
