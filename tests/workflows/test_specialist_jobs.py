import json
import sys
import sysconfig
from pathlib import Path

import pytest

from tdg_spark.parsers.spacy_files import find_pipeline
from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument
from tdg_spark.parsers.specialists.examples import examples
from tdg_spark.parsers.specialists.features import hashed
from tdg_spark.parsers.specialists.syntax import Pipeline
from tdg_spark.parsers.specialists.terms import Terms


@pytest.fixture
def without_torch(shell, root, tmp_path, tmp_path_factory):
    """Run `tdg` in an environment that has every package but torch."""
    packages = tmp_path_factory.mktemp("packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not path.name.startswith("torch"):
            (packages / path.name).symlink_to(path)
    command = sys.executable, "-S", "-c", "from tdg_spark.commands.app import main; main()"
    return lambda *flags: shell(*command, *flags, cwd=tmp_path, PYTHONPATH=f"{root}:{packages}")


def test_discharge_summaries_from_i2b2_and_back(
    tdg, spark, store, root, rows, read_corpus, without_torch, tmp_path
):
    corpus, lake = ("--lake", "lake", "--name", "i2b2"), tmp_path / "lake"
    tdg("convert", *corpus, "--corpus", root / "examples/i2b2", "--format", "i2b2")
    train = "train", *corpus, "--recipe", root / "conf/recipes/specialists-i2b2.yaml"
    assert "run `tdg features" in tdg(*train, fails=True)
    (tmp_path / "terms.csv").write_text("term,type\nfurosemide,Drug\n")
    assert "train sectime: " in tdg("features", *corpus, "--terms", "terms.csv")

    gold = read_corpus(root / "examples/i2b2/dev", "i2b2")[0].document
    here = examples(
        AnalysedDocument(gold, Pipeline(find_pipeline()), Terms.of([("furosemide", "Drug")]))
    )
    stored = [
        row for row in rows(lake, "corpus/specialist_features") if row["doc_id"] == gold.doc_id
    ]
    assert [row["features"] for row in sorted(stored, key=lambda row: row["position"])] == [
        hashed(example.features).tolist() for example in here
    ]

    without_torch(*train, "--output", "model")
    (run,) = store.search_runs(["0"])
    assert run.data.metrics["final_link_f1"] > 0.7 and run.data.metrics["terms"] == 1
    written = [*(tmp_path / "model").iterdir(), *(tmp_path / "mlruns").rglob("*.*")]
    assert not [path for path in written if b"furosemide" in path.read_bytes()]

    model = "--model", "models:/tdg/1"
    scores = json.loads(
        tdg("evaluate", *corpus, *model, "--json", "--predictions", "p", "--format", "i2b2")
    )
    assert scores["link_f1"] == run.data.metrics["final_link_f1"]
    again = json.loads(tdg("evaluate", *corpus, "--json", "--system", "p", "--format", "i2b2"))
    assert again["link_f1"] == scores["link_f1"]

    (tmp_path / "note.txt").write_text(gold.text)
    tdg("parse", "--notes", "note.txt", "--lake", "lake", *model)
    links = rows(lake, "parsed/tlinks")
    assert {"local", "sectime"} <= {link["specialist"] for link in links}
    assert all(0 < link["confidence"] <= 1 for link in links)
    assert rows(lake, "parsed/edges") and rows(lake, "parsed/timeline")
    for written_as, read_as in ("i2b2", "i2b2"), ("anafora", "thyme"):
        tdg("export", "--lake", "lake", "--format", written_as, "--output", written_as)
        (exported,) = read_corpus(tmp_path / written_as, read_as)
        assert len(exported.document.relations()) == len(links)

    explained = json.loads(tdg("explain", "note.txt", "--model", "model", "--json"))
    assert sorted(each["confidence"] for each in explained) == sorted(
        it["confidence"] for it in links
    )
    assert "templates    Loc=course" in tdg("explain", "note.txt", "--model", "model")


def test_with_no_stay_the_sectime_specialist_gives_doc_time_rel(tdg, store, news_lake, root):
    lake = "--lake", news_lake, "--name", "thyme"
    tdg("convert", *lake, "--corpus", root / "examples/thyme", "--format", "thyme")
    assert "train doctime: " in tdg("features", *lake)
    tdg("train", *lake, "--parser", "specialists", "--output", "model")
    scores = json.loads(tdg("evaluate", *lake, "--split", "train", "--model", "model", "--json"))
    assert scores["details"]["doc_time_rel"]["f1"] > 0.8


@pytest.mark.slow
def test_cross_validation_on_e3c(shell, corpora):
    benchmark = "python", "benchmarks/specialist_ablation.py", corpora / "e3c", "--no-ablation"
    whole = shell(*benchmark).stdout.splitlines()[-1]
    assert float(whole.split("|")[4]) > 0.32  # Another BLAS can move it by a few thousandths.
