import pytest

from tdg_spark.text.times.finding import plain_times


def found(text):
    return [text[start:end] for start, end, _ in plain_times(text, 0, len(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Film 07JAN2021, seen yesterday", ["07JAN2021", "yesterday"]),
        ("on May 4,\n  2020", ["May 4,\n  2020"]),
        ("1/2/2020 3/4/2020", ["1/2/2020", "3/4/2020"]),
        ("5/3/2020-5/7/2020", ["5/3/2020", "5/7/2020"]),
        ("Oct 12 2021 Apr 9 2022", ["Oct 12 2021", "Apr 9 2022"]),
        ("in 2001, 2003", ["2001", "2003"]),
        ("Given 02/31/2020", ["02/31/2020"]),
        ("Seen by ID 3/4/2020", ["3/4/2020"]),
        ("LMP 10-20-23", ["10-20-23"]),
        ("Mumps when he was 12, and gout at 40 years of age", ["12", "40 years of age"]),
        ("a year of cough, on cefepime D#9", ["a year", "D#9"]),
        ("A man aged 70 had a stroke aged 52.", ["aged 52"]),
        ("Seen at 3 days of age, cut at age 38", ["3 days of age", "age 38"]),
        ("Mumps as a 7-year-old, a fit at age forty", ["a 7-year-old", "age forty"]),
        ("Given 13 weeks + 5 days ago", ["13 weeks + 5 days ago"]),
        ("RTC 2 days", ["2 days"]),
        ("Surgery on hospital day 2", ["hospital day 2"]),
    ],
)
def test_times_are_found_whole_and_apart(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "MRN 11-30-62. Apgars 7/8/10. Taper 20/10/15 mg. HD 3 times a week",
        "Lisinopril 10-20-10. Insulin dosed 10-10-12, margins 1.2.10",
        "Pain 3/10, 5/10 and 8/10. Grip 4/5 and 5/5. On 1/2 tablet. On 2/4 cultures.",
        "Heparin 1900-2000 units. Shift 1900-0700.",
        "Has Christmas disease. Saw Dr. Easter.",
        "Dizzy 2 days out of 7. Held the day before last dose.",
        "Fell when she was 12 weeks pregnant.",
        "These 2 may help.",
    ],
)
def test_look_alikes_are_not(text):
    assert found(text) == []


def test_offsets_are_those_of_the_whole_text():
    text = "On 1/2/2020.  Fell  3 days ago. On 3/4/2020."
    assert [text[each.start : each.end] for each in plain_times(text, 14, 31)] == ["3 days ago"]


@pytest.mark.parametrize("piece", ["1/2, ", "one ", "May, ", "1 day ", "2, ", "2001 - ", "1"])
def test_a_long_run_ends(piece):
    assert len(found(piece * 300)) <= 300
