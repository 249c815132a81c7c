"""The pages in Chromium. Without a browser these fail: see scripts/install-chromium."""

import datetime

import pytest
from playwright.sync_api import expect

from tdg_spark.core.labels import DEPEND_ON, INVERSE
from tests.report.reading import edges, listed, row, set_filters

pytestmark = pytest.mark.slow
FACTUAL = ["stroke", "warfarin", "gout", "sigmoid colectomy", "ileus", "Sjögren syndrome"]


def test_bounds_are_drawn_where_the_axis_says_and_worded_exactly(visit, patient):
    page = visit(patient)
    listed(page, *FACTUAL)
    began = ["2018", "2020", "by 18 Feb 2025", "11 Mar 2025", "11 – 19 Mar 2025", "undated"]
    expect(page.locator("#events .when")).to_have_text(began)
    page.click("#fit-all")
    year = {name: edges(page, ".tick", name)[0] for name in ("2020", "2021")}
    start = edges(page, "#events-1 .began")
    assert start == pytest.approx((year["2020"], year["2021"]), abs=1)
    assert edges(page, "#events-1 .lasted")[0] == pytest.approx(start[1], abs=1)
    expect(page.locator("#events-2 .fade.before")).to_have_count(1)
    expect(row(page, "Sjögren").locator(".track i")).to_have_count(0)


def test_search_and_filters(visit, patient):
    page = visit(patient)
    expect(page.locator("#count")).to_have_text("6 of 7 episodes · 1 hidden as not factual")
    expect(page.locator("#types")).to_be_hidden()
    cases = [
        ({"search": "COLECT sig"}, ["sigmoid colectomy"]),
        ({"search": "sjogren"}, ["Sjögren syndrome"]),
        ({"search": ".*"}, []),
        ({"status": "Not factual"}, ["fever"]),
        ({"status": "In conflict"}, ["stroke"]),
        ({"section": "COURSE"}, ["stroke", "sigmoid colectomy", "ileus"]),
        ({"section": "(no section)"}, ["gout", "Sjögren syndrome"]),
        ({"confidence": "0.6"}, [name for name in FACTUAL if name != "gout"]),
        ({"from": "2020-12-31", "to": "2025-03-10"}, ["warfarin", "gout", "Sjögren syndrome"]),
        ({"from": "2020", "to": "11 Mar 2025", "certainty": "Certainly began"}, FACTUAL[1:4:2]),
        ({"from": "2022-02", "to": "feb 2022", "certainty": "Certainly under way"}, ["warfarin"]),
    ]
    for fields, names in cases:
        set_filters(page, **fields)
        listed(page, *names)
        page.click("#clear")
        listed(page, *FACTUAL)


def test_a_click_leads_to_every_mention_and_shows_the_conflict(visit, patient):
    page = visit(patient)
    page.click("#fit-all")
    expect(row(page, "conflict").locator(".claim")).to_have_count(2)
    row(page, "stroke").click()
    expect(page.locator("#conflict button")).to_have_text(["began 2018", "began 2019"])
    expect(page.locator("#mentions .says")).to_have_text(["began 2018", "began 2019"])
    expect(page.locator("#text")).to_have_text(patient.notes["n1"]["text"])
    row(page, "19 Mar 2025", "mentions").click()
    expect(page.locator("#text")).to_have_text(patient.notes["n2"]["text"])
    expect(page.locator("#text .chosen")).to_have_text("Stroke")
    expect(page.locator("#links")).to_contain_text("Stroke after ileus (confidence 0.30) contra")
    page.locator("#text mark", has_text="fever").click()
    expect(page.locator("#facts h2")).to_have_text("fever denied or absent")


def test_types_likely_days_and_rules(visit, patient):
    patient.event("had", patient.mention("n1", "Had"), event_type="other")
    patient.events[2] |= {"event_type": "problem", "likely_date": datetime.date(2019, 6, 1)}
    spans = {span["span_id"]: span for span in patient.notes["n2"]["parse"]["spans"]}
    ruled = {"polarity": "NEG", "polarity_rule": "denial", "end_time": "March 11", "step": "1"}
    spans["fever"]["attributes"] = ruled
    page, clinical = visit(patient), ["stroke", "gout", "warfarin", *FACTUAL[3:]]
    expect(page.locator("#events .lane")).to_have_text(["Problems 1", "No type 5"])
    set_filters(page, order="In order of time")
    listed(page, *clinical)
    page.locator("#text mark", has_text="fever").click()
    expect(page.locator("#links")).to_contain_text("ended March 11")
    expect(page.locator("#links .rule")).to_have_text("polarity set to NEG by the rule denial")
    row(page, "gout").click()
    expect(row(page, "gout").locator(".type")).to_have_text("problem")
    expect(page.locator("#facts")).to_contain_text("Likely1 Jun 2019")


def test_a_conflict_over_the_end(visit, patient):
    ends = ("- - 2021-01-01 2021-12-31", "- - 2023-05-01 2023-05-31", "- - - 2025-01-01")
    mentions = (patient.mention(f"n{number}", ".", end) for number, end in enumerate(ends, 1))
    patient.event("steroids", *mentions, conflicting=True)
    page = visit(patient)
    row(page, "steroids").click()
    expect(page.locator("#conflict button")).to_have_text(["ended 2021", "ended May 2023"])
    page.click("#conflict button:last-child")
    expect(page.locator("#mentions [aria-selected=true] .says")).to_have_text("ended May 2023")


def test_the_graph_labels_each_edge_at_its_child(visit, patient):
    page = visit(patient)
    page.click("#as-graph")
    expect(page.locator("#nodes mark")).to_have_text(
        ["Colectomy", "March 11", "ileus", "fever", "Stroke"]
    )
    expect(page.locator("#nodes .timex")).to_have_text(["during", *[""] * 4])
    expect(page.locator("#nodes svg.event")).to_have_text(["", "", "after", "", "after"])
    expect(page.locator("#nodes .arrow")).to_have_count(3)
    expect(page.locator("#graph-key")).to_be_in_viewport()
    expect(row(page, "Stroke", "nodes").locator(".arrow.contradicted")).to_have_count(1)
    row(page, "ileus", "nodes").click()
    page.locator("#links button", has_text="Colectomy").click()
    expect(page.locator("#events [aria-selected=true] .name")).to_have_text("sigmoid colectomy")


def test_every_label_is_put_in_plain_words(visit, new_patient):
    patient, labels = new_patient(), [*INVERSE, DEPEND_ON]
    words = [f"w{number}." for number in range(len(labels) + 1)]
    patient.note("n", None, " ".join(words))
    patient.span("n", words[0])
    for word, label in zip(words[1:], labels, strict=True):
        patient.span("n", word)
        patient.edge("n", word, "event", words[0], label)
    shown = visit(patient, "#graph=1").locator("#nodes text")
    expect(shown).to_have_count(len(labels))
    assert len({it for it in shown.all_text_contents() if it.islower()}) == len(labels)


def test_a_time_is_marked_without_the_emoji_beside_it(visit, new_patient):
    patient, times = new_patient(), ["📅 next week", "3 May 👍🏽", "👨‍👩‍👧2021❤️"]
    patient.note("n", None, ", ".join(times))
    for time in times:
        patient.span("n", time, "TIMEX3")
    page = visit(patient)
    assert page.locator("#text mark").all_text_contents() == ["next week", "3 May", "2021"]
    assert page.text_content("#text") == ", ".join(times)


def test_zooming_and_panning_by_mouse(visit, patient):
    page = visit(patient)
    page.click("#fit-all")
    left, right = edges(page, "#events-1 .began")
    y = page.locator("#events").bounding_box()["y"] + 42
    page.mouse.move(round(left), y)
    page.mouse.down()
    page.mouse.move(round(left) + 60, y, steps=3)
    page.mouse.up()
    assert edges(page, "#events-1 .began") == pytest.approx((left + 60, right + 60), abs=1)
    expect(page.locator("#events [aria-selected=true]")).to_have_count(0)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(page.locator(".tick", has_text="2025")).to_have_count(0)
    pivot, further = edges(page, "#events-1 .began")
    assert pivot == pytest.approx(left + 60, abs=2) and further > right + 80
    page.click("#fit-all")
    assert edges(page, "#events-1 .began") == pytest.approx((left, right), abs=1)
    row(page, "ileus").dblclick()
    expect(page.locator(".tick").first).to_contain_text("Mar 2025")


def test_the_keyboard_alone_will_do(visit, patient):
    page = visit(patient)
    page.keyboard.type("/ile")
    for key in ("Enter", "ArrowDown", "z"):
        page.keyboard.press(key)
    expect(page.locator("#text .chosen")).to_have_text("ileus")
    expect(page.locator(".tick").first).to_contain_text("Mar 2025")
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#events .aside")).to_have_text("← earlier")
    page.keyboard.type("/")
    for key in ("ControlOrMeta+a", "Delete", "Enter", "Home", "Enter", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#mentions")).to_be_focused()
    expect(page.locator("#mentions [aria-selected=true] .says")).to_have_text("began 2019")


def test_awkward_text_stays_text_and_keeps_its_offsets(visit, new_patient):
    markup = "</script><!--<script><img src=x onerror=console.log(1)>\"'&amp;{{ 1 }}"
    text = f"😀🦴 {markup}\u2028\0\ud83d x\ude00 \ud83d\ude00\r\nleft 😀 knee pain <b>"
    patient = new_patient(markup)
    patient.note(markup, "2020-01-01", text, kept={markup: markup})
    patient.event(markup, patient.mention(markup, "😀 knee pain", section=markup))
    patient.span(markup, "left 😀 knee")
    page = visit(patient)
    page.click("#events-0")
    for place in (
        "#name",
        "#events .name",
        "#facts .name",
        "#mentions bdi",
        "#kept bdi",
        "[name=section] [value='0']",
    ):
        assert page.text_content(place) == markup
    assert page.text_content("#notes") == f"1 Jan 2020 · {markup}"
    assert "".join(page.locator("#text .chosen").all_text_contents()) == "😀 knee pain"
    units = page.evaluate(
        "document.getElementById('text').textContent.split('').map((unit) => unit.charCodeAt())"
    )
    assert units == list(memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H"))
    expect(page.locator("img, #text b")).to_have_count(0)


def test_the_first_and_last_days_of_the_calendar(visit, new_patient):
    patient = new_patient()
    patient.note("n", None, "first last")
    patient.event("first", patient.mention("n", "first", "0001-01-01 0025-12-31"))
    patient.event("last", patient.mention("n", "last", "9999-11-01 9999-12-31"))
    page = visit(patient)
    expect(page.locator("#events .when")).to_have_text(["1 – 25", "Nov – Dec 9999"])
    expect(page.locator("#events .began")).to_have_count(2)


def test_notes_without_events(visit, new_patient):
    patient = new_patient()
    patient.note("n", None, "Nothing.")
    page = visit(patient)
    expect(page.locator("#nothing")).to_be_visible()
    expect(page.locator("#text")).to_have_text("Nothing.")
    expect(page.locator(".tick")).to_have_count(0)


def test_only_what_is_in_sight_is_drawn(visit, new_patient):
    patient, copies = new_patient(), []
    for number in range(708):
        day = datetime.date(1960, 1, 1) + datetime.timedelta(30 * number)
        words = [f"sign{number}-{each}." for each in range(3000 if number == 707 else 10)]
        patient.note(str(number), str(day), "\n".join(["asthma", *words]))
        copies.append(patient.mention(str(number), "asthma", "1950-01-01", copied=number > 0))
        for parent, word in zip(["asthma", *words], words, strict=False):
            patient.event(word, patient.mention(str(number), word, f"{day} {day}"))
            patient.edge(str(number), word, "event", parent, "BEFORE")
    patient.event("asthma", *copies)
    page = visit(patient)
    page.click("#events-0")
    page.press("#mentions", "End")
    expect(page.locator("#mentions-707")).to_contain_text("copied")
    page.press("#events", "End")
    expect(page.locator("#text .chosen")).to_have_text("sign707-2999.")
    expect(page.locator("#text .chosen")).to_be_in_viewport()
    page.click("#as-graph")
    expect(page.locator("#nodes [aria-selected=true]")).to_be_in_viewport()
    assert page.locator("[role=option]").count() < 80
    page.press("#events", "z")
    page.press("#events", "ArrowLeft")
    page.press("#events", "Home")
    expect(page.locator("#events-0 .began")).to_be_in_viewport()


def test_show_draws_the_spans_the_graph_and_the_timeline(visit, tdg, root, tmp_path):
    tdg(
        "show", root / "examples/note.txt", "--date", "2025-03-19", "--html", tmp_path / "page.html"
    )
    page = visit()
    expect(page.locator("#text")).to_have_text((root / "examples/note.txt").read_text())
    page.locator("#text mark", has_text="colectomy").click()
    expect(page.locator("#text .chosen")).to_have_text("sigmoid colectomy")
    expect(page.locator("#events [aria-selected=true] .when")).to_have_text("11 Mar 2025")
    page.click("#as-graph")
    expect(page.locator("#nodes [aria-selected=true] .timex")).to_have_text("during")
