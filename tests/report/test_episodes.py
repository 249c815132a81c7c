"""Lanes, courses, statuses and conflicts, in Chromium."""

import datetime

import pytest
from playwright.sync_api import expect

from tests.report.reading import edges, listed, row, set_filters

pytestmark = pytest.mark.slow


def facts(page):
    terms, values = (page.locator(f"#facts {it}").all_text_contents() for it in ("dt", "dd"))
    return dict(zip(terms, values, strict=True))


def test_episodes_lie_in_lanes_and_are_filtered_by_type_and_status(visit, study):
    page = visit(study)
    lanes = ["Procedures 1", "Medications 1", "Problems 1", "Tests 1"]
    expect(page.locator("#events .lane")).to_have_text(lanes)
    listed(page, "Hemicolectomy", "Xeloda", "T2DM", "CT")
    for key in ("Home", "ArrowDown"):
        page.press("#events", key)
    expect(page.locator("#facts .name")).to_have_text("Xeloda")
    for status, names in {
        "Ongoing": ["T2DM"],
        "Ended": ["Xeloda"],
        "Denied or absent": ["melena"],
        "Someone else's": ["diabetes", "stroke"],
        "Planned": ["MRI"],
        "Factual": ["Hemicolectomy", "Xeloda", "T2DM", "CT"],
    }.items():
        set_filters(page, status=status)
        listed(page, *names)
    page.check("[value=medication]")
    listed(page, "Xeloda")
    page.check("[name=type][value=other]")
    listed(page, "Xeloda", "showed")
    set_filters(page, order="In order of time")
    page.click("#clear")
    listed(page, "T2DM", "Hemicolectomy", "CT", "Xeloda")
    expect(page.locator("#events .lane")).to_have_count(0)


def test_a_course_is_a_bar_from_its_start_to_its_stop(visit, study):
    page = visit(study)
    may, july = (edges(page, ".tick", f"{month} 2023")[0] for month in ("May", "Jul"))
    day = (july - may) / 61
    bar = edges(page, "#events [data-lane=medication] .lasted")
    assert bar == pytest.approx((may - 20 * day, july + 4 * day), abs=1)
    courses = ["ended 4 Jul 2023", "ongoing at 3 Oct 2023"]
    expect(page.locator("#events .course")).to_have_text(courses)
    for words, shape in {"Xeloda": "stop", "T2DM": "onward", "Hemicolectomy": "dot"}.items():
        expect(row(page, words).locator(f".{shape}")).to_have_count(1)
        expect(row(page, words).locator(".stop, .onward, .dot")).to_have_count(1)
    page.click("#fit-all")
    expect(page.locator(".tick", has_text="2014")).to_have_count(1)


def test_the_concept_and_the_side_stand_by_the_phrase_and_are_searched(visit, study):
    page = visit(study)
    expect(row(page, "Hemicolectomy").locator(".side")).to_have_text("(right)")
    concepts = ["Capecitabine", "Diabetes Mellitus, Type 2"]
    expect(page.locator("#events .concept")).to_have_text(concepts)
    for search, name in {"mellitus": "T2DM", "d000069287": "Xeloda", "dm2": "T2DM"}.items():
        page.fill("[name=search]", search)
        listed(page, name)


def test_a_note_is_headed_by_its_kept_columns(visit, study):
    page = visit(study)
    expect(page.locator("#kept > *")).to_have_text(["preliminary", "note type clinic"])
    page.click("#earlier")
    expect(page.locator("#kept > *")).to_have_count(0)
    page.select_option("#notes", label="6 Feb 2023 · referral · a")
    expect(page.locator("#kept")).to_have_text("note type referral")
    expect(page.locator("#earlier")).to_be_disabled()


def test_a_relatives_negative_is_not_the_patients_denial(visit, study):
    page = visit(study, "#status=other")
    statuses = ["denied or absent", "absent in someone else", "someone else's", "planned"]
    expect(page.locator("#events .badge")).to_have_text(statuses)


def test_only_what_ended_is_said_to_have_ended(visit, study):
    page = visit(study, "#status=all")
    for name, dates in {
        "T2DM": {"Began": "2011", "Ongoing": "at 3 Oct 2023"},
        "melena": {"Noted": "6 Feb 2023"},
        "MRI": {"Planned": "from 7 Feb 2023"},
        "CT": {"Began": "1 Apr 2023"},
        "Hemicolectomy": {"When": "14 Mar 2023"},
        "Xeloda": {"Began": "11 Apr 2023", "Ended": "4 Jul 2023"},
    }.items():
        page.locator("#events").get_by_text(name, exact=True).click()
        others = ("Concept", "Confidence", "Evidence")
        assert {term: it for term, it in facts(page).items() if term not in others} == dates
        assert ("ended" in page.text_content("#mentions")) == ("Ended" in dates)


def test_a_conflict_lists_what_was_overruled(visit, study):
    study.note("d", "2023-11-01", "Takes Xeloda. Colectomy on March 24. Never had a colectomy.")
    operation, _, drug = study.events[-3:]
    for event, words, bounds, status in [
        (drug, "Xeloda", "- 2023-11-01 2023-11-01", {}),
        (operation, "Colectomy", "2023-03-24 " * 4, {}),
        (operation, "colectomy", "- 2023-11-01", {"factual": False, "polarity": "NEG"}),
    ]:
        event["mentions"] += (study.mention("d", words, bounds, disagrees=True, **status),)
        event["conflicting"] = True
    page = visit(study)
    row(page, "Hemicolectomy").click()
    claims = page.locator("#conflict button")
    expect(claims).to_have_text(["began 24 Mar 2023", "denied or absent"])
    row(page, "Xeloda").click()
    expect(claims).to_have_text(["ongoing at 1 Nov 2023"])
    claims.click()
    expect(page.locator("#mentions [aria-selected=true] .badge")).to_have_text("overruled")


@pytest.mark.parametrize("is_overruled", [True, False])
def test_a_conflict_of_620_dates_names_three(visit, new_patient, is_overruled):
    patient, mentions = new_patient(), []
    for number in range(621):
        day = datetime.date(2020, 1, 2) + datetime.timedelta(number)
        patient.note(f"n{number}", str(day), "She fell yesterday.")
        bounds = f"{day - datetime.timedelta(1)} " * 2 if number else ""
        disagrees = is_overruled and number > 0
        mentions.append(patient.mention(f"n{number}", "fell", bounds, disagrees=disagrees))
    patient.event("fall", *mentions, conflicting=True, earliest=datetime.date(2020, 1, 1))
    page = visit(patient)
    row(page, "fall").click()
    expect(page.locator("#conflict button")).to_have_count(4)
    expect(page.locator("#conflict")).to_contain_text("and 617 more")
    expect(page.locator("#events .claim")).to_have_count(3)
    for size in ("620", "621"):
        page.click("#disputed")
        expect(page.locator("#mentions [aria-selected=true]")).to_have_attribute(
            "aria-setsize", size
        )


def test_an_invalid_date_is_named_and_nothing_is_saved_under_it(visit, study):
    page = visit(study)
    page.click("#unfold")
    for words in ("2023-02-31", "2023-13", "2023-01-400", "3/4/2023", "23", "0000", "Foo 2023"):
        page.fill("[name=to]", words)
        expect(page.locator("#fault")).to_contain_text(f"“{words}” is not a date")
    expect(page.locator("[name=to]")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#download")).to_be_disabled()
    set_filters(page, **{"from": "2024-02-29", "to": " 2023 "})
    expect(page.locator("#fault")).to_have_text("The first date is after the last.")
    page.click("#clear")
    expect(page.locator("#fault")).to_be_hidden()
    expect(page.locator("#download")).to_be_enabled()


def test_the_scale_goes_to_an_old_episode_and_comes_back(visit, study):
    study.event("Denies", study.mention("a", "Denies", "1999-01-01 " * 2), event_type="problem")
    page = visit(study)
    expect(row(page, "Denies").locator(".aside")).to_have_text("← earlier")
    ticks = page.locator(".tick").all_text_contents()
    row(page, "Denies").click()
    expect(row(page, "Denies").locator(".dot")).to_be_in_viewport()
    row(page, "Xeloda").click()
    expect(page.locator(".tick")).to_have_text(ticks)


def test_a_search_clears_the_evidence_of_what_it_hides(visit, study):
    page = visit(study)
    row(page, "Xeloda").click()
    page.fill("[name=search]", "xel")
    expect(page.locator("#facts .name")).to_have_text("Xeloda")
    page.fill("[name=search]", "hemi")
    expect(page.locator("#hint")).to_be_visible()
    expect(page.locator("#facts *, #mentions [role=option], #text .chosen")).to_have_count(0)


def test_a_hidden_event_chosen_in_the_note_joins_the_list_for_a_while(visit, study):
    page = visit(study, "#search=xeloda&note=0")
    page.locator("#text mark", has_text="melena").click()
    chosen = page.locator("#events [aria-selected=true]")
    expect(chosen).to_contain_text("melena denied or absent outside the filters")
    expect(chosen).to_be_in_viewport()
    expect(page.locator("#count")).to_contain_text("1 of 8")
    row(page, "Xeloda").click()
    listed(page, "Xeloda")
