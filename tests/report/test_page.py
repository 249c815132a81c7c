import json
import os
import stat
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark import TdgError
from tdg_spark.report.content import utf16_offsets
from tdg_spark.report.page import check_destination, render, write_page
from tdg_spark.report.status import status

PIECES = ["</script>", "<!--", "<script>", "\"'&", "\u2028", "\0", "\ud83d", "😀", "{{ 1 }}", "é"]
AWKWARD = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


class Outline(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.content = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.content is None and self.tags and self.tags[-1][1].get("id") == "content":
            self.content = json.loads(data)


@given(st.text(st.sampled_from("a\0\uffff\ud83d\ude00😀\U00010000")))
def test_an_offset_counts_the_utf16_units_before_it(text):
    units = [len(text[:end].encode("utf-16-le", "surrogatepass")) // 2 for end in range(len(text))]
    assert list(map(utf16_offsets(text), range(len(text)))) == units


@settings(max_examples=20)
@given(AWKWARD)
def test_text_and_ids_change_nothing_but_the_data(new_patient, words):
    def outline(text):
        patient = new_patient(text)
        patient.note(text, None, text)
        patient.event(text, patient.mention(text, text, section=text))
        return Outline(render(patient.content()).encode().decode()), patient.content()

    (page, content), (plain, _) = outline(words), outline("plain")
    assert page.tags == plain.tags
    assert page.content == content


@pytest.mark.parametrize(
    ("polarity", "modality", "experiencer", "words"),
    [
        ("NEG", "ACTUAL", "PATIENT", "negated"),
        ("NEG", None, None, "negated"),
        ("NEG", "ACTUAL", "OTHER", "someone else, negated"),
        ("POS", "HEDGED", "OTHER", "someone else"),
        ("POS", "HEDGED", "PATIENT", "hedged"),
        ("POS", "ACTUAL", "PATIENT", "planned"),
    ],
)
def test_a_status_says_whose_it_is_first(polarity, modality, experiencer, words):
    row = {"polarity": polarity, "modality": modality, "experiencer": experiencer}
    assert status(row | {"factual": False}) == words


def test_the_page_refers_to_nothing_outside_itself(patient):
    tags = [attributes for _, attributes in Outline(render(patient.content())).tags]
    assert [tag[name] for tag in tags for name in ("src", "href") if name in tag] == ["data:,"]
    (policy,) = (tag["content"] for tag in tags if "http-equiv" in tag)
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_a_mention_of_a_note_that_has_since_changed_is_refused(patient):
    patient.notes["n1"]["parse"]["timeline"][0]["start_char"] += 1
    with pytest.raises(TdgError, match="run it again"):
        patient.content()


def test_a_note_that_the_timeline_has_yet_to_take_in_is_not_passed_over(patient):
    patient.note("n4", None, "Sepsis.")
    patient.mention("n4", "Sepsis")
    with pytest.raises(TdgError, match="run it again"):
        patient.content()


def test_only_the_owner_may_read_a_page_even_one_that_replaces_another(patient, tmp_path):
    path = tmp_path / "new/report.html"
    write_page(patient.content(), path)
    path.chmod(0o666)
    check_destination(path, overwrite=False)
    assert "only its owner" in write_page(patient.content(), path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_other_files_are_not_written_over(patient, tmp_path):
    (note := tmp_path / "note.txt").write_text("The only copy.")
    with pytest.raises(TdgError, match="--overwrite"):
        check_destination(note, overwrite=False)
    check_destination(note, overwrite=True)
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(TdgError, match="not a file"):
            check_destination(path, overwrite=True)
    with pytest.raises(TdgError, match="Cannot write"):
        write_page(patient.content(), note / "report.html")
    assert note.read_text() == "The only copy."


def test_show_does_not_draw_over_its_note(tdg, tmp_path):
    (note := tmp_path / "note.txt").write_text("She has a fever.")
    assert "--overwrite" in tdg("show", note, "--html", note, fails=True)
    assert note.read_text() == "She has a fever."
