"""Which wordings are one thing. A wrong merge is worse than a miss."""

import pytest

from tests.timeline.episodes.one_line import episodes, told


@pytest.mark.parametrize(
    ("phrases", "rows"),
    [
        (["lung cancer", "NSCLC", "lung adenocarcinoma"], 1),
        (["lung cancer", "SCLC"], 1),
        (["NSCLC", "SCLC"], 2),
        (["cancer", "ampullary cancer", "secondary unknown cancer"], 3),
        (["left hip fracture", "left wrist fracture"], 2),
        (["left leg DVT", "left popliteal DVT"], 1),
        (["valsartan", "sacubitril-valsartan"], 2),
        (["metformin", "oxygen therapy"], 2),
        (["high anterior resection", "HAR"], 1),
        (["colectomy", "HAR"], 2),
        (["capecitabine", "Xeloda", "cape", "delayed Xeloda shots"], 1),
        (["metformin", "cape"], 2),
        (["PE", "embolism"], 1),
        (["hydrocortisone", "cortisol"], 2),
    ],
)
def test_how_many_things_a_note_names(phrases, rows):
    assert len(episodes(*(f"23-01-01 Has [{it}] | now" for it in phrases))) == rows


@pytest.mark.parametrize(
    "lines",
    [
        ["10-01-10 Had [surgery] | about=10-01-10", "23-01-10 [Colectomy] | about=23-01-10"],
        ["10-01-10 A [colon mass] | about=10-01-10", "23-01-10 [Colon cancer] | about=23-01-10"],
        ["10-01-10 Has [colon cancer] | now", "23-01-10 [Adenocarcinoma] | on=23-01-10 now"],
        ["23-01-10 [Adenocarcinoma] | on=10-01-10", "23-01-10 [Colon cancer] | on=23-01-10"],
    ],
)
def test_a_vaguer_word_from_years_apart_is_another_thing(lines):
    _, later = told(*lines)
    assert " 23-01-10.." in later


def test_an_unknown_operation_on_the_day_of_a_known_one_is_it_unless_a_note_names_both():
    colectomy = "23-01-10 [Colectomy] | on=23-01-08"
    assert len(episodes(colectomy, "24-01-10 Had [bowel removal] | on=23-01-08")) == 1
    assert len(episodes(colectomy, "24-01-10 Had [bowel removal] | on=23-06-08")) == 2
    assert len(episodes(colectomy, "23-01-10 And [bowel removal] | on=23-01-08")) == 2


@pytest.mark.parametrize(("recalled", "rows"), [("23-01-28", 1), ("23-06-08", 2)])
def test_a_later_summary_may_be_a_few_weeks_out(recalled, rows):
    colectomy = "23-01-10 [Colectomy] | on=23-01-08"
    assert len(episodes(colectomy, f"24-01-10 Had [surgery] | on={recalled}")) == rows
    assert len(episodes(colectomy, f"24-01-10 Had a second [surgery] | on={recalled}")) == 2
