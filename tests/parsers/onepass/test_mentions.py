"""From a tagger's answer to mentions: phrases, and the grammar's times."""

import numpy as np
import pytest

from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.onepass.phrase_tags import PHRASE_TAGS, to_phrase_tags, with_phrases
from tdg_spark.parsers.onepass.plain_times import with_plain_times
from tdg_spark.parsers.onepass.tags import TAGS, given_mentions, to_tags
from tdg_spark.parsers.onepass.windows import NoteTokenizer
from tdg_spark.timeline.rules import Rules


@pytest.fixture(scope="module")
def tagged():
    reader = NoteTokenizer(open_folder(None).encoder())
    return lambda marked: given_mentions(read_markup("n", f"style: x\n\n{marked}"), reader)


def quoted(words, first, last):
    return words.text[words.start[first] : words.end[last]]


@pytest.mark.parametrize("lost", [0, 1])
def test_phrases_come_back_even_if_a_head_is_missed(tagged, lost):
    words, spans, mentions = tagged("[Hip pain|O problem] [led|B] to a [^CT of the hip|B test].")
    tags = np.eye(TAGS)[to_tags(mentions, len(words.tokens))]
    phrases = np.eye(PHRASE_TAGS)[to_phrase_tags(spans, words)]
    found = with_phrases(mentions[lost:], tags, phrases, words)
    assert [it[:2] for it in found] == [it[:2] for it in mentions]
    assert [(it.event_type, it.phrase and quoted(words, *it.phrase)) for it in found] == [
        ("problem", "Hip pain"),
        ("other", None),
        ("test", "CT of the hip"),
    ]


@pytest.mark.parametrize(
    ("heads", "phrased", "expected"),
    [
        ("[LLE|B] [DVT|B]", "[LLE DVT|B problem]", ["LLE DVT"]),
        ("[carbo|B]/[taxol|B]", "[carbo/taxol|B medication]", ["carbo", "taxol"]),
        ("[lap|B] R [repair|B]", "[lap|B procedure] [R repair|B procedure]", ["lap R repair"]),
        ("stage 3 [CKD|B]", "[stage 3|B problem] [CKD|B problem]", ["stage 3 CKD"]),
        ("[fever|B] [chills|B]", "[fever|B problem] [chills|B problem]", ["fever", "chills"]),
        ("[XRT|B] to femur", "[^XRT to|B procedure] femur", ["XRT"]),
        ("then [FOLFOX|B]/bev", "[then ^FOLFOX/|B medication]bev", ["FOLFOX"]),
    ],
)
def test_a_phrase_is_one_event_unless_it_is_a_list(tagged, heads, phrased, expected):
    (words, _, mentions), (_, spans, _) = tagged(heads), tagged(phrased)
    tags = np.eye(TAGS)[to_tags(mentions, len(words.tokens))]
    found = with_phrases(mentions, tags, np.eye(PHRASE_TAGS)[to_phrase_tags(spans, words)], words)
    assert [quoted(words, *it.phrase) for it in found] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Seen 05AUG2021.", [("05AUG2021", "plain-time")]),
        ("Seen {3/4/2021|DATE}.", [("3/4/2021", None)]),
        ("Seen {March 4|DATE}, {2021|DATE}.", [("March 4, 2021", "plain-time")]),
        ("{1/2/2021 3/4/2021|DATE}", [("1/2/2021", "plain-time"), ("3/4/2021", "plain-time")]),
        ("Pain is {7/10|DATE}.", []),
    ],
)
def test_plain_times_are_whole_and_figures_are_dropped(tagged, marked, expected):
    words, _, mentions = tagged(marked)
    found = with_plain_times(mentions, words, 0, len(words.tokens), Rules())
    assert [(quoted(words, *it[:2]), it.rule) for it in found] == expected
    off = Rules(disabled=["plain-time", "not-a-time"])
    assert with_plain_times(mentions, words, 0, len(words.tokens), off) == mentions
