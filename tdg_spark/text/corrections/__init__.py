"""Rules that overrule a model where the words leave no doubt. docs/dates.md lists them."""

from collections.abc import Sequence

from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Sentence, Span
from tdg_spark.text.corrections.anchors import correct_anchors
from tdg_spark.text.corrections.dating import correct_dating
from tdg_spark.text.corrections.draft import Draft
from tdg_spark.text.corrections.entries import correct_entries
from tdg_spark.text.corrections.order import correct_order
from tdg_spark.text.corrections.spans import correct_spans
from tdg_spark.text.corrections.status import correct_status


def correct(
    note: Note,
    sentences: Sequence[Sentence],
    spans: Sequence[Span],
    edges: Sequence[Edge],
    day_first: bool = False,
) -> tuple[Sequence[Span], Sequence[Edge]]:
    """The graph, still acyclic and with every slot filled.

    Spans with no confidence are a corpus's annotations, and their graph is returned as it is.
    """
    if [span.span_id for span in spans if span.confidence is None] != [DOCTIME_ID]:
        return spans, edges
    draft = Draft(note, sentences, spans, edges)
    correct_spans(draft, day_first)
    passages = draft.passages()
    correct_status(draft, passages)
    correct_entries(draft, passages)
    for passage in passages:
        correct_dating(draft, passage)
        correct_order(draft, passage)
    correct_anchors(draft, passages)
    return draft.finish()
