import dataclasses
import json
import shutil

import pytest

from tdg_spark import TdgError
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.parsers.checkpoints import Checkpoint
from tdg_spark.parsers.ensemble import settings as ensemble
from tdg_spark.parsers.ensemble.builder import EnsembleBuilder
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Model, load_linker
from tdg_spark.parsers.onepass import teachers
from tdg_spark.parsers.onepass.settings import Recipe
from tdg_spark.parsers.onepass.training import OnePassTask
from tdg_spark.parsers.trainer import Trainer
from tdg_spark.workflows.training.learners import MarkupFolder, make_learner

HEAD = "date: 2020-05-01\n\nA [biopsy|B #b] on {3/4/2020|DATE #t}, a [rash|B #r after:b], "
AFTER, BEFORE = (HEAD + f"and a [fever|B {label}:r]." for label in ("after", "before"))
OTHER = "date: 2020-05-01\n\nA [cough|B #c] and a [fall|B before:c]."
FROZEN = {"adapter_rank": 0, "word_dropout": 0, "excerpt_share": 0, "head_lr": 0.01, "epochs": 40}


def recipe(shape=None, **settings):
    small = open_folder(None).manifest["shape"] | {"layers": 1, "int8": False, "node_size": 32}
    return Recipe.model_validate(FROZEN | {"shape": small | (shape or {})} | settings)


def task(folder, note, **settings):
    notes = [read_markup("note", note) if isinstance(note, str) else note, read_markup("2", OTHER)]
    return OnePassTask(notes, recipe(**settings), open_folder(None).encoder(), folder / "scratch")


def train(folder, note, **settings):
    learner = task(folder, note, **settings)
    list(Trainer(learner, recipe(**settings), Checkpoint(folder, {}), None).fit())
    learner.save(folder)
    return str(folder)


def fever(model):
    note = read_markup("note", AFTER)
    edges = load_linker(Model(open_folder(model)), "cpu").link(note.without_gold()).edges
    start = note.text.index("fever")
    child = next(it.span_id for it in note.spans if it.pieces and it.bounds[0] == start)
    return next(it for it in edges if (it.child_id, it.slot) == (child, "event"))


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    return train(tmp_path_factory.mktemp("after"), AFTER)


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return train(tmp_path_factory.mktemp("before"), BEFORE)


def test_the_share_weighs_the_teacher_against_the_gold(tmp_path, after, before):
    taught = train(tmp_path / "taught", BEFORE, teachers=[after], teacher_share=0.8)
    told = train(tmp_path / "told", BEFORE, teachers=[after], teacher_share=0.2)
    assert fever(taught).label == fever(after).label != fever(told).label == fever(before).label
    assert [fever(it).confidence for it in (taught, told)] == pytest.approx([0.8, 0.8], abs=0.15)


def test_an_ensembles_members_teach_as_they_would_one_by_one(tmp_path, after, before):
    (tmp_path / "both").mkdir()
    members = ensemble.Recipe(members=[after, before])
    EnsembleBuilder(members, tmp_path / "both").save(tmp_path / "both")
    together = train(tmp_path / "1", AFTER, teachers=[str(tmp_path / "both")], teacher_share=1)
    apart = train(tmp_path / "2", AFTER, teachers=[after, before], teacher_share=1)
    assert open_folder(together).model_id == open_folder(apart).model_id
    assert fever(together).confidence == pytest.approx(0.5, abs=0.12)


def test_a_teacher_links_a_note_whose_links_nobody_marked(tmp_path, after):
    unlinked = dataclasses.replace(read_markup("note", BEFORE), links_annotated=False)
    assert fever(train(tmp_path, unlinked, teachers=[after])).label == fever(after).label


def test_stored_scores_spare_the_teacher_and_give_the_same_weights(tmp_path, after, monkeypatch):
    first = open_folder(train(tmp_path, BEFORE, teachers=[after], epochs=3)).model_id
    monkeypatch.delattr(teachers, "load_onepass")
    assert open_folder(train(tmp_path, BEFORE, teachers=[after], epochs=3)).model_id == first


def test_a_teacher_that_does_not_fit_is_refused(tmp_path, after):
    with pytest.raises(TdgError, match="give the recipe its events_before"):
        task(tmp_path, AFTER, teachers=[after], shape={"events_before": 2})
    with pytest.raises(TdgError, match="knows other links"):
        task(tmp_path, AFTER, teachers=["starter"])
    with pytest.raises(TdgError, match="not a model folder"):
        task(tmp_path, AFTER, teachers=["nowhere"])
    other = shutil.copytree(after, tmp_path / "nli") / "model.json"
    other.write_text(json.dumps(json.loads(other.read_text()) | {"parser": "nli"}))
    with pytest.raises(TdgError, match="is neither"):
        task(tmp_path, AFTER, teachers=[str(other.parent)])


def test_a_run_does_not_resume_under_another_teacher(tmp_path, after, before):
    (tmp_path / "train").mkdir()
    for name, note in {"1.txt": AFTER, "2.txt": OTHER}.items():
        (tmp_path / "train" / name).write_text(note)
    source, checkpoint = MarkupFolder(tmp_path), Checkpoint(tmp_path, {})
    make_learner(recipe(teachers=[after]), source, checkpoint, 1, tmp_path / "scratch")
    with pytest.raises(TdgError, match="another teacher"):
        make_learner(recipe(teachers=[before]), source, checkpoint, 1, tmp_path / "scratch")
