"""A word planted in notes reaches the lake's data files, and no log, error or model."""

import json
import os
import re
import shutil
import sys
import traceback
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from tdg_spark import Note, TdgError
from tdg_spark.core.redaction import redacted_errors
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.parsers.folder import STARTER
from tdg_spark.parsers.onepass.examples import collect_labels
from tests.quick_spark.settings import PRELOADED, SMALL, as_variable

MARKER = "Zebrafinch"
NOTE = f"{MARKER} had a stroke in March 2016."
"""It comes first, since Delta's statistics would keep only the start of a text."""


def marked(content):
    return MARKER.lower() in str(content).lower()


def everything_in(error):
    """What a traceback or an error reporter could show, hidden contexts included."""
    if error is None:
        return ""
    shown = f"{traceback.format_exception(error)} {error!r} {vars(error)}"
    return shown + everything_in(error.__cause__) + everything_in(error.__context__)


def error_of(kind, function, *arguments):
    with pytest.raises(kind) as caught:
        function(*arguments)
    assert not marked(everything_in(caught.value))
    return caught.value


@pytest.mark.parametrize(
    ("fault", "kind", "said"),
    [
        (lambda: {}[NOTE], KeyError, "KeyError"),
        (lambda: f"{NOTE}é".encode("ascii"), UnicodeError, "UnicodeEncodeError"),
        (lambda: pa.array([NOTE], pa.int8()), ValueError, "ArrowInvalid"),
        (lambda: os.listdir(NOTE), FileNotFoundError, "No such file"),  # noqa: PTH208
    ],
)
def test_an_error_keeps_its_type_and_stack_and_loses_its_message(fault, kind, said, monkeypatch):
    guarded = redacted_errors()(redacted_errors()(fault))
    error = error_of(kind, guarded)
    assert said in str(error)
    assert "<lambda>" in everything_in(error)
    monkeypatch.setenv("TDG_DEBUG", "1")
    with pytest.raises(kind) as caught:
        guarded()
    assert marked(everything_in(caught.value))


def test_errors_of_the_python_interface(starter, monkeypatch):
    error_of(TdgError, starter.parse, "2020-01-01", NOTE)
    monkeypatch.setattr("tdg_spark.parsers.onepass.parser.build_parse", lambda it, *_: int(it.text))
    error_of(ValueError, starter.parse, NOTE)
    error_of(ValueError, list, starter.parse_many([Note(NOTE)]))


def test_errors_of_the_mlflow_model(starter, tmp_path, monkeypatch):
    import mlflow

    from tdg_spark.tracking import pyfunc

    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(pyfunc, "load_parser", lambda *_: starter)
    mlflow.pyfunc.save_model(
        tmp_path / "model",
        loader_module=pyfunc.__name__,
        data_path=str(STARTER / "model"),
        signature=pyfunc.SIGNATURE,
        pip_requirements=[],
    )
    predict = mlflow.pyfunc.load_model(tmp_path / "model").predict
    for columns in ({"note": [NOTE]}, {NOTE: [NOTE]}, {"text": [NOTE], "note_date": [20200101]}):
        error_of(mlflow.MlflowException, predict, pd.DataFrame(columns))
    error_of(TdgError, predict, pd.DataFrame({"text": ["2020-01-01"], "note_date": [NOTE]}))


@pytest.mark.parametrize("row", [f"1,p1,2020-01-01,{NOTE}", f"ID-1,P-1,{MARKER} fever", NOTE])
def test_a_first_note_is_not_shown_as_a_header(row):
    error_of(TdgError, list, read_file("notes.csv", "csv", [row.encode()], ReadOptions()))


@pytest.mark.parametrize("codes", ["{0}", "in:{0}", "#{0}] [b|B #{0}"])
def test_a_slip_in_a_labelled_note_is_not_quoted(codes):
    error_of(TdgError, read_markup, "d", f"style: x\n\n[a|B {codes.format(MARKER)}]")


def test_a_note_given_as_a_recipe_is_not_quoted(tdg, tmp_path):
    (tmp_path / "note.txt").write_text(f"Name: {MARKER}: stroke")
    message = tdg("train", "--recipe", tmp_path / "note.txt", fails=True)
    assert "line 1" in message and not marked(message)


def test_a_model_learns_a_new_code_but_not_a_value_typed_from_the_note():
    document = read_markup("d", f"style: x\n\nThe patient and {MARKER} had [flu|B].")
    doctime, flu = document.spans
    values = "PATIENT", "DONOR", MARKER.upper(), "her son Tom"
    spans = [doctime, *(flu.with_attribute("experiencer", value) for value in values)]
    inventory = collect_labels([document.with_graph(spans, ())])
    assert inventory.attributes[flu.kind]["experiencer"] == ["DONOR", "PATIENT"]


def write_notes(folder):
    (folder / "notes.csv").write_bytes(
        "note_id,patient_id,note_date,text\n"
        f"1,p1,2020-01-01,{NOTE}\n"
        f"2,p1,{NOTE},2020-01-01\n"
        f",p1,2020-01-01,{NOTE}\n"
        f"4,p1,2020-01-01,{MARKER} \xe9\n".encode("latin-1")
    )
    (folder / "torn.csv").write_text(
        "note_id,patient_id,note_date,text\n"
        f"3,p1,2020-01-01,{MARKER}, with a comma\n"
        f"{NOTE},p1\n"
        f'5,p1,2020-01-01,"{MARKER} "said" no\n'
    )
    (folder / "headless.csv").write_text(f"1,p1,2020-01-01,{NOTE}\n")
    (folder / "poison.txt").write_text(f"{NOTE} It was poison.")
    table = pa.table({"note_id": ["1"], "patient_id": ["p2"], "text": [f"{NOTE} No fever."]})
    (folder / "files").mkdir()
    pq.write_table(table, folder / "files/1.parquet", compression="none")
    whole = (folder / "files/1.parquet").read_bytes()
    write_deltalake(folder / "table", table)
    for damaged in (folder / "files/2.parquet", *folder.glob("table/*.parquet")):
        damaged.write_bytes(whole[: whole.rindex(MARKER.encode()) + len(MARKER)])


def write_corpus(source, folder):
    """The marker takes the place of words as long, so the offsets hold. Labels get it too."""
    shutil.copytree(source, folder / "corpus")
    for xml in (folder / "corpus").rglob("*.xml"):
        note = xml.with_name(xml.parent.name)
        note.write_text(re.sub(r"\A.{10}|\b[a-z]{10}\b", MARKER, note.read_text()))
        labelled = xml.read_text()
        for name in ("Polarity", "ContextualModality", "DocTimeRel", "Class", "Type"):
            labelled = re.sub(f"<{name}>[^<]+", f"<{name}>{MARKER}", labelled, count=1)
        xml.write_text(labelled)
    (folder / "corpus/Train/broken.xml").write_text(f"<data><{MARKER}></data>")
    shutil.copytree(folder / "corpus/Dev", folder / "poisoned")
    (note,) = folder.glob("poisoned/*/*_003")
    note.write_text(f"{note.read_text()} It was poison.")


@pytest.fixture(scope="module")
def run(root, shell, tmp_path_factory):
    """What privacy/driver.py printed at each step, with its JVM and workers, and what it left."""
    folder = tmp_path_factory.mktemp("privacy")
    for name in ("in", "events", "scratch"):
        (folder / name).mkdir()
    write_notes(folder / "in")
    write_corpus(root / "examples/thyme", folder / "in")
    shutil.copy(root / "conf/recipes/fine-tune.yaml", folder / "in")
    settings = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": (folder / "events").as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.local.dir": folder / "scratch",
    }
    done = shell(
        sys.executable,
        root / "tests/privacy/driver.py",
        cwd=folder,
        **as_variable(SMALL | PRELOADED | settings),
        PYTHONPATH=root / "tests/privacy",
        MLFLOW_TRACKING_URI=f"sqlite:///{folder}/mlflow.db",
        TMPDIR=folder / "scratch",
        TDG_DEBUG="",
    )
    output = {}
    for stream in (done.stdout, done.stderr):
        for step in f"start\n{stream}".split("\n== "):
            name, _, printed = step.partition("\n")
            output[name] = output.get(name, "") + printed
    (folder.parent / "output.json").write_text(json.dumps(output))
    return SimpleNamespace(folder=folder, output=output)


@pytest.mark.slow
def test_each_run_ends_as_planned_and_says_why(run):
    planned = {
        "bad rows": (0, "parsed 1 + unchanged 0 + rejected 3"),
        "torn rows": (3, "refused: at line 2"),
        "no header": (1, "--column"),
        "damaged file": (1, "Parquet"),
        "damaged later file": (3, "Parquet"),
        "parser fault": (5, "OSError"),
        "converter fault": (5, "OSError"),
        "convert": (0, "the XML is malformed"),
        "pairs": (0, "entailment"),
        "train": (0, "Registered models:/tdg/1"),
        "evaluate": (0, "macro_f1"),
        "failing cast": (5, "CAST_INVALID_INPUT"),
        "failing function": (5, "ValueError"),
        "damaged table": (5, "FAILED_READ_FILE"),
        "debug": (5, "CAST_INVALID_INPUT"),
    }
    codes = json.loads((run.folder / "codes.json").read_text())
    assert codes == {step: code for step, (code, _) in planned.items()}
    assert [step for step, (_, said) in planned.items() if said not in run.output[step]] == []
    assert "raise OSError(note.text)" in run.output["parse_notes"]


@pytest.mark.slow
def test_only_a_debug_run_prints_the_marker(run):
    assert [step for step, printed in run.output.items() if marked(printed)] == ["debug"]


def holds_marker(path):
    is_parquet = path.suffix == ".parquet"
    return marked(path.name) or marked(
        pq.read_table(path).to_pylist() if is_parquet else path.read_bytes()
    )


@pytest.mark.slow
def test_only_data_files_hold_the_marker(run):
    files = {
        str(path.relative_to(run.folder)): path for path in run.folder.rglob("*") if path.is_file()
    }
    for scanned in (
        r"lake/parsed/notes/_delta_log/\d+\.checkpoint\.parquet",
        r"lake/corpus/documents/_delta_log/\d+\.checkpoint\.parquet",
        r"lake/corpus/nli_pairs/_delta_log/\d+\.json",
        r"lake/parsed/runs/[^/]+\.parquet",
        r"lake/parsed/rejects/[^/]+\.parquet",
        r"lake/corpus/rejects/[^/]+\.parquet",
        r"lake/_state/.+\.json",
        r"model/model\.json",
        r"mlflow\.db",
        r"mlruns/.+/scores\.json",
        r"mlruns/.+/model\.json",
    ):
        assert any(re.fullmatch(scanned, name) for name in files), scanned
    holders = {
        os.path.dirname(name).removeprefix("lake/")  # noqa: PTH120
        for name, path in files.items()
        if not name.startswith(("in/", "events/")) and holds_marker(path)
    }
    certain = {"parsed/notes", "parsed/timeline", "corpus/documents", "corpus/nli_pairs"}
    possible = {"parsed/spans", "parsed/patient_timeline", "corpus/spans", "corpus/tlinks"}
    assert certain <= holders
    assert holders - certain - possible - {"review"} == set()


@pytest.mark.slow
def test_sparks_event_log_has_it_only_once_the_users_own_view_fails(run):
    (log,) = (path for path in (run.folder / "events").iterdir() if not path.name.startswith("."))
    ours, theirs = log.read_text().split('"step":"failing cast"', 1)
    assert "raise OSError(note.text)" in ours
    assert (marked(ours), marked(theirs)) == (False, True)
