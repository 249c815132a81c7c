import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.times import periods
from tdg_spark.text.times.normalisation import normalise, read_times
from tdg_spark.text.times.periods import Context, Period

WEDNESDAY = datetime.date(2024, 5, 15)
ANCHOR = periods.day(datetime.date(2024, 2, 27))
CLASSES = ["DATE", "TIME", "DURATION", "SET", "QUANTIFIER", "PREPOSTEXP"]


def read(text, kind="DATE", **context):
    period = normalise(text, kind, Context(**{"note_date": WEDNESDAY, **context}))
    return " ".join(dict.fromkeys(str(part) for part in period if part))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the third of March, 2021", "2021-03-03"),
        ("Sept. 21st 2019", "2019-09-21"),
        ("25/12/2020", "2020-12-25"),
        ("12OCT2019", "2019-10-12"),
        ("2021-04-07T08:00", "2021-04-07T08:00 2021-04-07"),
        ("3 May 14:30", "2024-05-03T14:30 2024-05-03"),
        ("May 3, 10 am", "2024-05-03T10:00 2024-05-03"),
        ("yesterday at 2000", "2024-05-14T20:00 2024-05-14"),
        ("March 10-12, 2021", "P3D 2021-03-10 2021-03-12"),
        ("3/1-3/5", "P5D 2024-03-01 2024-03-05"),
        ("Dec 28 to Jan 4, 2021", "P8D 2020-12-28 2021-01-04"),
        ("2019-21", "P1096D 2019-01-01 2021-12-31"),
        ("2019-2021", "P1096D 2019-01-01 2021-12-31"),
        ("1 1/2 years ago", "2022 2022-08-17 2023-02-13"),
        ("2/7 ago", "2024-05-13"),
        ("two days from now", "2024-05-17"),
        ("3 days ago today", "2024-05-12"),
        ("2 days from Friday", "2024-05-19"),
        ("7/4/51", "1951-07-04"),
        ("7/4/25", "2025-07-04"),
        ("[**2131-4-7**]", "2131-04-07"),
        ("[**4-7**]", "2024-04-07"),
        ("2/2024", "2024-02 2024-02-01 2024-02-29"),
        ("late June 2020", "2020-06 2020-06-15 2020-06-30"),
        ("2015", "2015 2015-01-01 2015-12-31"),
        ("the 1990s", "199 1990-01-01 1999-12-31"),
        ("winter of 2019", "2019-WI 2019-12-01 2020-02-29"),
        ("last summer", "2023-SU 2023-06-01 2023-08-31"),
        ("last May", "2023-05 2023-05-01 2023-05-31"),
        ("March of last year", "2023-03 2023-03-01 2023-03-31"),
        ("yesterday", "2024-05-14"),
        ("the day after tomorrow", "2024-05-17"),
        ("now", "PRESENT_REF 2024-05-15"),
        ("last Wednesday", "2024-05-08"),
        ("next Monday", "2024-05-20"),
        ("last week", "2024-W19 2024-05-06 2024-05-12"),
        ("next month", "2024-06 2024-06-01 2024-06-30"),
        ("twenty-one days ago", "2024-04-24"),
        ("2 wks ago", "2024-W18 2024-04-28 2024-05-04"),
        ("two to three days ago", "2024-05-12 2024-05-13"),
        ("a year ago", "2023 2022-11-14 2023-11-13"),
        ("a fortnight ago", "2024-W18 2024-04-28 2024-05-04"),
        ("twenty nineteen", "2019 2019-01-01 2019-12-31"),
        ("June first two thousand and four", "2004-06-01"),
        ("March twenty twenty-one", "2021-03 2021-03-01 2021-03-31"),
        ("'98", "1998 1998-01-01 1998-12-31"),
        ("the 13th", "2024-05-13"),
        ("last weekend", "2024-W19-WE 2024-05-11 2024-05-12"),
        ("tmrw", "2024-05-16"),
        ("February 30, 2020", ""),
        ("0/0/2020", ""),
        ("9999 years ago", ""),
        ("two days later", ""),
        ("POD 2", ""),
    ],
)
def test_dates(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "future", "expected"),
    [
        ("July 1", False, "2023-07-01"),
        ("July 1", None, "2024-07-01"),
        ("May 17", False, "2024-05-17"),
        ("March 1", True, "2025-03-01"),
        ("Friday", True, "2024-05-17"),
        ("Friday", False, "2024-05-10"),
        ("3 days", True, "2024-05-18"),
    ],
)
def test_events_say_on_which_side_of_the_note_a_time_lies(text, future, expected):
    assert read(text, future=future) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("three days later", "2024-03-01"),
        ("the next morning", "2024-02-28"),
        ("two days prior", "2024-02-25"),
        ("POD #2", "2024-02-29"),
        ("POD1", "2024-02-28"),
        ("the day of admission", "2024-02-27"),
        ("hospital day 2", "2024-02-28"),
        ("the second postoperative day", "2024-02-29"),
        ("the following year", "2025 2025-01-01 2025-12-31"),
    ],
)
def test_anchored_times(text, expected):
    assert read(text, anchor=ANCHOR) == expected
    assert read(text, anchor=Period()) == ""


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("4d", "DURATION", "P4D"),
        ("2/52", "DURATION", "P2W"),
        ("a year and a half", "DURATION", "P1.5Y"),
        ("3x a day", "SET", "PT8H"),
        ("5 days a week", "SET", ""),
        ("8.30 pm", "TIME", "2024-05-15T20:30 2024-05-15"),
        ("6/1/22 0830", "TIME", "2022-06-01T08:30 2022-06-01"),
        ("June 1 2022", "TIME", "2022-06-01"),
        ("a 3-week", "DURATION", "P3W"),
        ("several months", "DURATION", "PXM"),
        ("the past 10 days", "DURATION", "P10D 2024-05-05 2024-05-15"),
        ("q6h", "SET", "PT6H"),
        ("b.i.d.", "SET", "PT12H"),
        ("every three weeks", "SET", "P3W"),
        ("2:30 pm", "TIME", "2024-05-15T14:30 2024-05-15"),
        ("1900", "TIME", "2024-05-15T19:00 2024-05-15"),
        ("last night", "TIME", "2024-05-14"),
    ],
)
def test_other_classes(text, kind, expected):
    assert read(text, kind) == expected


def test_a_month_or_weekday_lies_near_its_reference_time():
    assert read("October", anchor=periods.year(datetime.date(2019, 1, 1))).startswith("2019-10 ")
    assert read("Friday", anchor=ANCHOR) == "2024-03-01"
    assert read("19 March", anchor=ANCHOR, note_date=None) == "2024-03-19"
    assert read("19 March", note_date=None) == "XXXX-03-19"


@pytest.mark.parametrize(
    ("label", "year"), [("DOB:", 2024), ("Date of birth -", 2024), ("Born", 1950)]
)
def test_a_headers_date_of_birth_lends_no_year(label, year):
    marked = f"date: 2024-05-15\n\n{label} {{3/2/1950|DATE #a}}\nSeen on {{March 9|DATE @a}}."
    note = read_markup("n", marked)
    spans, _ = read_times(note.note, note.spans, note.edges)
    assert spans[-1].value == f"{year}-03-09"


def test_the_words_around_a_time():
    assert read("2 days", before="see in ", after=" back in clinic", future=True) == "2024-05-17"
    assert read("2000", before="arrived at ") == "2024-05-15T20:00 2024-05-15"
    assert read("3d", "SET", before="rtc ", future=True) == "2024-05-18"
    assert read("7/4/30", before="d.o.b. ") == "1930-07-04"


def test_a_range_lends_its_year_to_its_start():
    assert read("June 2", after=" to july 11, 2019 ") == "2019-06-02"
    assert read("12/28", after="-1/4/21.") == "2020-12-28"


def test_last_counts_from_the_note_whatever_the_reference_time():
    assert read("last Friday", anchor=ANCHOR) == "2024-05-10"


def test_an_undated_note_resolves_only_whole_dates():
    found = [read(text, note_date=None) for text in ("today", "March 5", "1/2/03", "1/2/2003")]
    assert found == ["", "XXXX-03-05", "XX03-01-02", "2003-01-02"]


@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2199, 12, 31)),
    st.sampled_from(["%m/%d/%Y", "%Y-%m-%d", "%d-%b-%Y", "%B %d, %Y", "%d %B %Y", "%d.%m.%Y"]),
)
def test_every_day_is_read_back_in_every_spelling(day, spelling):
    assert read(day.strftime(spelling), day_first=spelling.startswith("%d")) == str(day)


WORDS = "last next the day weeks years ago later may feb 0 2 29 31 2020 9999 / - : pm fall POD mon"


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=5),
    st.sampled_from(["", " "]),
    st.sampled_from(CLASSES),
    st.none() | st.dates(),
    st.none() | st.booleans(),
)
def test_any_words_give_an_ordered_interval_or_none(words, gap, kind, note_date, future):
    _, first, last = normalise(gap.join(words), kind, Context(note_date, future=future))
    assert (first is None and last is None) or first <= last
