import pytest

CONCEPTS = [
    (101, "Pneumonia", "Condition", "Disorder", "S"),
    (102, "Rash", "Condition", "Clinical Finding", "S"),
    (103, "Hypertension", "Condition", "Disorder", "S"),
    (201, "Colectomy", "Procedure", "Procedure", "S"),
    (202, "Appendectomy", "Procedure", "Procedure", "S"),
    (301, "metformin", "Drug", "Ingredient", "S"),
    (302, "warfarin", "Drug", "Ingredient", "S"),
    (303, 'Blood "thinners', "Drug", "ATC 2nd", "C"),
    (401, "Insomnia", "Observation", "Clinical Finding", "S"),
    (501, "Creatinine", "Measurement", "Lab Test", "S"),
]


@pytest.fixture(scope="module")
def athena(tmp_path_factory):
    """An invented vocabulary, in the layout of Athena's."""
    folder = tmp_path_factory.mktemp("athena")
    header = "concept_id", "concept_name", "domain_id", "concept_class_id", "standard_concept"
    lines = ("\t".join(map(str, row)) + "\n" for row in [header, *CONCEPTS])
    (folder / "CONCEPT.csv").write_text("".join(lines))
    return folder
