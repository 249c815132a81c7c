from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse
from tdg_spark.timeline.rules import Rules


@pytest.fixture(scope="session")
def predicted():
    """The parse of a note whose markup stands for what a model said."""

    def parse(marked, header="date: 2024-05-15\ndays: 1=? 2=? 3=? 4=?", sure=None, **rules):
        note = read_markup("n", f"{header}\n\n{marked}")
        spans = [replace(it, confidence=0.9) if it.pieces else it for it in note.spans]
        edges = [replace(it, confidence=sure) for it in note.edges]
        sentences = split_sentences(note.text)
        rules = TypeAdapter(Rules).validate_python(rules)
        return build_parse(note.note, sentences, spans, edges, rules=rules)

    return parse
