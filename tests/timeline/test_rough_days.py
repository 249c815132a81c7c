"""A model's own guesses at days. In the markup, `d5` stands for a sure guess of day 5."""

from dataclasses import replace

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse
from tdg_spark.timeline.rules import Rules

ADMITTED = "[Admitted|B encounter s2 d0 in:a] {3/2/24|DATE #a}."
DATED = "date: 2024-05-15\n"


def rows(marked, header="", spread=2, **rules):
    note = read_markup("n", f"{header}days: 1=? 2=0 3=? 4=? 5=?\n\n{marked}")

    def guessed(span):
        if (day := span.attributes.get("day")) is None:
            return span
        ends = {"rough_first": str(int(day) - spread), "rough_last": str(int(day) + spread)}
        return replace(span, attributes={**span.attributes, "rough_day": day, **ends})

    spans, sentences = list(map(guessed, note.spans)), split_sentences(note.text)
    return build_parse(note.note, sentences, spans, note.edges, rules=Rules(**rules)).timeline


def test_an_undated_step_takes_its_guess_and_stated_times_count_on_from_it():
    marked = (
        "[Pain|B s1 d-7]. [Admitted|B encounter s2]. [Repair|B s3 d4]. "
        "{Two days later|DATE #t @?}, [fever|B s4 d30 in:t]."
    )
    assert [it.day for it in rows(marked)] == [-7, 0, 4, 6]
    assert [it.day for it in rows(marked, disabled=("rough-day",))] == [None, 0, 0, 2]


def test_a_guess_stays_between_the_days_around_it():
    marked = (
        "[Admitted|B encounter s2]. [a|B s3 d30]. [b|B s4 in:t] on {day 6|DATE #t @?}. [c|B s5 d1]."
    )
    assert [it.day for it in rows(marked)] == [0, 5, 5, 5]


@pytest.mark.parametrize(("spread", "latest"), [(2, "2024-03-11"), (8, "2024-05-15")])
def test_only_a_narrow_guess_is_a_bound(spread, latest):
    found = rows(f"{ADMITTED} Then [repair|B s3 d4].", DATED, spread)[-1]
    assert (str(found.likely_date), str(found.latest)) == ("2024-03-06", latest)


def test_a_guess_gives_way_to_a_date():
    found = rows(f"{ADMITTED} [Repair|B s3 d4 in:b] on {{4/2/24|DATE #b}}.", DATED)[-1]
    assert str(found.earliest) == str(found.likely_date) == str(found.latest) == "2024-04-02"


def test_a_plan_gets_no_bound_from_a_guess():
    assert rows("[Seen|O encounter s2]. [Repair|A s3 d4].", DATED)[-1].latest is None


@seed(0)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(-4000, 4000)), max_size=8), st.booleans())
def test_any_guesses_give_days_in_the_order_of_steps_and_inside_the_bounds(events, dated):
    marked = " ".join(f"[x|B s{step} d{day}]." for step, day in events)
    found = sorted(rows(f"{ADMITTED} {marked}", DATED * dated), key=lambda it: it.step)
    assert [it.day for it in found] == sorted(it.day for it in found)
    for it in found:
        known = [day for day in (it.earliest, it.likely_date, it.latest) if day]
        assert known == sorted(known)
