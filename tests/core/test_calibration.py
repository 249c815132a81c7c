import pytest

from tdg_spark import Edge
from tdg_spark.core.calibration import calibration
from tdg_spark.core.evaluation import evaluate


def test_the_error_is_the_mean_gap_of_the_bins():
    found = calibration([(1.0, True), (0.9, False), (0.25, True), (0.25, False)])
    assert found["error"] == pytest.approx((0.45 + 0.25) / 2)
    assert found["at_least"]["0.9"] == {"count": 2, "confidence": 0.95, "precision": 0.5}


def test_an_edge_is_right_only_with_its_label_and_doctime_is_not_counted(marked):
    edges = [("a", "timex", "doctime", "AFTER"), ("b", "event", "a", "BEFORE")]
    gold = marked("[a] then [b]", edges)
    guesses = [
        Edge("doctime", "timex", None, "Depend-on", 1.0),
        Edge(*edges[0], 0.8),
        Edge("b", "event", "a", "OVERLAP", 0.6),
    ]
    found = evaluate([gold], {"d": gold.with_graph(gold.spans, guesses)})["calibration"]
    assert list(found) == ["edges"]
    assert (found["edges"]["count"], found["edges"]["precision"]) == (2, 0.5)
    assert found["edges"]["at_least"]["0.7"]["precision"] == 1
