import dataclasses
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.timeline.episodes.date_windows import Dates
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.merging import merge_mentions
from tdg_spark.timeline.episodes.record import WrittenTime

day = datetime.date.fromisoformat
TYPES = [None, "test", "problem", "medication", "procedure", "other"]


def mention(noted, sentence, first=None, last=None, ongoing=False, **others):
    """The [bracketed] event began within the days given, or else before its note."""
    start, end = sentence.index("["), sentence.index("]") - 1
    text = sentence.replace("[", "").replace("]", "")
    began = first and day(first), day(last or first or noted)
    ended = (day(noted), None) if ongoing else began
    head = f"note of {noted}", day(noted), f"e{start}", start, end
    return Mention(*head, text[start:end], text, *began, *ended, **others)


def merged(*mentions):
    return [
        (str(each.earliest), str(each.latest), len(each.mentions), each.conflicting)
        for each in merge_mentions("p", mentions)
    ]


def test_agreeing_mentions_merge_and_narrow():
    mentions = [
        mention("2020-01-01", "A [stroke] in 2015.", "2015-01-01", "2015-12-31", confidence=0.7),
        mention("2020-02-01", "[Stroke] in March 2015.", "2015-03-01", "2015-03-31"),
        mention("2020-03-01", "History of [strokes].", confidence=0.9, polarity="POS"),
    ]
    assert merged(*mentions) == [("2015-03-01", "2015-03-31", 3, False)]
    (event,) = merge_mentions("p", mentions)
    assert (event.event, event.confidence) == ("stroke", 0.9)
    assert (event.first_noted, event.last_noted) == (day("2020-01-01"), day("2020-03-01"))
    assert [each.earliest for each in event.mentions] == [each.earliest for each in mentions]
    assert event.event_id == merge_mentions("p", mentions[:1])[0].event_id
    assert event.event_id != merge_mentions("q", mentions)[0].event_id


@pytest.mark.parametrize(
    ("word", "event_type", "rows"),
    [("showed", None, 2), ("vomited", "problem", 1), ("pain", None, 1), ("pain", "other", 2)],
)
def test_a_type_says_what_is_a_bare_verb_in_place_of_the_word_list(word, event_type, rows):
    mentions = (
        mention("2020-01-01", f"{it} [{word}].", event_type=event_type) for it in ("I", "We")
    )
    assert len(merged(*mentions)) == rows


def test_the_commonest_type_and_the_most_exact_guess_are_kept():
    def stroke(month, *bounds, kind, likely=None):
        noted, guess = f"2020-0{month}-01", likely and day(likely)
        return mention(noted, f"{month} [stroke]", *bounds, event_type=kind, likely_date=guess)

    year = stroke(1, "2015-01-01", "2015-12-31", kind="test", likely="2015-07-01")
    month = stroke(2, "2015-03-01", "2015-03-31", kind="problem", likely="2015-03-15")
    (event,) = merge_mentions("p", [year, month, stroke(3, kind="problem"), stroke(4, kind=None)])
    assert (event.event_type, event.likely_date) == ("problem", day("2015-03-15"))
    (event,) = merge_mentions("p", [year, dataclasses.replace(month, likely_date=None)])
    assert (event.event_type, event.likely_date) == ("test", day("2015-03-31"))


def test_other_phrases_and_assertions_stay_apart():
    mentions = [
        mention("2020-01-01", "Had [left knee pain]."),
        mention("2020-01-02", "Had [right knee pain]."),
        mention("2020-01-03", "No [left knee pain].", factual=False, polarity="NEG"),
        mention("2020-01-04", "Aunt: [left knee pain].", factual=False, experiencer="OTHER"),
    ]
    assert len(merged(*mentions)) == 4


@pytest.mark.parametrize(
    ("one", "other", "events"),
    [
        ("HER2+ cancer", "HER2- cancer", 2),
        ("HER2- cancer", "HER2-negative cancer", 1),
        ("abscess", "abscesses", 1),
        ("rash", "rashes", 1),
        ("headache", "headaches", 1),
        ("partial left nephrectomy", "radical left nephrectomy", 2),
        *((word, word, 2) for word in ("It", "this", "these", "looks", "getting", "improving")),
        *((word, word, 1) for word in ("ALL", "bleeding")),
    ],
)
def test_which_names_merge(one, other, events):
    mentions = mention("2020-01-01", f"First [{one}]."), mention("2020-02-01", f"Then [{other}].")
    assert len(merged(*mentions)) == events


def current(noted, sentence):
    return mention(noted, sentence, ongoing=True, doc_time_rel="OVERLAP")


def test_a_program_lasts_and_a_mammogram_does_not():
    for name, events in [("exercise program", 1), ("mammogram", 2)]:
        assert len(merged(*(current(f"2020-0{n}-01", f"[{name}].") for n in (1, 2)))) == events


def test_a_current_mention_bridges_a_year_only_for_what_is_said_to_last():
    def counts(word, *noted):
        line = f"[Pneumonia] {word} Dec 2019."
        onset = mention("2020-01-02", line, "2019-12-01", "2019-12-31", ongoing=True)
        later = (current(each, "Admitted with [pneumonia].") for each in noted)
        return [(row[0], row[2]) for row in merged(onset, *later)]

    assert counts("in", "2020-01-20", "2023-05-01") == [("2019-12-01", 2), ("None", 1)]
    assert counts("since", "2020-01-20", "2023-05-01") == [("2019-12-01", 3)]
    assert counts("in", "2020-11-01", "2021-10-01", "2022-09-01") == [("2019-12-01", 4)]


def test_a_vague_mention_joins_the_nearest_repeat_and_chains_nothing():
    assert merged(
        mention("2020-03-02", "[CT scan] on March 1.", "2020-03-01"),
        mention("2020-06-02", "[CT scan] on June 1.", "2020-06-01"),
        mention("2020-07-01", "She has had a [CT scan]."),
    ) == [("2020-03-01", "2020-03-01", 1, False), ("2020-06-01", "2020-06-01", 2, False)]


def test_a_copy_keeps_the_first_notes_date_and_shows_the_conflict():
    copies = [
        mention(f"2020-03-0{n + 1}", f"{n}. She had a [fall] yesterday.", f"2020-03-0{n}")
        for n in (1, 2, 5)
    ]
    years_later = mention("2023-01-02", "She had a [fall] yesterday.", "2023-01-01")
    assert merged(*copies, years_later) == [
        ("2020-03-01", "2020-03-01", 3, True),
        ("2023-01-01", "2023-01-01", 1, False),
    ]
    assert [each.copied for each in merge_mentions("p", copies)[0].mentions] == [False, True, True]


def test_a_copy_does_not_narrow_the_start_but_shows_that_the_event_goes_on():
    line = "[Cough] for about two weeks."
    first = mention("2020-03-15", line, "2020-02-27", "2020-03-04", ongoing=True)
    second = mention("2020-03-17", line, "2020-02-29", "2020-03-06", ongoing=True)
    (event,) = merge_mentions("p", [first, second])
    assert (event.earliest, event.latest) == (first.earliest, first.latest)
    assert (event.end_earliest, event.conflicting) == (day("2020-03-17"), False)


def test_a_template_about_each_visit_is_an_event_a_visit():
    for make in (
        lambda at: mention(f"{at}-10", "[Infusion] given today, as every month.", f"{at}-10"),
        lambda at: mention(f"{at}-10", "[Fever] overnight, since supper.", f"{at}-09"),
        lambda at: mention(f"{at}-10", "[Follow-up] in 2 weeks.", f"{at}-24", factual=False),
        lambda at: mention(f"{at}-10", "[Eye exam]: normal.", ongoing=True, doc_time_rel="OVERLAP"),
    ):
        assert [row[2:] for row in merged(make("2020-01"), make("2020-02"))] == [(1, False)] * 2


def test_what_happens_once_shows_both_dates():
    assert merged(
        mention("2020-01-01", "[Appendectomy] in 2015.", "2015-01-01", "2015-12-31"),
        mention("2020-02-01", "[Open appendectomy] in 2016.", "2016-01-01", "2016-12-31"),
        mention("2020-03-01", "Status post [appendectomy].", ongoing=True),
    ) == [("2015-01-01", "2016-12-31", 3, True)]


def test_two_onsets_of_what_still_goes_on_conflict():
    assert merged(
        mention("2020-01-01", "[Diabetes] since 2010.", "2010-01-01", "2010-12-31", ongoing=True),
        mention("2021-01-01", "[Diabetes] since 2012.", "2012-01-01", "2012-12-31", ongoing=True),
    ) == [("2010-01-01", "2012-12-31", 2, True)]


def test_a_bare_verb_merges_only_with_copies_of_its_sentence():
    lines = ["CT [showed] a mass.", "MRI [showed] a cyst.", "CT [showed] a mass."]
    mentions = [mention(f"2020-01-0{n}", line) for n, line in enumerate(lines, 1)]
    assert [row[2] for row in merged(*mentions)] == [2, 1]


def test_the_work_is_linear(monkeypatch):
    compared, agrees = [], Dates.agrees_with
    monkeypatch.setattr(Dates, "agrees_with", lambda *two: compared.append(1) or agrees(*two))
    days = [str(day("2000-01-01") + datetime.timedelta(n)) for n in range(1000)]
    assert len(merged(*(mention(each, "[Dialysis] today.", each) for each in days))) == 1000
    assert len(compared) < 40 * 1000


@st.composite
def mentions(draw):
    days = st.dates(day("2020-01-01"), day("2020-01-12"))
    noted = draw(st.lists(st.none() | days, min_size=4, max_size=4))
    found = []
    for index in range(draw(st.integers(0, 12))):
        note = draw(st.integers(0, 3))
        a, b, c, d = sorted(draw(st.lists(days, min_size=4, max_size=4)))
        dated = [(a, b, c, d), (a, a, a, a), (a, d, a, d), (a, b, c, None)]
        vague = [(None, b, c, None), (None, b, None, b), (a, None, a, None), (None,) * 4]
        bounds = draw(st.sampled_from(dated + vague))
        phrase = draw(
            st.sampled_from(
                [
                    "scan",
                    "Scans",
                    "appendectomy",
                    "showed",
                    "pain",
                    "left pain",
                    "dose",
                    "surgery",
                    "asthma",
                ]
            )
        )
        sentence = phrase + draw(st.sampled_from([" yesterday", " today", ""]))
        head = f"n{note}", noted[note], f"e{index}", index, index + 1, phrase, sentence
        relation = draw(st.sampled_from(["OVERLAP", "BEFORE"]))
        guesses = {name: draw(st.none() | days) for name in ("likely_date", "likely_end")}
        said = {"doc_time_rel": relation, "event_type": draw(st.sampled_from(TYPES))}
        said |= {name: draw(st.none() | st.booleans()) for name in ("start_stated", "ended")}
        found.append(Mention(*head, *bounds, draw(st.booleans()), **said, **guesses))
    return found


@st.composite
def written_time(draw):
    first, last = sorted(draw(st.tuples(*[st.dates(day("2019-12-20"), day("2020-01-20"))] * 2)))
    return WrittenTime(draw(st.integers(0, 20)), "today", first, last)


@settings(max_examples=400)
@given(mentions(), st.lists(written_time(), max_size=4), st.randoms(use_true_random=False))
def test_order_does_not_matter_and_every_mention_is_in_one_row(given, times, random):
    events = merge_mentions("p", given, times={"n0": times, "n1": times[:1]})
    again = {"n1": times[:1], "n0": times[::-1]}
    assert merge_mentions("p", random.sample(given, len(given)), times=again) == events
    assert len({event.event_id for event in events}) == len(events)
    by_id = {each.span_id: dataclasses.asdict(each) for each in given}
    for event in events:
        for evidence in map(dataclasses.asdict, event.mentions):
            source = by_id.pop(evidence["span_id"])
            assert source["factual"] == event.factual
            assert all(source.get(name, it) == it for name, it in evidence.items())
        for first in filter(None, [event.earliest]):
            assert first <= (event.latest or first) and first <= (event.end_latest or first)
        for days in (
            (event.earliest, event.likely_date, event.latest),
            (event.end_earliest, event.likely_end, event.end_latest),
            (event.likely_date, event.likely_end),
        ):
            assert (known := list(filter(None, days))) == sorted(known)
        assert event.end_latest or not event.likely_end
        assert event.conflicting == any(it.disagrees for it in event.mentions)
    assert not by_id
