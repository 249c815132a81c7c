"""From probabilities to edges."""

import numpy as np
import pytest

from tdg_spark.core.records import Span
from tdg_spark.parsers.onepass.candidates import Candidates, Slots
from tdg_spark.parsers.onepass.linking import GraphDecoder
from tdg_spark.parsers.onepass.shape import Inventory
from tdg_spark.parsers.onepass.slot_scores import SlotScores
from tdg_spark.parsers.onepass.tags import Mention


@pytest.mark.parametrize(("story", "expected"), [(True, ("t1", 0.3)), (False, ("t2", 0.35))])
def test_in_a_story_a_time_competes_with_all_its_labels(story, expected):
    chances = np.array([[[0.01, 0.01], [0.02, 0.02], [0.3, 0.28], [0.35, 0.01]]])
    slots = Slots("timex", np.array([2]), np.array([[0, 1, 3, 4]]), None, chances > 0)
    mentions = [Mention(0, 0, 0), Mention(1, 1, 1), Mention(2, 2, 1)]
    scores = SlotScores(mentions, Candidates(None, [slots]), [np.log(chances)], {}, None)
    inventory = Inventory({}, ["CONTAINS", "BEGINS-ON-INV"], {}, story=story)
    kinds = {"doctime": "DOCTIME", "e1": "EVENT", "t1": "TIMEX3", "t2": "TIMEX3"}
    _, edge = GraphDecoder([scores], inventory).edges([Span(*it) for it in kinds.items()])
    assert (edge.parent_id, edge.confidence) == expected
    assert edge.label == "CONTAINS"
