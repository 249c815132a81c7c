"""Printing, saving and copying the list, and the view in the address, in Chromium."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.report.reading import edges, listed, row, set_filters

pytestmark = pytest.mark.slow
SIGNS = [f"sign {number}." for number in range(69)]


@pytest.fixture
def filtered(visit, study):
    """69 rows, and one more that is listed only because it is chosen."""
    study.note("d", "2023-10-04", "\n".join(SIGNS))
    for sign in SIGNS:
        study.event(sign, study.mention("d", sign, "2023-05-01 " * 2), event_type="problem")
    page = visit(study, "#search=sign&note=0")
    page.locator("#text mark", has_text="melena").click()
    page.click("#fit")
    return page


def saved(page):
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "timeline.csv"
    text = download.value.path().read_bytes().decode()
    assert text.startswith("\ufeff")
    return text[1:]


def test_print_holds_the_whole_filtered_list(filtered):
    filtered.evaluate("""addEventListener("beforeprint", () => {
        window.printed = [...document.querySelectorAll("#paper .name")].map((it) => it.textContent);
    })""")
    assert len(re.findall(rb"/Type /Page\b", filtered.pdf())) >= 2
    assert filtered.evaluate("printed") == SIGNS
    expect(filtered.locator("#paper *")).to_have_count(0)
    filtered.emulate_media(media="print")
    expect(filtered.locator("#paper .name:visible")).to_have_text(SIGNS)
    expect(filtered.locator("#paper .track .dot")).to_have_count(69)
    expect(filtered.locator("#paper p")).to_contain_text("Status: Factual · Search: sign")
    expect(filtered.locator("main")).to_be_hidden()


def test_the_file_and_the_clipboard_hold_the_whole_filtered_list(filtered):
    rows = list(csv.DictReader(io.StringIO(saved(filtered))))
    assert [it["event"] for it in rows] == SIGNS
    filtered.context.grant_permissions(["clipboard-read", "clipboard-write"])
    filtered.click("#copy")
    expect(filtered.locator("#copy")).to_have_text("Copied")
    copied = filtered.evaluate("navigator.clipboard.readText()")
    assert list(csv.DictReader(io.StringIO(copied), delimiter="\t")) == rows


def test_the_file_has_the_lakes_columns(visit, study):
    (drug,) = csv.DictReader(io.StringIO(saved(visit(study, "#type=medication"))))
    assert {name: cell for name, cell in drug.items() if cell} == {
        **{"patient_id": "s1", "event": "Xeloda", "event_type": "medication", "status": "factual"},
        **{"concept_id": "MESH:D000069287", "concept_name": "Capecitabine", "confidence": "0.9"},
        **dict.fromkeys(("earliest", "latest", "first_noted"), "2023-04-11"),
        **dict.fromkeys(("end_earliest", "end_latest"), "2023-07-04"),
        **{"ended": "true", "conflicting": "false", "last_noted": "2023-10-03", "mentions": "2"},
        **{"note_id": "b", "quote": "Xeloda from today."},
    }


def test_no_cell_is_a_formula(visit, new_patient):
    names = ["=1+1", "+ve", "-2", "@sum", "\t=1", "\r\n =1", "a;=1", 'a;"=1', "\uff1d1", 'é "b", c']
    patient = new_patient("=p")
    for number, name in enumerate(names):
        patient.note(f"={number}", None, name)
        patient.event(name, patient.mention(f"={number}", name), concept_name=name)
    text = saved(visit(patient))
    assert len(text.splitlines()) == len(names) + 1
    for delimiter in ",;\t":
        cells = [it for line in csv.reader(text.splitlines(), delimiter=delimiter) for it in line]
        assert [it for it in cells if re.match(r'[\s"]*[-=+@\uff1d]', it)] == []
    events = [it["event"] for it in csv.DictReader(io.StringIO(text))]
    assert (events[0], events[-1]) == ("'=1+1", names[-1])


def test_the_view_survives_a_reload_and_is_nowhere_but_in_the_fragment(visit, study):
    study.notes["c"]["parse"]["timeline"][-1]["section"] = "ONCOLOGY"
    page = visit(study)
    file, visits = page.url, page.evaluate("history.length")
    fields = {"search": "xel", "from": "2023", "confidence": "0.5"}
    set_filters(page, **fields, status="Ended", section="ONCOLOGY", order="In order of time")
    page.check("[value=medication]")
    row(page, "Xeloda").click()
    page.click("#mentions-1")
    page.click("#as-graph")
    page.click("#zoom-in")
    expect(page).to_have_url(re.compile("days="))
    address, bar = page.url, edges(page, "#events .lasted")
    page.reload()
    listed(page, "Xeloda")
    for name, value in (fields | {"status": "ended", "order": "time"}).items():
        expect(page.locator(f"[name={name}]")).to_have_value(value)
    expect(page.locator("[value=medication]")).to_be_checked()
    expect(page.locator("#nodes [aria-selected=true] mark")).to_have_text("capecitabine")
    assert edges(page, "#events .lasted") == pytest.approx(bar, abs=1)
    assert page.url == address and address.startswith(f"{file}#search=xel&")
    assert not re.search("xeloda|capecitabine|oncology|s1", address.removeprefix(file), re.I)
    elsewhere = "[document.title, document.cookie, history.state, history.length, window.name]"
    assert page.evaluate(elsewhere) == ["Patient timeline", "", None, visits, ""]
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_an_edited_address_is_followed_and_nonsense_in_it_is_dropped(visit, study):
    page = visit(study)
    file = page.url
    page.goto(f"{file}#status=constructor&type=x&mention=9.9&span=0.x&note=-1&days=a_1&section=7")
    expect(page).to_have_url(file)
    listed(page, "Hemicolectomy", "Xeloda", "T2DM", "CT")
    page.goto(f"{file}#search=%3Cb%3E%26%23&to=never")
    expect(page.locator("[name=search]")).to_have_value("<b>&#")
    expect(page.locator("#fault")).to_contain_text("“never” is not a date")
