import pytest

from tdg_spark import TdgError
from tdg_spark.formats.term_tables import read_terms

TERMS = [("Ménière's disease", "Disease"), ("pain, chest", "Symptom")]


@pytest.mark.parametrize(
    "content",
    [
        'term,type\nMénière\'s disease,Disease\n"pain, chest",Symptom\n'.encode(),
        "Ours\r\n Type ;TERM\r\nDisease;Ménière's disease\r\n;\r\nSymptom;pain, chest".encode(
            "utf-8-sig"
        ),
        "term\ttype\tnote\nMénière's disease\tDisease\tx\npain, chest\tSymptom\n".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (tmp_path / "terms.csv").write_bytes(content)
    assert list(read_terms(tmp_path / "terms.csv")) == TERMS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "header row"),
        (b"pain,Symptom\n", "header row"),
        (b"term,type\nfever,Symptom\npain, chest,Symptom\n", "line 3: give one term"),
        (b"term,type\npain\n", "line 2: give one term"),
        (b'term,type\n"pain,Symptom\n', "broken quote"),
        (b"term,type\nM\xe9ni\xe8re,Disease\n", "--encoding"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, content, message):
    (tmp_path / "terms.csv").write_bytes(content)
    with pytest.raises(TdgError, match=message):
        list(read_terms(tmp_path / "terms.csv"))


def test_umls(tmp_path):
    names = [("ENG", "Fever", "N"), ("FRE", "Fièvre", "N"), ("ENG", "Fever NOS", "O")]
    rows = (
        f"C1|{language}|P|L|PF|S|Y|A||||X|PT|1|{name}|0|{no}||\n" for language, name, no in names
    )
    (tmp_path / "MRCONSO.RRF").write_text("".join(rows), encoding="utf-8")
    with pytest.raises(TdgError, match=r"MRSTY\.RRF is missing"):
        list(read_terms(tmp_path))
    (tmp_path / "MRSTY.RRF").write_text(
        "C1|T184|A2|Sign or Symptom|AT1||\nC1|T033|A2|Finding|AT2||\n"
    )
    assert list(read_terms(tmp_path)) == [("Fever", "Sign or Symptom"), ("Fever", "Finding")]
