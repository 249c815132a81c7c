"""Attachments that point elsewhere in an export."""

import base64
import json
from collections import Counter

import pytest

from tdg_spark.formats.notes.fhir_export import Export
from tdg_spark.formats.notes.json_notes import read_json_lines
from tdg_spark.formats.notes.raw_notes import ReadOptions


def binary(binary_id, text, kind="text/plain", **more):
    data = base64.b64encode(text.encode("latin-1")).decode()
    return {"resourceType": "Binary", "id": binary_id, "contentType": kind, "data": data, **more}


def document(url, kind="text/plain", **more):
    content = [{"attachment": {"contentType": kind, "url": url}}]
    return {"resourceType": "DocumentReference", "id": "d", "content": content, **more}


def ndjson(*records):
    return "\n".join(map(json.dumps, records)).encode()


def read(files, *current, opened=None):
    """The text, or else the problem, of each document in some of an export's files."""

    def open_file(name):
        if opened is not None:
            opened[name] += 1
        return [files[name]]

    names = list(files)
    return [
        note.text or note.problem
        for name in current
        for note in read_json_lines(
            iter(files[name].decode().splitlines()), ReadOptions(), Export(open_file, names, name)
        )
        if note.note_id
    ]


FILES = {
    "night2/1.ndjson": b"\xef\xbb\xbf"
    + ndjson(
        binary("a", "Later", meta={"lastUpdated": "2020-01-02T00:00:00Z"}),
        binary("a", "Earlier", meta={"lastUpdated": "2020-01-01T00:00:00Z"}),
        binary("page", "<p>Page", "text/html"),
        binary("latin", "Fièvre"),
        binary("scan", "%PDF-", "application/pdf"),
    ),
    "night1/Binary.ndjson": ndjson(binary("a", "Another night's"), binary("old", "Old")),
    "night2/attachments/a b.txt": b"File",
    "night2/Binary/raw": b"Raw",
    "top.txt": b"Top",
}


@pytest.mark.parametrize(
    ("resource", "text"),
    [
        (document("Binary/a"), "Later"),
        (document("https://example.org/r4/Binary/a/_history/2?_format=json"), "Later"),
        (document("Binary/old"), "Old"),
        (document("Binary/page", None), "Page"),
        (document("Binary/latin", "text/plain; charset=iso-8859-1"), "Fièvre"),
        (document("Binary/own"), "Own"),
        (document("#a", contained=[binary("a", "Contained")]), "Contained"),
        (document("./attachments/a%20b.txt"), "File"),
        (document("attachments\\a b.txt"), "File"),
        (document("https://example.org/attachments/a%20b.txt?token=1"), "File"),
        (document("Binary/raw"), "Raw"),
        (document("../top.txt"), "Top"),
        (document("Binary/scan"), "no plain-text"),
        *(
            (document(url), "never fetched")
            for url in (
                *("Binary/none", "../../top.txt", "file:///elsewhere/top.txt", "#b", "http://["),
                "https://example.org/another/patient/top.txt",
            )
        ),
    ],
)
def test_where_a_url_leads(resource, text):
    files = FILES | {"night2/notes.ndjson": ndjson(resource, binary("own", "Own"))}
    (found,) = read(files, "night2/notes.ndjson")
    assert text in found if text.islower() else found == text


def test_a_binary_in_the_same_bundle_needs_no_export():
    resources = [document("urn:uuid:1"), document("Binary/b"), binary("b", "Bundled")]
    entries = [{"fullUrl": f"urn:uuid:{3 - n}", "resource": it} for n, it in enumerate(resources)]
    line = json.dumps({"resourceType": "Bundle", "entry": entries})
    notes = read_json_lines(iter([line]), ReadOptions())
    assert [note.text for note in notes] == ["Bundled", "Bundled", None]


def test_the_binaries_are_read_once_for_any_number_of_documents_and_files():
    files = {"Binary.ndjson": ndjson(*(binary(f"{n}", f"Note {n}") for n in range(300)))}
    for first in range(10):
        files[f"{first}.ndjson"] = ndjson(*(document(f"Binary/{n}") for n in range(first, 300, 10)))
    opened = Counter()
    texts = read(files, *list(files)[1:], opened=opened)
    assert sorted(texts) == sorted(f"Note {n}" for n in range(300))
    assert (opened["Binary.ndjson"], max(opened.values())) == (1, 2)
