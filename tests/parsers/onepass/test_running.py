import json
import shutil

import pytest
import torch

import tdg_spark
from tdg_spark import Note, TdgError
from tdg_spark.core.scores import score
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER


@pytest.fixture(scope="module")
def documents():
    return read_folder(STARTER / "notes/dev")[::4]


def reshaped(folder, **changes):
    shutil.copytree(STARTER / "model", folder)
    manifest = json.loads((folder / "model.json").read_text())
    manifest["shape"] |= changes
    (folder / "model.json").write_text(json.dumps(manifest))
    return folder


def test_int8_is_close_to_fp32(starter, documents, tmp_path):
    exact = tdg_spark.load(
        reshaped(tmp_path / "model", int8=False), device="cpu", vocabulary="none"
    )
    assert starter.network.int8 and not exact.network.int8
    ours, theirs = (
        score(documents, parser.parse_many(each.note for each in documents))
        for parser in (starter, exact)
    )
    for name in ("event", "time", "timex_edge"):
        assert ours[name].f1 == pytest.approx(theirs[name].f1, abs=0.03)


def test_int8_gives_a_window_the_same_vectors_in_any_batch(starter):
    from tdg_spark.parsers.folder import open_folder
    from tdg_spark.parsers.onepass.windows import NoteTokenizer, cut_windows

    reader = NoteTokenizer(open_folder(None).encoder())
    notes = [reader.words("Fever since May."), reader.words("No rash was seen on either arm. " * 5)]
    windows = [next(cut_windows(number, words, 160)) for number, words in enumerate(notes)]
    with torch.inference_mode():
        alone, together = (starter.network(reader.collate(notes, windows[:n])) for n in (1, 2))
    assert torch.equal(alone, together[: len(alone)])


def test_overlap_gives_the_same_parses_and_reads_only_a_little_ahead(
    starter, documents, monkeypatch
):
    notes = [Note(""), *(each.note for each in documents)]
    expected = list(starter.parse_many(notes, token_budget=8))
    monkeypatch.setattr(starter, "overlap", True)
    assert list(starter.parse_many(notes, token_budget=8)) == expected
    assert list(starter.parse_many([])) == []
    stream = iter(notes)
    next(starter.parse_many(stream, token_budget=1))
    assert len(list(stream)) == len(notes) - 3


def test_more_layers_than_the_encoder_has_are_refused(tmp_path):
    with pytest.raises(TdgError, match="layers <= 6"):
        tdg_spark.load(reshaped(tmp_path / "model", layers=7))
