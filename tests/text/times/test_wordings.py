"""Each wording is found whole in its sentence, and read as the days that it means."""

import datetime

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tdg_spark.text.spacing import normalise_whitespace
from tdg_spark.text.times.figures import is_figure
from tdg_spark.text.times.finding import plain_times
from tdg_spark.text.times.normalisation import normalise
from tdg_spark.text.times.periods import Context, day

WEDNESDAY = datetime.date(2024, 5, 15)


def days(period):
    return " ".join(dict.fromkeys(str(each) for each in period[1:] if each))


def read(sentence, future=None):
    text = normalise_whitespace(sentence)
    found = {}
    for start, end, kind in plain_times(text, 0, len(text)):
        context = Context(WEDNESDAY, None, future, False, text[:start].lower(), text[end:].lower())
        found[sentence[start:end]] = days(normalise(text[start:end], kind, context))
    return found


PAST = {
    "two hundred and ten days ago": "2023-10-18",
    "a hundred days ago": "2024-02-05",
    "a thousand days ago": "2021-08-19",
    "one thousand two hundred days ago": "2021-01-31",
    "1,200 days ago": "2021-01-31",
    "forty-five days ago": "2024-03-31",
    "a dozen days ago": "2024-05-03",
    ".5 years ago": "2023-08-17 2024-02-13",
    "two and a half years ago": "2021-08-17 2022-02-13",
    "a day or two ago": "2024-05-13 2024-05-14",
    "two weeks and one day ago": "2024-04-30",
    "a week and a day ago": "2024-05-07",
    "3 wks, 2 days ago": "2024-04-22",
    "5w4d ago": "2024-04-06",
    "5+4 weeks ago": "2024-04-06",
    "2 months and 5 days ago": "2024-03-10",
    "1 year 3 months ago": "2023-02-01 2023-03-01",
    "1y3m ago": "2023-02-01 2023-03-01",
    "3 weeks out": "2024-04-21 2024-04-27",
    "4 days s/p": "2024-05-11",
    "a week ago yesterday": "2024-05-07",
    "a week ago Monday": "2024-05-06",
    "a week last Friday": "2024-05-03",
    "ten days after 3/1/2024": "2024-03-11",
    "3 days before Christmas": "2023-12-22",
    "the day after Thanksgiving": "2023-11-24",
    "the Friday before Christmas": "2023-12-22",
    "the month before last": "2024-03-01 2024-03-31",
    "the year before last": "2022-01-01 2022-12-31",
    "the night before last": "2024-05-13",
    "the weekend before last": "2024-05-04 2024-05-05",
    "Monday before last": "2024-05-06",
    "two summers ago": "2022-06-01 2022-08-31",
    "last year in April": "2023-04-01 2023-04-30",
    "last year on 3 April": "2023-04-03",
    "April last year": "2023-04-01 2023-04-30",
    "April 3rd of last year": "2023-04-03",
    "August of this year": "2024-08-01 2024-08-31",
    "two years ago in June": "2022-06-01 2022-06-30",
    "9 July in 2017": "2017-07-09",
    "July 9th of 2017": "2017-07-09",
    "2017 on July 9": "2017-07-09",
    "spring of last year": "2023-03-01 2023-05-31",
    "2021/Feb/09": "2021-02-09",
    "2021-FEB-9": "2021-02-09",
    "2021 February 9": "2021-02-09",
    "2021Feb09": "2021-02-09",
    "2021.Feb.09": "2021-02-09",
    "2021-Feb": "2021-02-01 2021-02-28",
    "Feb/09/2021": "2021-02-09",
    "Jan-Apr 2021": "2021-01-01 2021-04-30",
    "November – February 2021": "2020-11-01 2021-02-28",
    "Jan/Feb 2021": "2021-01-01 2021-02-28",
    "last June 3rd": "2023-06-03",
    "5-9 Jan 2021": "2021-01-05 2021-01-09",
    "the 3rd of last month": "2024-04-03",
    "the second of this month": "2024-05-02",
    "the last day of February": "2024-02-29",
    "the first week of March 2020": "2020-03-01 2020-03-07",
    "the last week in April": "2024-04-24 2024-04-30",
    "the first two weeks of last month": "2024-04-01 2024-04-14",
    "the second half of 2021": "2021-07-01 2021-12-31",
    "the first Monday of April": "2024-04-01",
    "the week of April 10": "2024-04-08 2024-04-14",
    "week ending 4/12/24": "2024-04-06 2024-04-12",
    "the end of last month": "2024-04-20 2024-04-30",
    "the beginning of March": "2024-03-01 2024-03-11",
    "mid-March 2020": "2020-03-08 2020-03-24",
    "Tuesday of last week": "2024-05-07",
    "New Year's Eve": "2023-12-31",
    "New Year’s Day": "2024-01-01",
    "Boxing Day 2019": "2019-12-26",
    "Good Friday": "2024-03-29",
    "last Thanksgiving": "2023-11-23",
    "Easter of last year": "2023-04-09",
    "Easter weekend": "2024-03-29 2024-04-01",
    "Labor Day weekend": "2023-09-02 2023-09-04",
    "Thanksgiving weekend 2021": "2021-11-25 2021-11-28",
    "Fourth of July": "2023-07-04",
    "Halloween": "2023-10-31",
    "June&nbsp;9,&#160;2020": "2020-06-09",
    "6&#47;9&#47;2020": "2020-06-09",
    "Jan&ndash;Apr 2021": "2021-01-01 2021-04-30",
    "3&nbsp;days&nbsp;ago": "2024-05-12",
    "March of twenty eighteen": "2018-03-01 2018-03-31",
    "June fifth, two thousand and nine": "2009-06-05",
    "the past 10 days": "2024-05-05 2024-05-15",
}
FUTURE = {
    "two weeks from today": "2024-05-29",
    "3 days from tomorrow": "2024-05-19",
    "a week from Monday": "2024-05-27",
    "a week on Friday": "2024-05-24",
    "a week tomorrow": "2024-05-23",
    "6 weeks from April 20": "2024-06-01",
    "10 days from 5/10": "2024-05-20",
    "2 days out": "2024-05-17",
    "the month after next": "2024-07-01 2024-07-31",
    "the Friday after next": "2024-05-24",
    "the 1st of next month": "2024-06-01",
    "the end of the month": "2024-05-21 2024-05-31",
    "the next 5 days": "2024-05-15 2024-05-20",
    "Memorial Day": "2024-05-27",
}


@pytest.mark.parametrize("wording", PAST)
def test_past(wording):
    assert read(f"It was on {wording}, at home.", future=False) == {wording: PAST[wording]}


@pytest.mark.parametrize("wording", FUTURE)
def test_future(wording):
    assert read(f"It is due on {wording}.", future=True) == {wording: FUTURE[wording]}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Transfused 4/2, 4/9 and 4/16.", ["2024-04-02", "2024-04-09", "2024-04-16"]),
        ("Transfused 12/28 & 1/4/21.", ["2020-12-28", "2021-01-04"]),
        ("Treated from 3/2 to 3/16/21.", ["2021-03-02", "2021-03-16"]),
        ("Treated from March 2 to April 6, 2021.", ["2021-03-02", "2021-04-06"]),
        ("Treated Jan 5-Feb 9, 2021.", ["2021-01-05", "2021-02-09"]),
        ("Treated 5 Jan - 9 Feb 2021.", ["2021-01-05", "2021-02-09"]),
        ("Treated 3/2-3/16/21.", ["2021-03-02", "2021-03-16"]),
        ("Treated 2015-2016.", ["2015-01-01 2015-12-31", "2016-01-01 2016-12-31"]),
        ("Seen on 4/2, 9 and 16.", ["2024-04-02", "2024-04-09", "2024-04-16"]),
        ("Seen [**4-2**].", ["2024-04-02"]),
        ("Seen April 2, 9 and 16, 2021.", ["2021-04-02", "2021-04-09", "2021-04-16"]),
        ("Seen 2nd and 9th April 2021.", ["2021-04-02", "2021-04-09"]),
        ("Seen March and May 2021.", ["2021-03-01 2021-03-31", "2021-05-01 2021-05-31"]),
        ("Stents in 2011 and 2014.", ["2011-01-01 2011-12-31", "2014-01-01 2014-12-31"]),
        ("Last year she was admitted on April 3.", ["2023-04-03"]),
        ("Stroke in nineteen eighty-four.", ["1984-01-01 1984-12-31"]),
        ("Treated for 10 days from April 3.", ["2024-04-03"]),
        ("Seen April 2 and 3 days later.", ["2024-04-02"]),
    ],
)
def test_dates_in_company(sentence, expected):
    assert list(read(sentence).values()) == expected


@pytest.mark.parametrize(
    "wording",
    [
        *("a few hundred days ago", "hundreds of days ago", "1,5 years ago", "3 to 400 of 5 days"),
        *("5 days to 2 weeks ago", "two days before my 40th birthday in May", "before March"),
        *("the Monday after surgery", "a Sunday in February 2002", "the 31st of last month"),
        *("at age 45", "45 years of age", "aged 3 months", "cycle 2 day 8", "day 8 of cycle 2"),
        *("C2D8", "32 weeks gestation"),
    ],
)
def test_what_is_partly_understood_has_no_value(wording):
    context = Context(WEDNESDAY, anchor=day(datetime.date(2024, 3, 1)))
    assert not any(normalise(wording, "DATE", context))


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("approximately 3 days ago", "2024-05-12"),
        ("nearly two days after the second dose", "2024-03-03"),
        ("earlier in the day", "2024-03-01"),
        ("earlier in March", "2024-03-01 2024-03-31"),
        ("that evening", "2024-03-01"),
        ("later that day", "2024-03-01"),
        ("the morning after", "2024-03-02"),
        ("on the 3rd postoperative day", "2024-03-04"),
        ("day 5 of admission", "2024-03-05"),
        ("after 3 weeks", "2024-03-19 2024-03-25"),
        ("within 15 minutes", "2024-03-01"),
        ("at the 6-month follow-up", "2024-08-18 2024-09-15"),
        ("noon yesterday", "2024-05-14"),
        ("0600 today", "2024-05-15"),
        ("23h30 on 19 March 2005", "2005-03-19"),
    ],
)
def test_filler_is_passed_over(wording, expected):
    context = Context(WEDNESDAY, anchor=day(datetime.date(2024, 3, 1)))
    assert days(normalise(wording, "DATE", context)) == expected


PIECES = (
    "the a of in on from to and - / , . ago out before after last next this week weeks month year "
    "day weekend half end first 5th twenty hundred thousand 0 1 2 12 31 99 2020 9999 1,000 .5 w d "
    "Feb May Friday Easter Christmas winter pm noon : &nbsp; &#0; &#x110000; "
    "½ ² ٣ İ \u017f K \n q1 POD"
)


@seed(0)
@settings(max_examples=1500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=2), max_size=8),
    st.sampled_from(["", " "]),
    st.sampled_from(["DATE", "TIME", "DURATION", "SET"]),
    st.none() | st.dates(),
    st.none() | st.dates().map(day),
    st.none() | st.booleans(),
)
def test_no_input_raises(pieces, gap, kind, note_date, anchor, future):
    text = gap.join(pieces)
    context = Context(note_date, anchor, future, before=text.lower(), after=text.lower())
    _, first, last = normalise(text, kind, context)
    assert (first is None and last is None) or first <= last
    is_figure(text, 0, len(text))
    edges = [edge for time in plain_times(text, 0, len(text)) for edge in time[:2]]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("last night at 2 am", "2024-05-15T02:00"),
        ("last night at 11 pm", "2024-05-14T23:00"),
        ("midnight on Friday night", "2024-05-11T00:00"),
        ("2 am on Friday", "2024-05-10T02:00"),
    ],
)
def test_a_time_of_day_falls_on_its_own_date(words, value):
    assert normalise(words, "TIME", Context(WEDNESDAY, future=False)).value == value
