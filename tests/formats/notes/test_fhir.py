import base64
import html
import json
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.html_text import html_to_text
from tdg_spark.formats.notes.json_notes import read_json_lines
from tdg_spark.formats.notes.note_dates import read_note_date
from tdg_spark.formats.notes.raw_notes import ReadOptions

TEXT = "Fièvre, 39°"
ZONES = st.integers(-12, 14).map(lambda hours: timezone(timedelta(hours=hours)))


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


def read(*records, **options):
    return list(read_json_lines(map(json.dumps, records), ReadOptions(**options)))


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


START, END = "2020-03-01T21:30:00-05:00", "2020-03-09T10:00:00-05:00"
CREATION, INDEXED = "2020-03-08T23:00:00-05:00", "2020-04-02T02:30:00Z"


@pytest.mark.parametrize(
    ("period", "creation", "date", "day"),
    [
        ({"start": START}, None, "2020-03-02T02:30:00Z", "2020-03-01"),
        ({"start": START, "end": "2020-03-02T00:10:00-05:00"}, CREATION, INDEXED, "2020-03-01"),
        ({}, CREATION, INDEXED, "2020-03-08"),
        ({"end": END}, None, INDEXED, "2020-03-09"),
        ({"start": "2020-03"}, "2020", INDEXED, "2020-04-02"),
        ({"start": START, "end": END}, CREATION, INDEXED, "2020-03-08"),
        ({"start": START, "end": END}, None, "2020-03-05T02:30:00Z", "2020-03-04"),
        ({"start": "2020-03-01", "end": "2020-03-09"}, None, INDEXED, "2020-03-09"),
        ({"start": START, "end": "9999-12-31"}, None, INDEXED, "2020-03-01"),
    ],
)
def test_the_clinical_day_in_r4_and_r5(period, creation, date, day):
    r4, r5 = document(context={"period": period}, date=date), document(period=period, date=date)
    for each in (r4, r5):
        each["content"][0]["attachment"]["creation"] = creation
    assert [str(read_note_date(note.note_date, None)[0]) for note in read(r4, r5)] == [day, day]


@given(st.lists(st.datetimes(datetime(1950, 1, 1), datetime(2100, 1, 1), timezones=ZONES)))
def test_versions_sort_as_their_instants_do(moments):
    notes = read(*(document(meta={"lastUpdated": each.isoformat()}) for each in sorted(moments)))
    versions = [note.source_version for note in notes]
    assert versions == sorted(versions)
    assert len(set(versions)) == len(set(moments))


def test_deletions():
    urls = ["DocumentReference/a", "Patient/p", "DocumentReference?identifier=x/y"]
    entries = [{"request": {"method": "DELETE", "url": url}} for url in urls]
    entries.append(
        {
            "request": {"method": "DELETE", "url": "https://example.org/DocumentReference/b"},
            "response": {"lastModified": "2020-01-01T20:00:00-05:00"},
        }
    )
    meta = {"lastUpdated": "2021-01-01T00:00:00Z"}
    notes = read({"resourceType": "Bundle", "meta": meta, "entry": entries})
    assert [(note.note_id, note.status, note.source_version) for note in notes] == [
        ("a", RowStatus.WITHDRAWN, "2021-01-01T00:00:00.000000Z"),
        (None, RowStatus.NOT_A_NOTE, None),
        (None, RowStatus.REJECTED, None),
        ("b", RowStatus.WITHDRAWN, "2020-01-02T01:00:00.000000Z"),
    ]


def test_kept_elements():
    visit = [{"reference": "Encounter/e1/_history/2"}]
    more = {
        "docStatus": "preliminary",
        "type": {"coding": [{"code": "1-1", "display": "Consult"}, {"code": "c"}]},
        "category": [{"text": "Note"}, {"coding": [{"code": "x"}]}],
    }
    names = ("encounter", "Type", "type.coding.code", "category", "author")
    r4, r5 = document(context={"encounter": visit}, **more), document(context=visit, **more)
    kept = dict(zip(names, ["e1", "Consult", "1-1; c", "Note; x", None], strict=True))
    assert [it.kept for it in read(r4, r5, kept=names)] == [kept | {"docStatus": "preliminary"}] * 2
    assert [note.kept for note in read(r4, document())] == [{"docStatus": "preliminary"}, {}]
    with pytest.raises(TdgError, match="no ward to keep"):
        read(r4, kept=("ward",))


def test_flat_records_have_line_numbers_and_kept_keys():
    records = [{"note_id": 1, "text": "a", "n": 2, "Ward": 7}, {"note_id": 1, "text": "b", "n": 1}]
    notes = read(*records, columns={"line": "n"}, kept=("ward",))
    assert [(it.part, it.kept) for it in notes] == [("2", {"ward": "7"}), ("1", {"ward": None})]
    with pytest.raises(TdgError, match="No column bed to keep"):
        read(*records, kept=("bed",))


@pytest.mark.parametrize("indent", [None, 2])
def test_an_exports_manifest_is_no_note(indent):
    manifest = json.dumps({"transactionTime": INDEXED, "output": [{"url": "a"}]}, indent=indent)
    (note,) = read_json_lines(iter(manifest.splitlines()), ReadOptions())
    assert note.status == RowStatus.NOT_A_NOTE


def test_rtf_and_ccda_attachments():
    ccda = "<ClinicalDocument><component><nonXMLBody><text>{}</text></nonXMLBody></component>"
    forms = [
        ("text/rtf", rb"{\rtf1\ansi Fi\'e8vre, 39\'b0}"),
        ("application/rtf", f"{{\\rtf1 {TEXT}}}".encode("cp1252")),
        ("application/xml", f"{ccda.format(TEXT)}</ClinicalDocument>".encode()),
        ("text/plain", b"Fi&egrave;vre, 39&deg;"),
        ("application/xml", b"<other/>"),
    ]
    assert [note.text for note in read(*map(document, forms))] == [TEXT] * 4 + [None]


def test_a_replacement_with_no_text_replaces_nothing():
    forms = [
        ("application/pdf", b"%PDF-"),
        ("text/rtf", rb"{\rtf1 Cut"),
        ("text/plain", b" "),
        ("text/plain", b"x" * (NOTE_CHARS.most + 1)),
    ]
    notes = read(*(document(form, relatesTo=relation("DocumentReference/a")) for form in forms))
    assert [note.replaces for note in notes] == [None] * len(forms)
