import shutil
import sqlite3
from contextlib import closing

import pytest

from tdg_spark import TdgError
from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.loading import open_vocabulary

pytestmark = pytest.mark.usefixtures("cache")

ATHENA = {
    "CONCEPT": """concept_id|concept_name|domain_id|concept_class_id|standard_concept
1|Type 2 diabetes mellitus|Condition|Disorder|S
2|Diabetes mellitus|Condition|Disorder|S
3|Sugar sickness of adults|Condition|ICD|
4|capecitabine|Drug|Ingredient|S
5|Antineoplastic agents|Drug|ATC|C
6|"Wet 5 inch bandage|Device|Physical Object|S
7|Diabetes on capecitabine|Condition|ICD|
8|Malignant tumor of colon|Condition|Disorder|S
9|Neoplasm of colon|Condition|Disorder|S
10|Creatinine measurement|Measurement|Procedure|S
11|Old sugar sickness|Condition|ICD|""",
    "CONCEPT_SYNONYM": "concept_id|concept_synonym_name\n2|Honey urine (disorder)",
    "CONCEPT_RELATIONSHIP": """concept_id_1|concept_id_2|relationship_id|invalid_reason
3|1|Maps to|
3|2|Is a|
7|2|Maps to|
7|4|Maps to|
11|1|Maps to|D""",
    "CONCEPT_ANCESTOR": "ancestor_concept_id|descendant_concept_id\n1|1\n2|1\n5|4\n99|4",
}
TERMS = """concept_id,concept_name,synonyms,event_type,parents
L:1,"Diabetes mellitus, type 2",sugar|Zuckerkrankheit Typ Ä,problem,L:0
L:0,Endocrine disease,,,
L:2,Multiple sclerosis,MS,problem,
"""


def links(source, *phrases, event_type=None):
    linker = Linker(open_vocabulary(source))
    return [(it := linker.link(phrase, event_type)) and it.concept_id for phrase in phrases]


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def test_athena(tmp_path):
    for name, table in ATHENA.items():
        write(tmp_path / f"{name}.csv", table.replace("|", "\t"))
    expected = {
        "T2DM": "OMOP:1",
        "sugar sickness of adults": "OMOP:1",
        "honey urine": "OMOP:2",
        "Xeloda 500 mg": "OMOP:4",
        "colon ca": "OMOP:8",
        "colonic tumour": "OMOP:9",
        "serum creatinine": "OMOP:10",
        "antineoplastic agents": None,
        "wet 5 inch bandage": None,
        "diabetes on capecitabine": None,
        "old sugar sickness": None,
    }
    assert dict(zip(expected, links(tmp_path, *expected), strict=True)) == expected
    omop = open_vocabulary(tmp_path / "CONCEPT.csv")
    assert omop.identity.startswith("omop-")
    assert omop.ancestors("OMOP:1") == [("OMOP:2", "Diabetes mellitus", "problem")]
    assert omop.ancestors("OMOP:4") == [("OMOP:5", "Antineoplastic agents", None)]
    assert omop.concept("OMOP:3") is None


def test_public_omop_vocabularies(corpora):
    assert links(corpora / "terms/omop-csv", "CABG", "Plavix") == ["OMOP:4336464", "OMOP:1322184"]
    assert links(corpora / "terms/omop-tab", "hydrocephalus") == ["OMOP:4043738"]


def test_umls(tmp_path):
    def name(cui, text, language="ENG", status="P", suppress="N"):
        return f"{cui}|{language}|{status}|L|PF|S|Y|A||||MSH|MH|D|{text}|0|{suppress}||\n"

    names = [
        name("C1", "Sugar sickness", status="S"),
        name("C1", "Type 2 Diabetes Mellitus"),
        name("C1", "Zucker", language="GER"),
        name("C1", "Honey urine", suppress="O"),
        name("C2", "Diabetes Mellitus"),
        name("C3", "Sparrow"),
    ]
    source = write(tmp_path / "MRCONSO.RRF", "".join(names))
    phrases = "DM2", "sugar sickness", "Zucker", "honey urine", "sparrow"
    assert links(source, *phrases, event_type="problem")[::2] == ["UMLS:C1", None, "UMLS:C3"]

    types = {"C1": "Disease or Syndrome", "C2": "Disease or Syndrome", "C3": "Bird"}
    write(tmp_path / "MRSTY.RRF", "".join(f"{cui}|T|A|{it}|AT||\n" for cui, it in types.items()))
    write(tmp_path / "MRREL.RRF", "C1|A|AUI|PAR|C2|A|AUI||R||MSH|MSH|||N||\n")
    assert links(source, *phrases) == ["UMLS:C1", "UMLS:C1", None, None, None]
    umls = open_vocabulary(tmp_path)
    assert umls.concept("UMLS:C1") == ("UMLS:C1", "Type 2 Diabetes Mellitus", "problem")
    assert [it.concept_id for it in umls.ancestors("UMLS:C1")] == ["UMLS:C2"]

    with pytest.raises(TdgError, match="line 7: it should have 18 columns"):
        open_vocabulary(write(source, "".join(names) + "C4|ENG"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TERMS, "utf-8"),
        (TERMS.replace("\n", "\r\n"), "utf-8-sig"),
        (TERMS.replace(",", "\t").replace("\t type", ", type"), "utf-16"),
        ("Our terms\n\n" + TERMS.replace(",", ";").replace("concept_id", "Code") + ";;\n", "utf-8"),
    ],
)
def test_a_sites_terms_however_they_are_saved(tmp_path, text, encoding):
    source = write(tmp_path / "terms.csv", text, encoding)
    found = links(source, "T2DM", "zuckerkrankheit typ ä", "MS", "endocrine diseases", "fever")
    assert found == ["L:1", "L:1", "L:2", "L:0", None]
    assert open_vocabulary(source).ancestors("L:1") == [("L:0", "Endocrine disease", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row with the column concept_id"),
        ("id,name\n", "names no problem"),
        ("id,name\n1,Diabetes, type 2\n", "line 2: it has more cells"),
        ('id,name\n1,"Diabetes\n2,Fever\n', "broken quote"),
        ("id,name\n1,Fever\n,Cough\n", "term 2: give it a concept_id"),
        ("id,name,type\n1,Fever,illness\n", "term 1: its type should be"),
        ("id,name\n1,Ménière\n", "is not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_and_leaves_nothing(tmp_path, cache, text, message):
    with pytest.raises(TdgError, match=message):
        open_vocabulary(write(tmp_path / "terms.csv", text, "cp1252"))
    assert {path.suffix for path in cache.iterdir()} == {".lock"}


def test_what_is_not_a_vocabulary(tmp_path):
    with pytest.raises(TdgError, match="No such file"):
        open_vocabulary(tmp_path / "snomed")
    with pytest.raises(TdgError, match="has neither"):
        open_vocabulary(tmp_path)
    with pytest.raises(TdgError, match="not a compiled vocabulary"):
        open_vocabulary(write(tmp_path / "cut.sqlite", "SQLite format 3\0 and no more"))


def test_identity_follows_the_content_and_compiling_happens_once(tmp_path, capsys):
    first = open_vocabulary(write(tmp_path / "a.csv", TERMS))
    assert "Compiling" in capsys.readouterr().err
    assert open_vocabulary(tmp_path / "a.csv").path == first.path
    assert capsys.readouterr().err == ""
    assert open_vocabulary(write(tmp_path / "b.csv", TERMS)).identity == first.identity
    changed = open_vocabulary(write(tmp_path / "a.csv", TERMS.replace("sugar", "honey")))
    assert changed.identity != first.identity

    copy = shutil.copy(first.path, tmp_path / "compiled")
    assert open_vocabulary(copy).identity == first.identity
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("UPDATE about SET rules = 'older'")
    with pytest.raises(TdgError, match="compiled by another release"):
        open_vocabulary(copy)
