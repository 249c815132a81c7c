"""What `--format omop-cdm` reads and refuses before Spark starts."""

import pytest

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.export.domains import concept_file, read_domains


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--format omop-cdm", "give the Athena folder"),
        ("--format omop-cdm --vocabulary absent", "Cannot read the vocabulary absent"),
        ("--format omop-cdm --vocabulary .", "has no CONCEPT.csv"),
        ("--format omop-cdm --vocabulary terms.csv", "the column domain_id"),
        ("--format omop-cdm --table note_nlp --output a.csv", "fills a folder"),
        ("--format omop-cdm --table note_nlp --output .", "--overwrite"),
        ("--format omop-cdm --table note_nlp --visit-column v", "has no visit"),
        ("--format omop-cdm --table person", "is not one of"),
        ("--format omop-cdm --first-id 2147483648", "2147483647"),
        ("--format omop-cdm --name thyme", "not a corpus"),
        ("--format omop --first-id 5", "goes with --format omop-cdm"),
        ("--format brat --renumber", "goes with --format omop-cdm"),
    ],
)
def test_refusals(tdg, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text("concept_id,name\n1,cough\n")
    told = tdg("export", "--lake", "lake", "--output", "out", *flags.split(), fails=True)
    assert message in told
    assert [path.name for path in tmp_path.iterdir()] == ["terms.csv"]


def test_only_standard_concepts_have_a_domain(athena):
    assert concept_file(str(athena)) == concept_file(str(athena / "CONCEPT.csv"))
    found = read_domains(concept_file(str(athena)), [101, 303, 401, 999])
    assert found == {101: "Condition", 401: "Observation"}


@pytest.mark.parametrize(
    ("rows", "message"), [("", "no concepts"), ("101.0,Drug,S", "not a whole number")]
)
def test_concepts_that_would_match_nothing_are_refused(tmp_path, rows, message):
    (tmp_path / "concept.csv").write_text(f"concept_id,domain_id,standard_concept\n{rows}")
    with pytest.raises(TdgError, match=message):
        concept_file(str(tmp_path))
