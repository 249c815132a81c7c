import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.parsers.batching import cut_batches
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.onepass.tags import TAGS, Mention, from_tags, to_tags
from tdg_spark.parsers.onepass.windows import NoteTokenizer, cut_windows

PIECES = ["pain", "x3d", " ", " ", ". ", "\r\n", "\t", "🙂", "é", "\u200b", "\0", "qz" * 40, "/"]
texts = st.lists(st.sampled_from(PIECES), max_size=120).map("".join)


@pytest.fixture(scope="module")
def reader():
    return NoteTokenizer(open_folder(None).encoder())


@given(text=texts, limit=st.integers(32, 64), budget=st.integers(1, 200))
def test_every_character_reaches_one_window_of_one_batch(reader, text, limit, budget):
    words = reader.words(text)
    spelled = "".join(text[start:end] for start, end in zip(words.start, words.end, strict=True))
    assert spelled == "".join(text.replace("\0", " ").split())
    windows = list(cut_windows(0, words, limit))
    assert [word for w in windows for word in range(w.first, w.stop)] == [*range(len(words.tokens))]
    batches = list(cut_batches(windows, budget))
    assert sorted(window for batch in batches for window in batch) == windows
    for group in batches:
        batch = reader.collate([words], group)
        assert batch.tokens.shape[1] <= limit
        assert len(group) == 1 or batch.tokens.size <= budget
        expected = [ids[-1] for w in group for ids in words.tokens[w.first : w.stop]]
        assert batch.tokens.flatten()[batch.last].tolist() == expected


@given(st.lists(st.tuples(st.integers(0, TAGS - 1), st.booleans()), min_size=1, max_size=30))
def test_any_tags_give_ordered_mentions_of_one_kind_and_sentence(words):
    tags, opens = np.array(words).T
    sentence = opens.cumsum()
    mentions = from_tags(np.eye(TAGS, dtype=np.float32)[tags], sentence)
    covered = [word for it in mentions for word in range(it.first, it.last + 1)]
    assert covered == np.flatnonzero(tags).tolist()
    for first, last, kind, *_ in mentions:
        assert sentence[first] == sentence[last] and (tags[first] - 1) // 2 == kind
        assert (tags[first + 1 : last + 1] == 2 + 2 * kind).all()


def test_windows_end_with_sentences(reader):
    words = reader.words("The wound is clean and dry today. " * 20)
    assert {window.first % 8 for window in cut_windows(0, words, 45)} == {0}


def test_tags_give_back_their_mentions_but_stop_at_a_sentence_end():
    mentions = [Mention(0, 0, 0), Mention(1, 2, 0), Mention(4, 6, 1)]
    certain = np.eye(TAGS, dtype=np.float32)[to_tags(mentions, 8)]
    assert from_tags(certain, np.zeros(8)) == mentions
    assert from_tags(certain, np.arange(8) // 6)[2:] == [Mention(4, 5, 1), Mention(6, 6, 1)]
