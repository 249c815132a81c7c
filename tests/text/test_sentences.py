import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.text.sections import section_kind
from tdg_spark.text.sentences import MAX_SENTENCE_CHARS, split_sentences


def pieces(text):
    return [text[each.start_char : each.end_char] for each in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Seen by Dr. Ames on Jan. 4.", "Temp 38.5 C.", "Given 1 g p.o. twice."],
        ["Grew E. coli.", "Better?", "yes."],
        ["Not on vitamin K.", "Bruising is new.", "No MS.", "Gout flared."],
        ["Seen by J. Ames for E. Coli.", "Takes it b.i.d.", "She is well."],
        ["1. Stop aspirin.", "Then recheck."],
    ],
)
def test_full_stops(expected):
    assert pieces(" ".join(expected)) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_list_items_and_headings_end_at_their_line_but_wrapped_lines_do_not(end):
    expected = ["PLAN", "- echo", "2) labs", "Lungs: clear", f"He had a{end}biopsy on{end}May 2."]
    assert pieces(end.join(expected)) == expected


@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        ("\n", ["Fell on February\n20, 2023.", "CLEAR WITH\nNO EFFUSION", "Smoker: no", "Gout"]),
        ("\n", ["# AKI: rose on\n3/4.", "x" * 60, "Oct 2014 - marrow biopsy"]),
        ("\n", ["no rash", "cough at night", "no wheeze\nor stridor", "tired"]),
        ("\n", ["She has never had any chest\npain at rest.", "No rash", "itchy eyes"]),
        (" ", ["• CT today", "• MRI q.4h. until noon"]),
        ("", ["It helps the pain.", "Patient agrees."]),
    ],
)
def test_wraps_and_items(gap, expected):
    assert pieces(gap.join(expected)) == expected


def test_a_long_line_is_wrapped_only_if_it_is_about_as_wide_as_its_note():
    lines = ["04/06 Laparoscopic sigmoid colectomy with stapled anastomosis", "04/11 Laparotomy"]
    assert pieces("\n".join(lines)) == ["\n".join(lines)]
    wider = "She did well " * 10 + "at home."
    assert pieces("\n".join([*lines, "", wider])) == [*lines, wider]
    wrapped = "\n".join([lines[0]] * 3 + lines[1:])
    assert pieces(f"{wrapped}\n\n{wider}") == [wrapped, wider]


def test_sections():
    text = "Seen.\n\nFAMILY HISTORY:\nNone.\nPlan: rest.\nLungs: clear\n## Wound care\nDry."
    sections = [each.section for each in split_sentences(text)]
    assert sections == [None, *["FAMILY HISTORY"] * 2, *["Plan"] * 2, *["Wound care"] * 2]
    assert [section_kind(each) for each in sections[::2]] == ["none", "family", "plan", "other"]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("FH: gout in father\nPSH - hernia repair", ["family", "past"]),
        ("FH- gout\nMeds – none\nFollow-up is due", ["family", "medications", "medications"]),
        ("ALLERGIES:\n\nLatex\n\nHe took aspirin.", ["allergies", "allergies", "none"]),
        ("Family hx: none.\n\nHe fell.", ["family", "none"]),
        ("Plan: rest.\n\nThen walk.", ["plan", "plan"]),
    ],
)
def test_where_sections_open_and_end(text, kinds):
    assert [section_kind(each.section) for each in split_sentences(text)] == kinds


def test_a_heading_in_mid_line():
    found = split_sentences("Family History: none. Assessment: epilepsy. Stable.")
    assert [each.section for each in found] == ["Family History", "Assessment", "Assessment"]


@pytest.mark.parametrize("text", ["word " * 2000, "x" * 5000])
def test_a_run_with_no_stop_is_cut(text):
    assert max(map(len, pieces(text))) <= MAX_SENTENCE_CHARS
    assert "".join(pieces(text)).replace(" ", "") == text.replace(" ", "")


@given(st.text(st.sampled_from("aB1.:-# \t\r\n\0\u2028\x85🙂"), max_size=80))
def test_sentences_are_ordered_trimmed_and_lose_nothing(text):
    found = pieces(text)
    assert all(piece and piece == piece.strip() for piece in found)
    assert "".join("".join(found).split()) == "".join(text.split())
