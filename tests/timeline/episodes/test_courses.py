"""Where one course of a drug, or one bout of an illness, ends and the next begins."""

import pytest

from tests.timeline.episodes.one_line import day, episodes, told

METFORMIN = "23-01-10 Started [metformin] | on=23-01-08 now"
HELD = "23-02-01 [Metformin] was held | stop=23-02-01"
PNEUMONIA = "23-01-10 [Pneumonia] | on=23-01-08 now"


def test_a_list_months_after_a_hold_shows_that_the_drug_went_on():
    (row,) = episodes(METFORMIN, HELD, "23-09-10 Meds: [metformin] | now")
    assert (row.end_earliest, row.end_latest) == (day("23-09-10"), None)
    assert not (row.ended or row.conflicting)


def test_a_hold_is_the_end_if_nothing_follows_or_a_dated_start_comes_months_later():
    course = "metformin 23-01-08..23-02-01"
    assert told(METFORMIN, HELD) == [course]
    resumed = "23-09-10 Resumed [metformin] today | on=23-09-10 now"
    assert told(METFORMIN, HELD, resumed) == [course, "metformin 23-09-10.."]


@pytest.mark.parametrize(
    ("line", "last_day"),
    [
        ("23-02-01 [Metformin] helped | stop", None),
        ("23-02-01 [Metformin] was discontinued | stop", day("23-02-01")),
        ("23-02-01 He had [metformin] up to 1/25 | stop=23-01-25", day("23-01-25")),
    ],
)
def test_a_drug_ends_only_with_a_word_of_stopping_or_a_last_day(line, last_day):
    (row,) = episodes(METFORMIN, line)
    assert (row.end_latest, row.ended) == (last_day, last_day is not None)


def test_a_second_bout_is_a_second_row():
    assert told(PNEUMONIA, "23-03-10 Still has [pneumonia] | now") == ["Pneumonia 23-01-08.."]
    assert told(PNEUMONIA, "23-03-10 A second bout of [pneumonia] | now") == [
        "Pneumonia 23-01-08..",
        "pneumonia <23-03-10..",
    ]


def test_a_second_bout_soon_after_does_not_undo_the_end_of_the_first():
    cleared = "23-01-20 The [pneumonia] cleared | stop=23-01-20"
    assert told(PNEUMONIA, cleared, "23-02-12 A second bout of [pneumonia] | on=23-02-10 now") == [
        "Pneumonia 23-01-08..23-01-20",
        "pneumonia 23-02-10..",
    ]


@pytest.mark.parametrize(("drug", "rows"), [("metformin", 1), ("amoxicillin", 2)])
@pytest.mark.parametrize("later", ["Meds: [{}] | now", "Stopped [{}] | stop=20-01-05"])
def test_only_a_long_term_drug_runs_through_years_of_silence(drug, later, rows):
    assert len(episodes(f"15-01-10 Meds: [{drug}] | now", f"20-01-10 {later.format(drug)}")) == rows


@pytest.mark.parametrize(
    "later", ["26-01-10 Has [pneumonia] | now", "26-01-10 [Pneumonia] cleared | stop=26-01-05"]
)
def test_a_bout_since_sunday_does_not_run_for_years(later):
    assert len(episodes("23-01-10 [Pneumonia] since Sunday | on=23-01-08 now", later)) == 2


def test_a_day_that_is_called_the_start_beats_one_that_a_later_summary_gives():
    summary = "24-01-10 He went on to [metformin] | on=22-11-20 now"
    assert told(METFORMIN, summary) == ["metformin 23-01-08..!"]


@pytest.mark.parametrize(("until", "last_day"), [("23-02-20", day("23-02-20")), ("26-03-01", None)])
def test_an_end_that_is_years_ahead_is_only_a_plan(until, last_day):
    (row,) = episodes(METFORMIN, f"23-02-01 [Metformin] until then | stop={until}")
    assert (row.end_latest, row.ended) == (last_day, last_day is not None)


def test_an_illness_is_not_held_with_the_drug_in_its_sentence():
    cleared = "23-02-01 The [pneumonia] cleared, and the drug was held | stop=23-01-20"
    assert told(PNEUMONIA, cleared, "23-03-01 A [pneumonia] that has gone | stop") == [
        "Pneumonia 23-01-08..23-01-20"
    ]


def test_a_later_date_of_a_standing_drug_opens_a_course_only_if_it_is_called_a_start():
    assert len(told(METFORMIN, "25-06-10 [Metformin] was increased | on=25-06-01 now")) == 1
    assert len(told(METFORMIN, "25-06-10 [Metformin] was started | on=25-06-01 now")) == 2


def test_a_finished_course_stays_apart_from_a_later_one():
    first = "23-02-01 He took [amoxicillin] 1/8 to 1/15 | on=23-01-08 stop=23-01-15"
    assert len(episodes(first, "23-05-10 Takes [amoxicillin] | now")) == 2
