"""The three-rule baseline, on given spans."""

import bisect
from collections.abc import Iterator

from tdg_spark.core import labels
from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.records import Edge
from tdg_spark.text.sentences import sentences_of


class RuleParser:
    """A timex depends on DocTime. An event lies in its sentence's first timex, or else before
    DocTime, and overlaps the previous event. With no text, no sentence is known to hold a timex.
    """

    def link(self, document: Document, token_budget: int | None = None) -> Graph:
        return Graph(tuple(self._edges(document)))

    def _edges(self, document: Document) -> Iterator[Edge]:
        assert document.doctime is not None
        doctime = document.doctime.span_id
        starts = [sentence.start_char for sentence in sentences_of(document)]
        sentence = {
            span.span_id: bisect.bisect(starts, span.bounds[0])
            for span in document.spans
            if span.pieces and starts
        }
        times = [span.span_id for span in document.spans if span.kind != labels.EVENT]
        first_time = {sentence[time]: time for time in reversed(times) if time in sentence}
        for time in times:
            yield Edge(time, "timex", None if time == doctime else doctime, labels.DEPEND_ON)
        previous = None
        for event in (span.span_id for span in document.spans if span.kind == labels.EVENT):
            container = first_time.get(sentence.get(event, -1))
            label = labels.CONTAINS if container else labels.AFTER
            yield Edge(event, "timex", container or doctime, label)
            yield Edge(event, "event", previous, labels.OVERLAP if previous else labels.DEPEND_ON)
            previous = event
