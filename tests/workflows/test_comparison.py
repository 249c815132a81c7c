from dataclasses import replace

import pytest

from tdg_spark.workflows.evaluation.comparison import compare_predictions, verdict_on


@pytest.mark.parametrize(
    ("champion_right", "challenger_right", "verdict"),
    [
        (0, 8, "The challenger wins."),
        (8, 0, "The challenger is worse."),
        (8, 7, "The challenger is not shown to be better or worse."),
        (8, 8, "The challenger is not shown to be better or worse."),
    ],
)
def test_the_verdict(marked, champion_right, challenger_right, verdict):
    def side(right):
        labels = ("before" if number < right else "after" for number in range(8))
        made = (marked("A [cough].", [("cough", "timex", "doctime", it)]) for it in labels)
        return [replace(each, doc_id=str(number)) for number, each in enumerate(made)]

    sides = ("old", side(champion_right)), ("new", side(challenger_right))
    outcome = compare_predictions(side(8), *sides, "macro_f1", None, None)
    assert verdict_on(outcome.scores) == verdict
