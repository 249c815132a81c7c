import json
import shutil
from collections import Counter

import pytest

pytestmark = pytest.mark.usefixtures("spark")


@pytest.fixture(scope="module")
def shared_lake(tmp_path_factory):
    """Each test converts under names of its own."""
    return tmp_path_factory.mktemp("corpus") / "lake"


@pytest.fixture
def run(shared_lake, tdg, root):
    """Run a command on the lake, which holds the example corpus as `thyme`."""
    if not shared_lake.exists():
        flags = ("--corpus", root / "examples/thyme", "--format", "thyme", "--lake", shared_lake)
        assert "TLINKs: 29 = kept 25 + reversed 3 + dropped 1;" in tdg("convert", *flags)
    return lambda command, *flags, **options: tdg(command, "--lake", shared_lake, *flags, **options)


@pytest.fixture
def table(shared_lake, rows):
    return lambda name, corpus: [
        r for r in rows(shared_lake, f"corpus/{name}") if r["corpus"] == corpus
    ]


@pytest.fixture
def scores(run):
    return lambda name, *flags: json.loads(run("evaluate", "--name", name, "--json", *flags))


def test_the_tables(run, table, shared_lake):
    documents = {row["doc_id"]: row for row in table("documents", "thyme")}
    assert {
        key: (row["patient_id"], row["split"], row["links_annotated"])
        for key, row in documents.items()
    } == {
        "ID001_clinic_001": ("ID001", "train", True),
        "ID001_path_002": ("ID001", "train", False),
        "ID002_clinic_003": ("ID002", "dev", True),
    }
    for span in table("spans", "thyme"):
        assert (
            documents[span["doc_id"]]["text"][span["start_char"] : span["end_char"]] == span["text"]
        )
    assert [
        len(table(name, "thyme")) for name in ("spans", "tlinks", "alinks", "edges", "rejects")
    ] == [44, 29, 3, 70, 0]
    for path in shared_lake.glob("corpus/*/_delta_log/*.json"):
        assert "ID00" not in path.read_text()


def test_converting_again_takes_back_the_review_and_replaces_only_that_corpus(
    run, table, root, tmp_path
):
    corpus, review = shutil.copytree(root / "examples/thyme", tmp_path / "mine"), tmp_path / "r.csv"
    flags = ("--corpus", corpus, "--format", "thyme", "--review", review)
    shutil.copytree(corpus / "Dev", corpus / "Test")
    assert "another document has the same id" in run("convert", *flags)
    assert [row["label"] for row in table("edges", "mine") if row["origin"] == "priority"] == [
        "BEGINS-ON-INV"
    ]

    review.write_bytes(review.read_bytes().replace(b'"1","",', b'"1","2",'))
    shutil.rmtree(corpus / "Test")
    next(corpus.glob("Dev/*/*.xml")).write_text("<data>")
    assert "1 choices applied" in run("convert", *flags)
    assert [row["label"] for row in table("edges", "mine") if row["origin"] == "review"] == [
        "ENDS-ON-INV"
    ]
    assert {row["patient_id"] for row in table("spans", "mine")} == {"ID001"}
    assert [(row["doc_id"], row["annotation_id"]) for row in table("rejects", "mine")] == [
        ("ID002_clinic_003", None)
    ]
    assert len(table("documents", "thyme")) == 3

    assert "left as it was" in run("convert", "--corpus", corpus, "--format", "e3c", fails=True)
    assert len(table("documents", "mine")) == 2


def test_a_model_on_gold_spans_and_end_to_end(run, scores, tmp_path):
    on_gold = scores("thyme", "--predictions", tmp_path / "system")
    assert (on_gold["span_f1"], on_gold["convention"]) == (1, "clinical")
    assert on_gold["macro_f1"] > scores("thyme", "--model", "rules")["macro_f1"] + 0.2
    assert 0.5 < scores("thyme", "--end-to-end")["event_span_f1"] <= 1
    from_files = scores("thyme", "--system", tmp_path / "system")
    assert [from_files[key] for key in ("link_f1", "closure_f1")] == [
        on_gold["link_f1"],
        on_gold["closure_f1"],
    ]
    rules = scores("thyme", "--model", "rules", "--predictions", tmp_path / "rules")
    assert (
        scores("thyme", "--system", tmp_path / "rules")["by_edge_type"]["event-timex"]
        == rules["by_edge_type"]["event-timex"]
    )
    assert "--overwrite" in run(
        "evaluate", "--name", "thyme", "--predictions", tmp_path, fails=True
    )
    assert "closure_f1" in run("evaluate", "--name", "thyme", "--model", "rules")


def test_exported_gold_scores_one_and_a_missing_document_is_counted(run, scores, tmp_path):
    run("export", "--name", "thyme", "--format", "anafora", "--output", tmp_path)
    whole = scores("thyme", "--split", "Train", "--system", tmp_path / "train")
    assert [whole[key] for key in ("macro_f1", "link_f1", "closure_f1", "span_f1")] == [1] * 4
    absent = scores("thyme", "--split", "train", "--system", tmp_path / "dev")
    assert (absent["macro_f1"], absent["missing_documents"], absent["unknown_documents"]) == (
        0,
        2,
        1,
    )

    notes, brat = tmp_path / "inline/dev", tmp_path / "brat"
    notes.mkdir(parents=True)
    for number in range(5):
        (notes / f"{number}.txt").write_text(
            "date: 2020-05-01\n\n[Chest pain|B problem until:t] {today|DATE #t}, [rash|B problem]."
        )
    assert "5 documents" in run("convert", "--corpus", notes.parent, "--format", "markup")
    run("export", "--name", "inline", "--format", "brat", "--output", brat)
    same = scores("inline", "--system", brat)
    assert [same[key] for key in ("macro_f1", "link_f1", "typed_f1")] == [1] * 3
    for path in brat.glob("dev/*.ann"):
        path.write_text(path.read_text().replace("\tproblem", "\ttest", 1))
    sides = ("--champion", "rules", "--challenger", brat, "--predictions", tmp_path / "both")
    assert "wins" in run("compare", "--name", "inline", *sides, "--format", "brat")
    sides = ("--champion", tmp_path / "both/challenger", "--challenger", brat, "--format", "brat")
    assert "champion    0.500" in run("compare", "--name", "inline", *sides, "--metric", "typed_f1")


def test_i2b2_goes_out_and_in(run, table, scores, tmp_path):
    run("export", "--name", "thyme", "--format", "i2b2", "--output", tmp_path / "i2b2")
    assert "0 rejected annotations" in run(
        "convert", "--corpus", tmp_path / "i2b2", "--format", "i2b2"
    )
    assert len(table("tlinks", "i2b2")) == 29
    found = scores("i2b2", "--format", "i2b2", "--predictions", tmp_path / "system")
    assert found["closure_f1"] == found["details"]["i2b2_closure"]["f1"] > 0
    assert [path.name for path in (tmp_path / "system").iterdir()] == ["ID002_clinic_003.xml"]


def test_an_unknown_corpus_or_split_is_named(run):
    assert "It has: " in run("evaluate", "--name", "other", fails=True)
    assert "It has: dev, train" in run("evaluate", "--name", "thyme", "--split", "test", fails=True)


def test_all_of_thyme(run, table, corpora):
    flags = ("--corpus", corpora / "thyme-annotations", "--scate", corpora / "thyme-scate")
    assert "0 rejected documents" in run("convert", *flags, "--format", "thyme", "--name", "all")
    assert Counter(row["links_annotated"] for row in table("documents", "all")) == {
        True: 300,
        False: 140,
    }
    outcomes = Counter(row["outcome"] for row in table("tlinks", "all"))
    assert (outcomes.total(), outcomes[None]) == (26861, 0)
    edges = table("edges", "all")
    assert sum(row["slot"] == "event" and row["parent_id"] is not None for row in edges) >= 15800
    by_scate = [row for row in edges if row["origin"] == "scate"]
    assert (len(by_scate) > 800, {row["split"] for row in by_scate}) == (True, {"train"})


def test_the_news_corpus_comes_back_byte_for_byte(run, scores, corpora, tmp_path):
    report = run("convert", "--corpus", corpora / "tdg-news", "--format", "tdg")
    assert "90  have a cycle" in report
    run("export", "--name", "tdg-news", "--format", "tdg", "--output", tmp_path / "news")
    for source in (corpora / "tdg-news").iterdir():
        assert (tmp_path / "news" / source.name).read_bytes() == source.read_bytes()
    rules = scores("tdg-news", "--model", "rules", "--predictions", tmp_path / "rules.txt")
    assert rules["macro_f1"] == scores("tdg-news", "--system", tmp_path / "rules.txt")["macro_f1"]
    assert rules["macro_f1"] == pytest.approx(0.42, abs=0.005)
