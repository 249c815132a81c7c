"""Nothing is cut off or out of sight, at any width, in Chromium."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.report.reading import row

pytestmark = pytest.mark.slow
LONG = "laparoscopic extended right hemicolectomy with a stapled side-to-side anastomosis"
BOXES = "(elements) => elements.map((it) => it.getBoundingClientRect().toJSON())"
CUT_OFF = """(elements) => elements
    .filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight)
    .map((it) => it.textContent)"""


@pytest.fixture(params=[1360, 1024, 600])
def page(visit, study, request):
    names = [f"{LONG[: 10 + 7 * (number % 11)]} {'x' * number}!" for number in range(60)]
    study.note("d", "2023-10-04", "\n".join(names))
    for name in names:
        study.event(name, study.mention("d", name, "2023-05-01 " * 2), event_type="procedure")
    page = visit(study)
    page.set_viewport_size({"width": request.param, "height": 768})
    return page


def test_long_names_wrap_and_rows_do_not_overlap(page):
    for key in ("End", "PageUp", "Home"):
        page.press("#events", key)
        expect(page.locator("#events [aria-selected=true]")).to_be_in_viewport(ratio=0.99)
        assert page.eval_on_selector_all(".what, .dates, h1, h2, html", CUT_OFF) == []
        boxes = page.eval_on_selector_all("#events .sheet > *", BOXES)
        assert all(abs(a["bottom"] - b["top"]) < 1 for a, b in itertools.pairwise(boxes))


def test_every_axis_label_is_whole(page):
    page.focus("#events")
    for key in ["0", "ArrowRight", *"++++", "ArrowLeft", "0", *"------"]:
        page.keyboard.press(key)
        axis, *labels = page.eval_on_selector_all("#axis, #axis .tick:not(:empty)", BOXES)
        sides = [axis["left"], *(it[side] for it in labels for side in ("left", "right"))]
        assert labels and [*sides, axis["right"]] == sorted([*sides, axis["right"]])


def test_the_note_opens_in_sight_beside_its_row_and_its_evidence(page):
    row(page, "laparoscopic").nth(1).click()
    page.press("#events", "End")
    for place in ("#text .chosen", "#facts h2", "#mentions mark", "#events [aria-selected=true]"):
        expect(page.locator(place)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") == 0
