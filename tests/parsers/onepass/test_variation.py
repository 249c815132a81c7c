import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.formats.corpora.markup import read_folder, read_markup
from tdg_spark.parsers.folder import STARTER
from tdg_spark.parsers.onepass.variation import Variation


@pytest.fixture(scope="module")
def notes():
    return read_folder(STARTER / "notes/dev")


@given(st.integers(0, 10**6))
@settings(max_examples=25)
def test_a_reworded_note_keeps_its_marks_on_whole_words(notes, seed):
    draw = random.Random(seed)
    note = draw.choice(notes)
    varied = Variation(notes[:9], 0.5).vary(note, draw)
    assert varied.edges == note.edges
    for old, new in zip(note.spans[1:], varied.spans[1:], strict=True):
        (start, end), (first, last) = new.bounds, new.phrase_bounds
        assert varied.text[start:end].lower() == new.text.lower()
        assert first <= start < end <= last
        assert varied.text[first:last] == varied.text[first:last].strip()
        assert new.attributes.get("event_type") == old.attributes.get("event_type")


def test_a_denied_list_is_affirmed_whole_or_not_at_all():
    note = read_markup("n", "style: x\n\nNo [fever|O problem neg] or [rash|O problem neg].")
    seen = {}
    for seed in range(80):
        varied = Variation([note], 0.5).vary(note, random.Random(seed))
        cue = varied.text[: varied.spans[1].start_char].strip().lower()
        seen.setdefault(cue, set()).update(it.attributes["polarity"] for it in varied.spans[1:])
    assert (seen["no"], seen["cc:"]) == ({"NEG"}, {"POS"})
    assert all(len(values) == 1 for values in seen.values())


def test_sentences_can_become_lines_with_no_full_stop():
    note = read_markup("n", "style: x\n\nSlept [well|O]. Has [eaten|O]. Walks b.i.d. She [sat|O].")
    varied = (Variation([note], 0.5).vary(note, random.Random(seed)) for seed in range(20))
    jotted = next(it for it in varied if "\n" in it.text)
    said = [jotted.text[it.start_char : it.end_char].lower() for it in jotted.sentences]
    assert said == ["slept well", "has eaten", "walks b.i.d.", "she sat."]
