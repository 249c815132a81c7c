"""How a date reaches the event `x`, in a note of 2024-05-15."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse

ADMITTED = "[Admitted|B encounter s1 in:a] {3/2/24|DATE #a}."
OPERATED = "A [colectomy|B procedure s1] was done."
CASES = {
    "story": [
        (f"{ADMITTED} She had [x|B problem s1].", "0228 0305"),
        (f"{ADMITTED} Then [x|B problem s2].", "0228 0515"),
        (f"{ADMITTED} {{Two days later|DATE #t @?}}, [x|B problem s2 in:t].", "0304 0304"),
        (f"{ADMITTED} After {{2 days|DURATION}} of that, [x|B test s2].", "0304 0304"),
        (
            "Had [x|B s1]. {Six days later|DATE #t @?} she is [sore|O problem s2 overlap:t].",
            "0506 0512",
        ),
        (f"{ADMITTED} After {{a week|DURATION #t}}, [x|B test s2 in:t].", "0306 0312"),
    ],
    "landmark": [
        (f"Surgery date: {{3/2/24|DATE}}\n{OPERATED} {{POD 3|DATE #t}} [x|B in:t].", "0305 0305"),
        ("Date of operation: {3/2/24|DATE}\nProcedure: [x|B procedure s1]", "0302 0302"),
        (f"{ADMITTED} [x|B in:t] {{2 days before|DATE #t @?}} [admission|B].", "0229 0229"),
        ("DOB: {1/1/1990|DATE}\n[x|B in:t] at {age 33|DATE #t @?}.", "0101 0101"),
        (f"{ADMITTED} [x|BO medication from:t] since {{arrival|DATE #t}}.", "0302 0302"),
        ("She is {2 weeks out|DATE} from [x|B procedure s1].", "0428 0504"),
        (
            "On {3/5/24|DATE #a}, {3 days after|DATE @?} the [x|B s1 in:a], [fever|B s2].",
            "0302 0302",
        ),
        (f"{OPERATED} [x|B s2 in:t] {{the next day|DATE #t @?}} ({{3/5/24|DATE}}).", "0305 0305"),
        ("{POD 3|DATE @?} s/p [x|B procedure s1].", "0512 0512"),
        ("It has been {3 days|DURATION} since her [x|B procedure s1].", "0512 0512"),
        ("On [x|BO medication s1], {day 4|DATE @?}.", "0512 0512"),
        ("{POD 3|DATE #t} [x|B procedure s1 in:t].", "0512 0512"),
        ("{Day +21|DATE @?} after [x|B procedure s1].", "0424 0424"),
        ("[Seen|O encounter s2] {3 days|DATE @?} after [x|B procedure s1].", "0512 0512"),
        ("This is {the fourth day|DURATION} of [x|B medication s1].", "0512 0512"),
        ("A 9-month-old boy. [x|B in:t] at {2 months of age|DATE #t @?}.", "0914 1115"),
        ("A man of 60 years had [x|B in:t] at {59|DATE #t @?}.", "0515 0515"),
        ("Age: 34\n[x|B in:t] at {33 years of age|DATE #t @?}.", "0516 0515"),
    ],
    "beside": [("It was marred by [x|B problem s1] on {3/2/24|DATE}.", "0302 0302")],
    "verb": [
        ("Has [x|BO problem s1], [diagnosed|B s2 in:a] {3/2/24|DATE #a}.", "0302 0302"),
        ("{Ten years|DURATION #d}; [x|BO problem for:d], since {3/2/24|DATE}.", "0302 0302"),
        ("[Completed|B s2] [x|B medication s1 ended in:a] {3/2/24|DATE #a}.", "- 0302"),
    ],
    "misplaced": [
        ("[x|B in:t after:y] after [surgery|B #y in:t] on {3/2/24|DATE #t}.", "0302 0515"),
        ("[Repair|B s1 in:t] {3/2/24|DATE #t}, followed by [x|B s1 in:t].", "0228 0515"),
        ("[x|B procedure in:t] (rescheduled from {3/2/24|DATE #t}).", "- 0515"),
        ("[x|B problem in:t], due {7/4/24|DATE #t}.", "- 0515"),
    ],
    "stay": [
        ("Admitted: {3/2/24|DATE}\nDischarged: {3/9/24|DATE}\n\nCOURSE\n[x|B].", "0302 0309"),
        ("DOB: {3/2/1950|DATE #a}\nHad [x|B in:a].", "- 0515"),
    ],
    "entry": [
        ("{3/2/24|DATE}: [Seen|B]. Given [x|B].\n{4/2/24|DATE}: [Well|B].", "0302 0302"),
        ("{3/2/24|DATE}\n- [Seen|B]\n- [x|B]\n\n[Well|B].", "0302 0302"),
    ],
}


def row(parse):
    return next(it for it in parse.timeline if it.event == "x")


def days(*dates):
    return " ".join(f"{it:%m%d}" if it else "-" for it in dates)


@pytest.mark.parametrize(
    ("rule", "marked", "expected"), [(rule, *it) for rule, its in CASES.items() for it in its]
)
def test_each_rule_dates_an_event_and_can_be_turned_off(predicted, rule, marked, expected):
    on, off = row(predicted(marked)), row(predicted(marked, disabled=[rule]))
    assert days(on.earliest, on.latest) == expected != days(off.earliest, off.latest)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[x|B medication from:a until:b] {4/2/24|DATE #a}-{4/16/24|DATE #b}", "0402 0416 0416"),
        ("[x|BO medication from:a for:b] {4/2/24|DATE #a} {3 days|DURATION #b}", "0402 0405 0405"),
        ("{4/2/24|DATE #a} - {4/16/24|DATE} [x|BO medication from:a]", "0402 0416 0416"),
        ("[x|B problem in:a] in {March 2024|DATE #a}", "0316 0515 -"),
        (
            "[x|B problem s1 ended from:a] {4/2/24|DATE #a} [resolved|B s2 in:b] {4/6/24|DATE #b}",
            "0402 0406 0406",
        ),
        ("[x|BO problem in:a] {3/2/24|DATE #a}", "0302 - -"),
        ("[x|B medication in:a] {3/2/24|DATE #a} [y|O]", "0302 0515 -"),
        ("Last dose of [x|B medication ended from:a] {3/2/24|DATE #a}", "- 0302 0302"),
        ("[x|B medication ended from:a] on hold since {3/2/24|DATE #a}", "- 0302 0302"),
        ("Changed to [x|BO medication ended until:a] on {3/2/24|DATE #a}", "0302 - -"),
        ("[x|BO medication ended from:a] started {3/2/24|DATE #a}", "0302 - -"),
        ("Changed to [x|B medication ended until:a] until {3/2/24|DATE #a}", "- 0302 0302"),
        ("Changed to [x|B medication ended from:a] on {3/2/24|DATE #a}", "0302 0515 -"),
        ("[x|BO medication for:d], to continue for {3 days|DURATION #d}", "0513 0518 0516"),
        (
            "{9 days|DURATION #d}, {3 days|DURATION} of [x|BO problem for:d]",
            "0512 - -",
        ),
        ("[x|BO medication] {C1D1|DURATION} on {3/2/24|DATE}", "0302 - -"),
        ("D/c [x|O medication in:a] {today|DATE #a}", "- 0515 0515"),
        ("One was stopped and [x|BO medication ended from:a] started {3/2|DATE #a}", "0302 - -"),
        ("Continue [x|BO medication for:d] for {five years|DURATION #d}", "- - -"),
        ("[x|BO medication until:a], through {6/9|DATE #a}", "- 0609 0609"),
        ("[x|B medication ended], starting {3/2|DATE}, last dose {3/9|DATE}", "0302 0309 0309"),
        ("One stopped, and [x|B medication ended from:a] begun {3/2|DATE #a}", "0302 0515 -"),
        ("[x|B test in:a] {3/2/24|DATE #a}", "0302 0302 0302"),
        ("{C1D8|DURATION #a} of [x|BO medication for:a]", "0508 - -"),
        (f"{ADMITTED[:-1]} with {{3 days|DURATION #d}} of [x|B problem for:d].", "0228 0515 -"),
    ],
)
def test_starts_and_ends(predicted, marked, expected):
    found = row(predicted(marked))
    assert days(found.likely_date, found.end_latest, found.likely_end) == expected


@pytest.mark.parametrize(
    ("sure", "expected"), [(0.6, "0302 0302 0302"), (0.4, "0228 0305 0302"), (0.1, "- 0515 -")]
)
def test_a_doubtful_edge_gives_wider_bounds_or_none(predicted, sure, expected):
    found = row(predicted("On {3/2/24|DATE #a} she had [x|B test in:a].", sure=sure))
    assert days(found.earliest, found.latest, found.likely_date) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Has [x|BO problem s1].", "- 0515 0302"),
        ("Had [x|B problem s1].", "0228 0305 0302"),
        ("Has [x|BO problem s1 ended].", "0228 0305 0302"),
    ],
)
def test_a_step_does_not_bound_a_present_illness_to_long_ago(predicted, marked, expected):
    found = row(predicted(f"{ADMITTED} {marked}"))
    assert days(found.earliest, found.latest, found.likely_date) == expected


def test_a_doubtful_edge_yields_to_the_stay_unless_its_date_is_right_beside_it(predicted):
    stay = "Admission date: {5/10/24|DATE}\nHospital course:\n[Admitted|B encounter s1]."
    beside = row(predicted(f"{stay} A [x|B test s2 in:b] on {{1/5/24|DATE #b}}.", sure=0.4))
    apart = row(predicted(f"{stay} A [x|B test s2 in:b], as of {{1/5/24|DATE #b}}.", sure=0.4))
    assert (days(beside.earliest), beside.start_stated) == ("0105", True)
    assert (days(apart.earliest), apart.start_stated) == ("0510", False)


def test_an_undated_report_counts_its_days_from_the_presentation(predicted):
    parse = predicted(
        "With [gout|BO problem s0], she [presented|B encounter s2] after {3 days|DURATION #d} of "
        "[fever|B problem s1 for:d]. {The next day|DATE #t @?} she had a [scan|B test s3 in:t].",
        header="days: 1=-3 2=0 3=1",
    )
    assert [(it.step, it.day) for it in parse.timeline] == [(0, None), (2, 0), (1, -3), (3, 1)]
    assert not any(it.likely_date or it.earliest for it in parse.timeline)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "Surgery date: {3/2/24|DATE}\n[Appendectomy|B procedure s1 in:a] in {2010|DATE #a}. "
            "{POD 2|DATE #t @?} [x|B in:t].",
            "0304 0304",
        ),
        ("Last admission: {3/2/24|DATE}\nOn {hospital day 2|DATE #t @?} [x|B in:t].", "- 0515"),
        ("Temp 99F. Her 8-year-old son came. [x|B in:t] at {age 30|DATE #t @?}.", "- 0515"),
    ],
)
def test_history_is_no_landmark(predicted, marked, expected):
    found = row(predicted(marked))
    assert days(found.earliest, found.latest) == expected


def test_a_postoperative_day_is_kept_though_its_anchor_would_put_it_after_the_note(predicted):
    found = row(
        predicted(
            "[Colectomy|B procedure s1 in:a] {5/8/24|DATE #a}. [Fever|B s2 in:b] "
            "{POD 5|DATE #b @a}. [x|B problem s3 in:c] came {POD 6|DATE #c @b}."
        )
    )
    assert days(found.earliest, found.latest) == "0514 0514"


@pytest.mark.parametrize(
    "marked",
    [
        "[Fever|B problem s2] {3 days|DATE @?} after [x|B procedure s1].",
        "[Pain|O problem s2] began {3 days|DATE @?} after [x|B procedure s1].",
        "He went home {2 days|DURATION} after his [x|B procedure s1].",
        "{Two days|DURATION} after [x|B procedure s1], he went home.",
        "Takes [aspirin|O medication] for {12 months|DURATION} after [x|B procedure s1].",
        "{Hospital day 3|DATE @?} [x|B procedure s2].",
        "{POD 3|DATE @?} [x|B procedure s2] was done.",
    ],
)
def test_a_time_beside_an_event_need_not_count_up_to_today(predicted, marked):
    assert row(predicted(marked)).earliest is None


@pytest.mark.parametrize(
    "marked",
    [
        "when she was {20 weeks|DATE #t @?} pregnant",
        "at gestational age {32 weeks|DATE #t @?}",
        "at gestational {age 32 weeks|DATE #t @?}",
        "at {28|DATE #t @?} weeks",
        "in {the first 2 years of life|DATE #t @?}",
    ],
)
def test_other_counts_are_no_age(predicted, marked):
    assert row(predicted(f"A 30-year-old. [x|B in:t] {marked}.")).earliest is None


@pytest.mark.parametrize(
    "other", ["Pain is now 3.", "A 2-week-old wound.", "Has a 3-month-old boy."]
)
def test_other_numbers_are_not_the_patients_age(predicted, other):
    marked = f"{other} She is a 60-year-old. [x|B in:t] at {{age 40|DATE #t @?}}."
    assert row(predicted(marked)).likely_date.year == 2004


def test_an_opening_time_dates_its_main_clause_alone(predicted):
    parse = predicted(f"{ADMITTED} After {{5 days|DURATION}}, [x|B s2], and later [y|B s3].")
    assert [days(it.latest) for it in parse.timeline] == ["0302", "0307", "0515"]


def test_a_time_counts_from_where_its_object_was_first_told(predicted):
    parse = predicted(
        "[Diagnosed|B s1 in:a] {3/2/24|DATE #a}. [Seen|B s2 in:b] {4/2/24|DATE #b}. "
        "{Two days|DATE #t @?} after the [diagnosis|B s3], [x|B s3 in:t]."
    )
    assert days(row(parse).earliest) == "0304"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("23:00|TIME", "0302 0302"),
        ("00:30|TIME", "0302 0303"),
        ("2 hours later|TIME", "0302 0302"),
        ("9 hours later|TIME", "0302 0303"),
        ("the day|TIME", "0302 0302"),
    ],
)
def test_hours_may_run_past_midnight(predicted, later, expected):
    found = row(predicted(f"{{3/2/24 21:00|TIME #a}}; [x|B in:t] in {{{later} #t @a}}."))
    assert days(found.earliest, found.latest) == expected


def test_then_parts_a_step(predicted):
    parse = predicted("[a|B s1] and [b|B s1], then [c|B s1]. [d|B s1]. [e|B s2].")
    assert [it.step for it in parse.timeline] == [0, 0, 1, 1, 2]


def test_a_drug_that_only_ends_takes_no_start_from_the_story(predicted):
    found = row(predicted(f"{ADMITTED} [x|B medication s1 ended] was [held|B s2]."))
    assert found.earliest is None


def test_a_listed_drug_takes_no_start_from_the_story(predicted):
    assert row(predicted(f"{ADMITTED}\n\nMedications:\n[x|O medication s2]")).earliest is None


def test_a_stated_date_beats_the_models_step(predicted):
    parse = predicted("[a|B test s1 in:t] {2020|DATE #t}. [b|B test s1 in:u] {2015|DATE #u}.")
    assert [(it.step, it.likely_date.year) for it in parse.timeline] == [(1, 2020), (0, 2015)]


def test_a_model_with_no_types_gets_phrases_and_steps_by_tense(predicted):
    parse = predicted("Plan a [scan|A]. Has left hip [pain|O] after a [fall|B].", "style: none")
    rows = [(it.phrase, it.event_type, it.step) for it in parse.timeline]
    assert rows == [("scan", None, 2), ("left hip pain", None, 1), ("fall", None, 0)]


def check_rows(rows):
    for it in rows:
        for ordered in [
            (it.earliest, it.likely_date, it.latest, it.end_latest),
            (it.earliest, it.end_earliest, it.likely_end, it.end_latest),
            (it.likely_date, it.likely_end),
        ]:
            known = [day for day in ordered if day]
            assert known == sorted(known)
    assert {it.step for it in rows} == set(range(len({it.step for it in rows})))
    in_order = [it.day for it in sorted(rows, key=lambda it: it.step) if it.day is not None]
    assert in_order == sorted(in_order)


def test_the_starters_notes_have_rows_that_agree_with_themselves():
    for note in read_folder(STARTER / "notes/dev"):
        check_rows(
            build_parse(note.note, split_sentences(note.text), note.spans, note.edges).timeline
        )


TIMES = ["3/2/24|DATE", "2019|DATE", "POD 2|DATE @?", "2 days later|DATE @?", "9999 years ago|DATE"]
TIMES += ["6/1/24|DATE", "3 weeks|DURATION", "14:00|TIME", "25:00|TIME", "1/1/0001|DATE"]
PARTS = (
    ["admitted", "surgery", "pain"],
    ["B", "O", "BO", "A"],
    ["problem", "test", "encounter", "procedure"],
    ["s0", "s1", "s2", "s3"],
    ["in", "from", "until", "for", "before", "after"],
    TIMES,
    [". ", " after ", "\n", ", {3/5/24|DATE}, {a day|DATE @?} after ", " ({3/5/24|DATE}) "],
)


@given(st.lists(st.tuples(*map(st.sampled_from, PARTS)), max_size=7), st.booleans())
def test_any_predictions_give_rows_that_agree_with_themselves(predicted, marks, dated):
    marked = "".join(
        f"[{word}|{tense} {kind} {step} {link}:t{at}] {{{time} #t{at}}}{gap}"
        for at, (word, tense, kind, step, link, time, gap) in enumerate(marks)
    )
    check_rows(
        predicted(f"x {marked}", "date: 2024-05-15\n" * dated + "days: 1=-3 2=0 3=4").timeline
    )


def test_an_event_does_not_lie_in_the_time_that_counts_from_it(predicted):
    found = row(predicted("On {3/5/24|DATE}, {3 days after|DATE #t @?} the [x|B s1 in:t]."))
    assert found.earliest is None


def test_a_date_in_brackets_stays_with_the_event_before_it(predicted):
    found = row(predicted("[Fever|B] {3 days after|DATE @?} [x|B s1 in:a] ({3/5/24|DATE #a})."))
    assert days(found.earliest, found.latest) == "0305 0305"


def test_a_time_that_opens_a_clause_does_not_restate_the_date_before_it(predicted):
    marked = "[Repair|B s1 in:a] {3/2/24|DATE #a}, {POD 3|DATE #t @?} had [x|B s2 in:t]."
    assert days(row(predicted(marked)).earliest) == "0305"


def test_a_verb_does_not_take_the_length_of_its_object(predicted):
    assert row(predicted("He [x|B for:d] his wife of {32 years|DURATION #d}.")).likely_date is None
    assert (
        row(predicted("He has [x|BO for:d] for {32 years|DURATION #d}.")).likely_date.year == 1992
    )


def test_what_counts_from_a_bare_time_of_day_is_not_fixed_to_the_notes_day(predicted):
    marked = (
        "[Injected|B s1 in:a] at {3 pm|TIME #a}. {That evening|TIME #b @a} she had [x|B s2 in:b]. "
        "She was [seen|B s3 in:c] on {3/2/24|DATE #c}."
    )
    assert days(row(predicted(marked)).earliest, row(predicted(marked)).latest) == "- 0305"


@pytest.mark.parametrize(("sure", "expected"), [(0.9, "0304 0304"), (0.7, "0301 0307")])
def test_an_edge_to_a_relative_time_is_only_as_sure_as_its_anchor(predicted, sure, expected):
    found = row(predicted(f"{ADMITTED} {{2 days later|DATE #t @a}}, [x|B in:t].", sure=sure))
    assert days(found.earliest, found.latest) == expected
