import base64
import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.html_text import html_to_text
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.raw_notes import ReadOptions

TEXT = "Fièvre, 39°"


def document(*attachments, **more):
    content = [
        {"attachment": {"contentType": kind, "data": base64.b64encode(data).decode()}}
        for kind, data in attachments or [("text/plain", TEXT.encode())]
    ]
    return {
        "resourceType": "DocumentReference",
        "id": "d",
        "status": "superseded",
        "subject": {"reference": "Patient/p"},
        "date": "2020-01-01T23:30:00-05:00",
        "content": content,
        **more,
    }


def read(*records):
    data = "\n".join(map(json.dumps, records)).encode()
    return list(read_file("a", "jsonl", [data], ReadOptions()))


def relation(reference, code="replaces"):
    return [{"code": code, "target": {"reference": reference}}]


def test_a_superseded_note_is_read_and_other_resources_are_marked():
    note, other = read(document(), {"resourceType": "Patient"})
    assert note[:5] == ("d", "p", "2020-01-01T23:30:00-05:00", TEXT, None)
    assert (other.status, other.problem) == (RowStatus.NOT_A_NOTE, None)


@pytest.mark.parametrize(
    ("content_type", "data"),
    [
        ("text/plain; charset=ISO-8859-1", TEXT.encode("latin-1")),
        ('Text/Plain;CHARSET="windows-1252"', TEXT.encode("cp1252")),
        ("text/plain; charset=cp850", TEXT.encode("cp850")),
        ("text/plain; charset=utf-16", b"\xfe\xff" + TEXT.encode("utf-16-be")),
        ("text/plain; charset=us-ascii", TEXT.encode()),
        ("text/plain", TEXT.encode("utf-8-sig")),
        ("text/html", b"<p>Fi&egrave;vre, 39&#176;"),
        ("text/html", f"<meta charset='latin1'>{TEXT}".encode("latin-1")),
        ("text/html", f"<meta charset='utf-16'>{TEXT}".encode()),
        ("text/html", f'<?xml version="1.0" encoding="UTF-32"?>{TEXT}'.encode()),
        ("text/html", f"<meta charset='utf-16'>{TEXT}".encode("utf-16")),
        ("text/html; charset=utf-8", f"<meta charset='latin1'>{TEXT}".encode()),
        (
            "application/xhtml+xml",
            f'<?xml version="1.0" encoding="ISO-8859-1"?><div>{TEXT}</div>'.encode("latin-1"),
        ),
    ],
)
def test_charsets(content_type, data):
    assert read(document((content_type, data)))[0].text == TEXT


@pytest.mark.parametrize(
    ("resource", "reason"),
    [
        (document(("text/plain", b"caf\xe9")), "in its charset"),
        (document(("text/plain; charset=klingon", b"x")), "in its charset"),
        (document(("text/plain", b""), ("text/html", b"\xe9")), "in its charset"),
        (document(content=[{"attachment": {"contentType": "text/plain", "data": "?"}}]), "base64"),
        (document(("text/html", b"<head><title>x</head><body><p>Chest pain</p></body>")), "HTML"),
        (document(("application/pdf", b"%PDF-")), "no plain-text"),
        (document(("", b"%PDF-")), "no plain-text"),
        (document(content=[{"attachment": {"contentType": "text/plain", "url": "B/1"}}]), "fetch"),
        (document(content=7), "no plain-text"),
    ],
)
def test_an_unreadable_document_is_rejected_by_id(resource, reason):
    (note,) = read(resource)
    assert (note.note_id, note.text) == ("d", None)
    assert reason in note.problem


def test_the_best_attachment_that_can_be_read_is_taken():
    pdf, page = ("application/pdf", b"%PDF-"), ("text/html", b"<p>page")
    plain = [b"plain", b" ", b"\xe9"]
    notes = read(*(document(pdf, page, ("text/plain", data)) for data in plain))
    assert [note.text for note in notes] == ["plain", "page", "page"]
    assert read(document(("text/plain", b"")))[0][3:5] == ("", None)


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<h1>Plan</h1><p>CT <b>sc</b>an\n  today<br/>No&nbsp;pain",
            "Plan\n\nCT scan today\nNo pain",
        ),
        ("<head><title>T</title><style>p{}</style><body><script>a<b</script>x<!-- y -->", "x"),
        ("<script src='a'/><div><div>a</div></div> <div>b<br><br>c</div>", "a\nb\n\nc"),
        ("<ul><li>fever<li>cough</ul>", "fever\ncough"),
        ("<table><tr><th>Na</th> <td>140</td><tr><td>K<td>4</table>", "Na\t140\nK\t4"),
        ("<pre>a\n  b</pre>c  d", "a\n  b\n\nc d"),
        ("BP < 90 &amp; 4x10<sup>9</sup> on the 3<sup>rd</sup>", "BP < 90 & 4x10^9 on the 3rd"),
        ("10<sup>-3</sup> in CD4<sup>+</sup> cells", "10^-3 in CD4+ cells"),
        ("<h:p>a</h:p><h:p><![CDATA[b<c]]></h:p>&amp;lt;", "a\n\nb<c\n\n&lt;"),
    ],
)
def test_html(page, text):
    assert html_to_text(page) == text


@given(st.lists(st.text("ab<>&;#\"'é🙂", min_size=1), min_size=1))
def test_escaped_lines_come_back(lines):
    page = "".join(f"<div>{html.escape(line)}</div>" for line in lines)
    assert html_to_text(page) == "\n".join(lines)


@pytest.mark.parametrize("field", ["status", "docStatus"])
def test_entered_in_error(field):
    (note,) = read(document(content=None, **{field: "entered-in-error"}))
    assert (note.status, note.problem) == (RowStatus.WITHDRAWN, None)


@pytest.mark.parametrize(
    ("relates_to", "targets"),
    [
        (relation("DocumentReference/old"), ["old"]),
        (relation("https://example.org/fhir/DocumentReference/old/_history/2"), ["old"]),
        (relation("urn:uuid:old") + relation("DocumentReference/a"), ["a", "old"]),
        (relation("DocumentReference/old", {"coding": [{"code": "replaces"}]}), ["old"]),
        (relation("DocumentReference/d/_history/1"), []),
        (relation("Composition/old"), []),
        *((relation("DocumentReference/old", c), []) for c in ("appends", "signs", "transforms")),
        ([7, {"code": "replaces"}], []),
    ],
)
def test_what_a_document_replaces(relates_to, targets):
    note, *links = read(document(relatesTo=relates_to))
    assert note.text == TEXT
    assert [(it.note_id, it.status, it.replaces) for it in links] == [
        ("d", RowStatus.REPLACEMENT, target) for target in targets
    ]


def test_references_within_a_bundle():
    entries = [
        {"fullUrl": "urn:uuid:1", "resource": document(id="old")},
        {"fullUrl": "urn:uuid:2", "resource": document(id=None, relatesTo=relation("urn:uuid:1"))},
        {"request": {}},
    ]
    notes = read({"resourceType": "Bundle", "entry": entries})
    assert [(note.note_id, note.text, note.replaces) for note in notes] == [
        ("old", TEXT, None),
        ("2", TEXT, None),
        ("2", None, "old"),
    ]
