"""Writing `corpus/nli_pairs` on the executors."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pyspark.sql import functions as F

from tdg_spark.core.documents import Document
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.lake.corpus.examples import AnnotatedCorpus
from tdg_spark.lake.spark.execution import persisted
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.locks import Lock
from tdg_spark.lake.store.tables import Lake
from tdg_spark.parsers.nli.candidates import count_labels, make_scheme
from tdg_spark.parsers.nli.pairs import sample_pairs
from tdg_spark.parsers.nli.settings import PairScheme, PairSettings


@dataclass(frozen=True)
class Summary:
    """`pairs` counts by split and label; `slots` by split, kind of slot, and whether it reached."""

    settings: PairSettings
    skipped: int
    pairs: Counter[tuple[str, str]]
    slots: Counter[tuple[str, str, bool]]


def write_pairs(
    lake: Lake, lock: Lock, name: str, settings_for: Callable[[str], PairSettings]
) -> Summary:
    """Replace a corpus's pairs. `settings_for` is given the corpus's format."""
    corpus = AnnotatedCorpus(lake, lock, name)
    settings = settings_for(corpus.source_format)
    counted = corpus.documents("train").flatMap(with_redacted_errors(lambda it: [count_labels(it)]))
    scheme = make_scheme(settings, counted.fold(Counter(), Counter.__add__))
    slots = corpus.rows(lambda document: _slots(document, scheme), schemas.NLI_SLOT)
    with persisted(slots):
        pairs = slots.select("*", F.inline("pairs"))
        corpus.replace(lake.nli_pairs, pairs, scheme.model_dump_json())
        labels = pairs.groupBy("split", "label").count().collect()
        reach = slots.groupBy("split", "slot", "reached").count().collect()
    return Summary(
        settings,
        corpus.skipped,
        Counter({(split, label): count for split, label, count in labels}),
        Counter({(split, slot, reached): count for split, slot, reached, count in reach}),
    )


def _slots(document: Document, scheme: PairScheme) -> Iterator[dict[str, Any]]:
    for slot, draw, pairs, reached in sample_pairs(document, scheme):
        rows = [
            {
                **pair._asdict(),
                "premise": pair.premise.text,
                "mentions": pair.premise.mentions,
                "tail": pair.premise.tail,
                "position": position,
            }
            for position, pair in enumerate(pairs)
        ]
        head = {"child_id": slot.child.span_id, "slot": slot.slot, "draw": float(draw)}
        yield head | {"reached": reached, "pairs": rows}
