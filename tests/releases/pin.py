"""Write the fixtures of a release: python tests/releases/pin.py tests/releases/COMMIT

Run it with the Python of a checkout of that release. Everything is written by that release's own
commands. The archives keep the files' times, which a lake's sync marker rests on.
"""

import base64
import contextlib
import dataclasses
import datetime
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import mlflow
import psutil
import pyarrow as pa
import surface
import transformers
import yaml
from deltalake import write_deltalake
from pyspark.sql import SparkSession

import tdg_spark
from tdg_spark.commands.app import app
from tdg_spark.core.documents import Document
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Model, load_linker
from tdg_spark.tracking import pyfunc

ROOT = Path(tdg_spark.__file__).parents[1]
CORPUS = "--lake lake --name thyme"
DATE = "2020-05-01"
MARKED_NOTE = """HISTORY OF PRESENT ILLNESS
A [biopsy|B #b in:t] on {March 4, 2020|DATE #t}, then a [fever|B after:b].

FAMILY HISTORY
[Stroke|B other].

PLAN
An [MRI|A in:n] {next week|DATE #n}."""
NOTE = """HISTORY OF PRESENT ILLNESS
A biopsy on March 4, 2020, then a fever.

FAMILY HISTORY
Stroke.

PLAN
An MRI next week."""
MINI_LM = json.loads((ROOT / "tdg_spark/starter/model/model.json").read_text())["shape"]


def tdg(line):
    assert not app(line.split(), standalone_mode=False), line


def write_notes(name, *notes):
    columns = "note_id", "patient_id", "note_date", "text"
    records = (it if isinstance(it, dict) else dict(zip(columns, it, strict=True)) for it in notes)
    Path("sources", name).write_text("\n".join(map(json.dumps, records)))
    return f"parse --lake lake --notes sources/{name}"


def document_reference(note_id, text, *replaces):
    attachment = {"contentType": "text/plain", "data": base64.b64encode(text.encode()).decode()}
    return {
        "resourceType": "DocumentReference",
        "id": note_id,
        "subject": {"reference": "Patient/mrn-numbat"},
        "date": DATE,
        "content": [{"attachment": attachment}],
        "relatesTo": [
            {"code": "replaces", "target": {"reference": f"DocumentReference/{each}"}}
            for each in replaces
        ],
    }


def write_corpus():
    shutil.copytree(ROOT / "examples/thyme", "sources/thyme")
    Path("sources/thyme/Train/ID001_clinic_099.xml").write_text("<data>")
    tdg(f"convert {CORPUS} --corpus sources/thyme --format thyme")
    tdg(f"pairs {CORPUS}")
    tdg(f"features {CORPUS}")


def write_models():
    """Small ones, in each way of storing weights: adapters, tuned layers, whole, and linear."""
    for split in ("train", "dev"):
        Path("marked", split).mkdir(parents=True)
        Path("marked", split, "note.txt").write_text(f"date: {DATE}\n\n{MARKED_NOTE}")
    write_tiny_bert()
    shape = {"node_size": 16, "cues": ["position", "paragraphs", "quotations", "connectives"]}
    onepass = {"epochs": 60, "head_lr": 0.01, "word_dropout": 0, "excerpt_share": 0}
    on_hub = shape | {key: MINI_LM[key] for key in ("encoder", "encoder_revision")} | {"layers": 1}
    train("onepass", "--corpus marked", shape=on_hub, adapter_rank=2, **onepass)
    for name, tuned_layers in ("frozen", 0), ("tuned", 1):
        own = shape | {"encoder": "bert", "rankers": 2}
        train(
            name, "--corpus marked", shape=own, adapter_rank=0, tuned_layers=tuned_layers, **onepass
        )
        shutil.copytree("bert", f"models/{name}/encoder")
    train(
        "ensemble", "--corpus marked", parser="ensemble", members=["models/frozen", "models/tuned"]
    )
    shutil.rmtree("models/frozen")
    train("nli", CORPUS, parser="nli", checkpoint="bert", epochs=1, lr=0.0001)
    train("specialists", CORPUS, parser="specialists", min_documents=1)
    mlflow.pyfunc.save_model(
        "models/pyfunc",
        loader_module=pyfunc.__name__,
        data_path="models/onepass",
        signature=pyfunc.SIGNATURE,
        pip_requirements=[],
    )


def write_tiny_bert():
    letters = "abcdefghijklmnopqrstuvwxyz0123456789.,"
    words = NOTE.lower().replace(",", " ").replace(".", " ").split()
    words += ["happened", "before", "after", "during", "parent", "child", "node", "sentence"]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = dict.fromkeys([*special, *letters, *(f"##{it}" for it in letters), *words])
    vocabulary = {token: number for number, token in enumerate(tokens)}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.3,
        id2label={0: "neutral", 1: "contradiction", 2: "entailment"},
    )
    transformers.set_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained("bert")
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained("bert")


def train(name, data, **recipe):
    Path("recipe.yaml").write_text(yaml.dump(recipe | {"name": name}))
    tdg(f"train {data} --recipe recipe.yaml --output models/{name}")


def write_parsed():
    """Every table gets rows, and `_state` every kind of file."""
    tdg(write_notes("erased.jsonl", ("note-bilby", "mrn-bilby", DATE, "Mr. Bilby has a rash.")))
    tdg("erase --lake lake --patient mrn-bilby --yes")
    notes = [
        ("note-quokka-1", "mrn-quokka", DATE, "Ms. Quokka had a stroke in March 2016."),
        ("note-quokka-2", "mrn-quokka", DATE, None),
        ("note-wombat", "mrn-wombat", DATE, "Mr. Wombat had an appendectomy on 12 April 2020."),
        (7.0, " 42.0 ", None, "Zoë 🙂 has had a cough\r\nsince 2019."),
    ]
    tdg(write_notes("notes.jsonl", *notes))
    draft = document_reference("draft", "She has gout.")
    tdg(write_notes("draft.ndjson", draft))
    tdg(write_notes("final.ndjson", document_reference("final", "She has asthma.", "draft")))
    row = {"note_id": "note-dingo", "patient_id": "mrn-dingo", "text": NOTE}
    row |= {"note_date": DATE, "modified": datetime.datetime(2020, 5, 1, 12)}
    feed = {"delta.enableChangeDataFeed": "true"}
    write_deltalake("sources/ward", pa.Table.from_pylist([row]), configuration=feed)
    location = Path("sources/ward").absolute()
    SparkSession.active().sql(f"CREATE TABLE ward USING delta LOCATION '{location}'")
    tdg("parse --lake lake --notes ward --change-feed --model models/specialists")
    tdg("parse --lake lake --notes ward --modified-column modified")
    kill_a_run()


def kill_a_run():
    command = [Path(sys.executable).with_name("tdg"), "parse", "--lake", "lake", "--notes"]
    run = psutil.Popen([*command, "sources/draft.ndjson"], stderr=subprocess.DEVNULL)
    listed = Path("lake/_state/unlisted_runs.json")
    while not (listed.exists() and listed.stat().st_size):
        assert run.poll() is None
        time.sleep(0.05)
    time.sleep(0.3)
    for process in [run, *run.children(recursive=True)]:
        process.kill()


def predictions():
    """What the models say before any rule, since a later release may correct the rules."""
    spans = tdg_spark.load("models/onepass", device="cpu").parse(NOTE, DATE).spans
    bare = [[it.span_id, it.kind, it.start_char, it.end_char, it.text] for it in spans]
    day = datetime.date.fromisoformat(DATE)
    document = Document("", NOTE, day, tuple(tdg_spark.Span(*it) for it in bare))
    edges = {}
    for name in ("onepass", "tuned", "ensemble", "nli", "specialists"):
        graph = load_linker(Model(open_folder(f"models/{name}")), "cpu").link(document)
        edges[name] = [dataclasses.astuple(edge)[:5] for edge in graph.edges]
    confidences = [span.confidence for span in spans]
    return {"text": NOTE, "date": DATE, "spans": bare, "confidences": confidences, "edges": edges}


def archive(path, *folders):
    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(path, "w:xz", format=tarfile.PAX_FORMAT) as tar:
        for folder in folders:
            tar.add(folder, filter=anonymous)


def main(output):
    output.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_corpus()
        write_models()
        write_parsed()
        archive(output / "lake.tar.xz", "lake", "sources")
        archive(output / "models.tar.xz", "models")
        jobs = sorted(path.name for path in ROOT.glob("jobs/*.py"))
        public = {"commands": surface.commands(), "names": surface.names(), "jobs": jobs}
        for name, content in ("surface", public), ("predictions", predictions()):
            (output / f"{name}.json").write_text(json.dumps(content, indent=1, default=str) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
