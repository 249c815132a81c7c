import re

import pytest

from tdg_spark.core.errors import TdgError
from tdg_spark.core.records import Edge
from tdg_spark.formats.corpora.markup import read_folder, read_markup


def test_the_example_in_the_guide(root, tmp_path):
    example = re.search(r"```text\n(.*?)```", (root / "docs/labelling.md").read_text(), re.S)[1]
    (tmp_path / "a.txt").write_text(example, encoding="utf-8-sig", newline="\r\n")
    (document,) = read_folder(tmp_path)
    assert str(document.date) == "2023-09-14"
    assert document.text.startswith("HISTORY\nA mammogram on 8/2/2023 showed a 2 cm breast mass.\n")
    assert all(document.text[slice(*span.bounds)] == span.text for span in document.spans[1:])
    assert document.edges[1:3] == (
        Edge("s1", "timex", "s2", "CONTAINS"),
        Edge("s1", "event", None, "Depend-on"),
    )
    assert Edge("s4", "timex", "doctime", "AFTER") in document.edges
    assert Edge("s4", "event", "s1", "NOTED-ON-INV") in document.edges


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("[a|X]", "first code"),
        ("[a|B nge]", "not a code"),
        ("[a|B in:x]", "a mark that the note lacks"),
        ("[a|B #x] [b|B #x]", "used twice"),
        ("[a|B #x after:y] [b|B #y after:x]", "cycle"),
        ("[a|B after:x before:x] [b|B #x]", "two links"),
        ("[a|B neg and more", "not closed"),
    ],
)
def test_a_slip_is_named_with_its_line(body, message):
    with pytest.raises(TdgError, match=f"line 4: .*{message}"):
        read_markup("d", f"date: 2020-01-01\n\nFine.\n{body}")
