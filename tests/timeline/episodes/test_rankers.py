"""What the learnt rankers add to the rules, and what they may never do."""

import dataclasses

import numpy as np
import pytest

from tdg_spark.timeline.episodes import day_choice, joining
from tdg_spark.timeline.episodes.merging import merge_mentions
from tdg_spark.timeline.episodes.ranker import Ranker
from tdg_spark.timeline.episodes.record import WrittenTime
from tests.timeline.episodes.one_line import ANCESTORS, day, episodes, mention, told


def linear(**weights):
    """A ranker whose score is the sum of some features' positive weights."""
    rows = {name.replace("_", " "): row for row, name in enumerate(weights)}
    return Ranker(rows, np.float32([[*weights.values(), 0]]).T, np.float32([1]))


def test_chances_are_the_softmax_of_options_that_share_parts():
    shared = {"a": 2, "unknown": 9}
    chances = linear(a=0.5, b=1).chances([[shared], [shared, {"b": 1}], [{"unknown": 1}]])
    assert chances == pytest.approx(np.exp([1, 2, 0]) / np.exp([1, 2, 0]).sum(), abs=1e-5)


@pytest.fixture
def eager(monkeypatch):
    """A ranker that joins whatever it is offered."""
    monkeypatch.setattr(joining, "read_ranker", lambda _: linear(bias=20))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[left TKA] | on=23-01-08", "[right TKA] | on=23-01-08"),
        ("[hip pain] | now", "[knee pain] | now"),
        ("[hypogastric pain] | now", "[hypergastric pain] | now"),
        ("[HER2+ cancer] | now", "[HER2- cancer] | now"),
        ("[NSCLC] | now", "[SCLC] | now"),
        ("[Xeloda] | now", "[5-FU] | now"),
        ("[diabetes] | now", "[diabetic neuropathy] | now"),
        ("[colectomy] | on=23-01-08", "[high anterior resection] | on=23-01-08"),
        ("[pneumonia] | now", "[pneumonia] | plan=23-03-01"),
    ],
)
def test_no_ranker_joins_two_things(eager, one, other):
    assert len(episodes(f"23-01-10 Has {one}", f"23-02-10 Had {other}")) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("23-03-01 [Colectomy] | on=23-03-01", "23-04-01 [Colectomy] today | on=23-04-01"),
        ("23-01-10 [Pneumonia] | on=23-01-08 now", "23-03-10 Has [pneumonia] | on=23-03-08 now"),
        ("23-01-10 [Pneumonia] | on=23-01-08 now", "23-09-10 Now has [pneumonia] | now"),
        (
            "23-02-01 Stopped [Xeloda] | on=23-01-01 stop=23-02-01",
            "23-06-10 She restarted [Xeloda] | on=23-06-01 now",
        ),
    ],
)
def test_no_ranker_joins_what_two_notes_each_see_afresh(eager, one, other):
    assert len(episodes(one, other)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[Pneumonia] in May 2012. | on=12-05-01", "[Pneumonia] in May 2019. | on=19-05-01"),
        ("[Pneumonia] cleared. | stop=19-03-20", "[Pneumonia] in May 2019. | on=19-05-01"),
        ("[Colectomy] on 3/4/18. | on=18-03-04", "On 3/4/19, a [colectomy]. | on=19-03-04"),
        ("[Xeloda] stopped 3/4/18. | stop=18-03-04", "[Xeloda] ended 8/9/19 | stop=19-08-09"),
    ],
)
def test_no_ranker_joins_what_is_plainly_dated_apart(eager, one, other):
    assert len(episodes(f"20-01-10 {one}", f"21-01-10 {other}")) == 2


def test_no_ranker_joins_the_repeats_that_one_note_tells_of(eager):
    days = "23-01-02", "23-01-23"
    assert len(episodes(*(f"23-02-10 After {it}, a [fall] | about={it}" for it in days))) == 2


def test_a_summary_that_lends_an_operation_the_date_of_another_joins_it_and_shows_the_conflict():
    assert told(
        "23-03-14 Operation: [right hemicolectomy] | on=23-03-14",
        "23-03-21 s/p [R colectomy] | on=23-03-14",
        "25-04-09 PMH: cataract (removed 8/2/24), gout, s/p [colectomy], asthma | on=24-08-02",
    ) == ["right hemicolectomy 23-03-14..23-03-14!"]


@pytest.mark.parametrize(
    ("stop", "later"),
    [
        ("[Metformin] was stopped", "23-04-20 [Metformin] was resumed | on=23-04-12 now"),
        ("[Metformin] was held", "23-07-10 Meds: [metformin] | now"),
    ],
)
def test_no_ranker_ends_a_drug_before_it_is_seen_to_go_on(monkeypatch, stop, later):
    monkeypatch.setattr(day_choice, "read_ranker", lambda _: linear(its_end=20))
    first = "23-01-10 Started [metformin] | on=23-01-10 now"
    assert told(first, f"23-04-10 {stop} | stop=23-04-03", later) == ["metformin 23-01-10.."]


def test_a_drug_that_no_note_ends_takes_no_end_from_a_time_beside_it(monkeypatch):
    monkeypatch.setattr(day_choice, "read_ranker", lambda _: linear(later_in_its=20))
    lines = ["24-06-01 [Metformin] was started in 2018, and a statin on 5/4/24. | on=18-07-01"]
    (row,) = with_a_time(lines, "5/4/24", "24-05-04")
    assert not (row.ended or row.likely_end)


def test_a_list_years_after_a_stop_disagrees_if_it_is_joined(eager):
    assert told(
        "23-01-10 Started [metformin] | on=23-01-08 now",
        "23-02-01 Stopped [metformin] | stop=23-02-01",
        "25-01-10 Meds: [metformin] | now",
    ) == ["metformin 23-01-08..23-02-01!"]


def with_a_time(lines, words, written):
    """The last line's words are a time, which the note's own model gave to no event."""
    mentions = [*map(mention, lines)]
    last = mentions[-1]
    time = WrittenTime(last.sentence.index(words), words, day(written), day(written))
    return merge_mentions("p", mentions, ANCESTORS, {last.note_id: [time]})


def test_a_last_dose_that_the_note_left_unlinked_ends_the_course():
    lines = [
        "23-01-10 Started [Xeloda] | on=23-01-08 now",
        "23-09-01 Completed [Xeloda], last dose 6/20/23. | stop",
    ]
    (row,) = with_a_time(lines, "6/20/23", "23-06-20")
    assert (row.likely_end, row.end_latest, row.ended) == (day("23-06-20"), day("23-09-01"), True)


def test_bounds_widen_to_hold_a_day_that_overrules_them(monkeypatch):
    monkeypatch.setattr(day_choice, "read_ranker", lambda _: linear(later_in_its=20))
    lines = ["23-03-14 [Colectomy] | on=23-03-14", "23-04-09 Had [colectomy] on 3/10."]
    (row,) = with_a_time(lines, "3/10", "23-03-10")
    assert (row.earliest, row.likely_date, row.latest) == tuple(
        map(day, ("23-03-10", "23-03-10", "23-03-14"))
    )
    assert [it.disagrees for it in row.mentions] == [True, False]


def test_undated_notes_and_untyped_models_have_the_rules_alone(eager):
    lines = "23-03-14 [Colectomy] | on=23-03-14", "25-04-09 Had [colectomy] | on=22-03-14"
    assert len(episodes(*lines)) == 1
    for lacking in ({"note_date": None}, {"event_type": None}):
        mentions = (dataclasses.replace(mention(it), **lacking) for it in lines)
        assert len(merge_mentions("p", mentions)) == 2
