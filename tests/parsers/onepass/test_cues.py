import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.formats.corpora.tdg import read_tdg
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.onepass.candidates import find_candidates, table_sizes
from tdg_spark.parsers.onepass.cues import COLUMNS, Cues
from tdg_spark.parsers.onepass.shape import Inventory, Shape
from tdg_spark.parsers.onepass.tags import Mention, given_mentions
from tdg_spark.parsers.onepass.windows import NoteTokenizer


@pytest.fixture(scope="module")
def reader():
    return NoteTokenizer(open_folder(None).encoder())


@pytest.fixture
def cues(reader, marked):
    document = marked(
        'He [fell] on {Monday}, and [bled] after [falling].\nShe [said] "it [hurts]".\n\nHe [left].'
    )
    words, _, mentions = given_mentions(document, reader)
    return lambda *chosen: Cues(words, mentions, chosen)


def test_cues_of_mentions(cues):
    before, after, times, sentence, *_ = np.array(cues("position").of_mentions()).tolist()
    assert (before, after) == ([0, 1, 1, 2, 0, 1, 0], [2, 2, 1, 0, 1, 0, 0])
    assert (times, sentence) == ([1, 0, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1, 2])
    assert np.array(cues("paragraphs", "quotations").of_mentions()).tolist() == [
        [1, 1, 1, 1, 0, 0, 1],
        [0, 1, 1, 2, 3, 4, 0],
        [0, 0, 0, 0, 0, 1, 0],
    ]


def test_cues_of_pairs(cues):
    bled, others = np.array([[2]]), np.array([[0, 3, 6]])
    paragraphs, _, commas, conjunctions, _, afters, *_ = (
        column[0].tolist() for column in cues("paragraphs", "connectives").of_pairs(bled, others)
    )
    assert (paragraphs, commas) == ([0, 0, 1], [1, 0, -1])
    assert (conjunctions, afters) == ([1, 0, -1], [0, 1, -1])


def test_cues_of_punctuation_and_repeats(reader, marked):
    document = marked("[Ileus] ([tube] {3/2}); [pain].\n[Fever].\n[Ileus] is better.")
    words, _, mentions = given_mentions(document, reader)
    cues = Cues(words, mentions, ["punctuation", "repeats"])
    in_line, from_first, from_previous = np.clip(cues.of_mentions(), -9, 9).tolist()
    assert in_line == [0, 1, 2, 2, 0, 0]
    assert (from_first, from_previous) == ([-5, 9, 9, 9, 9, 5], [9, 9, 9, 9, 9, 5])
    to_the_date = np.clip(cues.of_pairs(np.array([[1], [3], [5]]), np.full((3, 1), 2)), -9, 9)
    assert to_the_date[..., 0].T.tolist() == [
        [0, 0, 0, 0, 9, 9],
        [0, 1, 0, 1, 9, 9],
        [-2, -1, -1, -1, 2, 2],
    ]


def test_an_articles_paragraphs_come_from_its_header(reader):
    article = (
        'filename:<doc id="1"><paragraph:1_3>:SNT_LIST\nMay 1 , 2010\nA .\nB .\nC .\n'
        "EDGE_LIST\n0_0_3\tTimex\t-1_-1_-1\tDepend-on\n"
    )
    (loaded,) = read_tdg("train", article)
    words, _, _ = given_mentions(loaded.document.without_gold(), reader)
    assert words.opens_paragraph.tolist() == [False, True, False, True]


@given(
    pieces=st.lists(st.sampled_from(["pain ", "and ", '"', "`` ", "'' ", ". ", "\r\n\r\n", ", "])),
    chosen=st.lists(st.sampled_from(list(COLUMNS)), unique=True),
    data=st.data(),
)
def test_every_cue_has_a_row_in_its_table(reader, pieces, chosen, data):
    words = reader.words("Fever " + "".join(pieces))
    places = data.draw(st.sets(st.integers(0, len(words.tokens) - 1), min_size=1))
    mentions = [Mention(at, at, data.draw(st.integers(0, 1))) for at in sorted(places)]
    shape = Shape(encoder="", cues=chosen)
    inventory = Inventory(attributes={}, labels=["BEFORE"], allowed={})
    choices = find_candidates(words, mentions, shape, inventory)
    tables = [choices.cues, *(slots.features for slots in choices.slots)]
    of_mention, of_pair = table_sizes(shape)
    for table, size in zip(tables, [of_mention, *[of_pair] * len(choices.slots)], strict=True):
        assert (table // 24 == np.arange(size // 24)).all()


@given(st.lists(st.sampled_from(["pain", "rash", "cough"]), min_size=1, max_size=60))
def test_an_event_is_ordered_against_the_first_and_latest_use_of_its_word(reader, names):
    words = reader.words(" ".join(["pain", *["fever"] * 140, *names]))
    mentions = [Mention(at, at, 0) for at in range(len(words.tokens))]
    inventory = Inventory(attributes={}, labels=["BEFORE"], allowed={}, story=True)
    pairs = find_candidates(words, mentions, Shape(encoder=""), inventory).story.events
    same = [at + 2 for at in range(len(mentions) - 1) if words.word(at) == names[-1]]
    assert pairs.parents[-1, -2:][pairs.exists[-1, -2:]].tolist() == same[:1] + same[-1:]
