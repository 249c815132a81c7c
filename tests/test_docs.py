"""The manual's examples run."""

import re


def block(path, language):
    return re.search(rf"```{language}\n(.*?)```", path.read_text(), re.S)[1]


def test_the_python_example(root, capsys):
    exec(block(root / "docs/parsing.md", "python"), {})
    assert capsys.readouterr().out == "stroke 2016-03-01 2016-03-31 True\n"


def test_the_example_notes_and_the_sql(root, spark, tdg, tmp_path):
    tdg("parse", "--notes", root / "examples/notes.csv", "--lake", tmp_path)
    query = block(root / "docs/tables.md", "sql").replace("/path/to/lake", str(tmp_path))
    first = spark.sql(query).first()
    assert (first.event, str(first.earliest)) == ("colectomy", "2025-03-11")


def test_links_lead_to_files(root):
    links = [
        page.parent / target
        for page in [root / "README.md", *root.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
