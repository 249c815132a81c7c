import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark import TdgError
from tdg_spark.core.conversion import has_cycle
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.nli.candidates import make_scheme, open_slots
from tdg_spark.parsers.nli.encoding import PairEncoder
from tdg_spark.parsers.nli.parser import NliParser
from tdg_spark.parsers.nli.settings import PUBLISHED, Recipe
from tdg_spark.parsers.nli.weights import class_indices, load_checkpoint, load_model, save_model

SCHEME = make_scheme(PUBLISHED["clinical"], {})
NOTE = "A [fall] on {Monday} caused [pain].\nThen [surgery] and [rest] for {a week}."
FILLER = st.integers(0, 300).map(lambda count: "word " * count)


@pytest.fixture(scope="module")
def loaded(tiny_checkpoint):
    model, encoder = load_checkpoint(Recipe(checkpoint=str(tiny_checkpoint)))
    return model.eval(), encoder


@given(FILLER, FILLER, FILLER, st.sampled_from([" ", "\n"]), st.integers(32, 128))
def test_truncation_keeps_mentions_and_hypothesis(loaded, marked, a, b, c, gap, length):
    model, tokenizer = loaded[0], loaded[1].tokenizer
    document = marked(f"{a}[right hemicolectomy] {b}{gap}[ileus] {c}")
    encoder = PairEncoder(tokenizer, length)
    slots = list(open_slots(document, SCHEME))[-1:]
    *_, (premise, hypothesis) = NliParser(model, encoder, SCHEME, 2).pairs(document, slots)
    (encoded,) = encoder.encode([premise], [hypothesis])
    kept, said, _ = tokenizer.decode(encoded["input_ids"]).split("[SEP]")
    assert said.strip() == hypothesis.lower()
    assert "right hemicolectomy" in kept and "ileus" in kept
    assert kept.strip().endswith(premise.text[premise.tail :].lower())
    assert len(encoded["input_ids"]) <= length or "word" not in kept


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], (2, 1, 0)),
        (["contradiction", "entailment", "neutral"], (1, 2, 0)),
        (["entailment", "not_entailment"], (0, 1, 1)),
    ],
)
def test_classes_are_read_from_the_checkpoint(names, expected):
    found = class_indices(transformers.BertConfig(id2label=dict(enumerate(names))))
    assert (found["entailment"], found["neutral"], found["contradiction"]) == expected


def test_a_checkpoint_with_no_classes_needs_them_in_the_recipe():
    encoder = str(open_folder(None).encoder())
    with pytest.raises(TdgError, match="classes: "):
        load_checkpoint(Recipe(checkpoint=encoder))
    order = ["neutral", "entailment", "contradiction"]
    model, _ = load_checkpoint(Recipe(checkpoint=encoder, classes=order))
    assert (model.classifier.out_features, class_indices(model.config)["entailment"]) == (3, 1)


def test_a_checkpoints_own_classes_win(tiny_checkpoint):
    order = ["entailment", "neutral", "contradiction"]
    model, _ = load_checkpoint(Recipe(checkpoint=str(tiny_checkpoint), classes=order))
    assert class_indices(model.config)["entailment"] == 2


class LovesOverlap(NliParser):
    def score(self, pairs, token_budget=None):
        return (-0.1 if "same time" in hypothesis else -3 for _, hypothesis in pairs)


def test_decoding_is_acyclic_unless_argmax_is_asked_for(loaded, marked):
    document = marked("[a] and [b]")
    published, ours = (
        LovesOverlap(*loaded, SCHEME, 2, acyclic=acyclic).link(document).edges
        for acyclic in (False, True)
    )
    assert (has_cycle(published), has_cycle(ours)) == (True, False)
    assert sorted(edge.label for edge in ours if edge.slot == "event") == ["Depend-on", "OVERLAP"]


def test_batches_do_not_change_scores(loaded, marked):
    document, parser = marked(NOTE), NliParser(*loaded, SCHEME, 2)
    pairs = list(parser.pairs(document, list(open_slots(document, SCHEME))))
    alone, together = (list(parser.score(iter(pairs), budget)) for budget in (1, 4096))
    assert alone == pytest.approx(together, abs=1e-6)
    assert len(set(alone)) > len(pairs) / 2


def test_a_batch_that_does_not_fit_is_scored_in_smaller_ones(loaded, marked):
    document, parser = marked(NOTE), NliParser(*loaded, SCHEME, 2)
    pairs = list(parser.pairs(document, list(open_slots(document, SCHEME))))
    expected, refused = list(parser.score(iter(pairs))), []

    def fill(_module, _inputs, output):
        if len(output.logits) > 3:
            refused.append(len(output.logits))
            raise torch.OutOfMemoryError("CUDA out of memory.")

    with loaded[0].register_forward_hook(fill):
        assert list(parser.score(iter(pairs))) == pytest.approx(expected, abs=1e-6)
    assert refused


def test_reranking_scores_only_the_shortlist(loaded, marked, starter):
    document = marked(NOTE)
    shortlist = starter.shortlist(document, 1)
    assert shortlist["fall", "timex"] == ["Monday"]
    slots = list(open_slots(document, SCHEME, shortlist))
    assert max(len(slot.candidates) for slot in slots) == 2
    edges = NliParser(*loaded, SCHEME, 2, lambda _: shortlist).link(document).edges
    assert len(edges) == 1 + len(slots)
    for edge in edges[1:]:
        assert edge.parent_id in (None, "doctime", *shortlist[edge.child_id, edge.slot])


def test_a_damaged_folder_is_named(loaded, tmp_path):
    save_model(tmp_path, "tiny", *loaded, SCHEME)
    (tmp_path / "nli/config.json").unlink()
    with pytest.raises(TdgError, match="is damaged"):
        load_model(open_folder(tmp_path), "cpu", None, True)
