"""`parsed/concepts`: each concept that the lake uses, beside itself and each of its ancestors.

A concept is added before the notes that use it, since merging episodes reads its ancestors.
"""

from collections.abc import Collection

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from tdg_spark.concepts.vocabulary import Vocabulary
from tdg_spark.core.errors import TdgError
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.tables import Lake
from tdg_spark.timeline.episodes.vaguer import Ancestors


def used_concepts(notes: DataFrame) -> set[str]:
    """The ids in some rows of `parsed/notes`."""
    ids = notes.select(F.explode("parse.timeline.concept_id")).distinct()
    return {row[0] for row in ids.collect() if row[0]}


def add_concepts(lake: Lake, vocabulary: Vocabulary, ids: Collection[str], run_id: str) -> None:
    """Add those that are missing, and replace those that came from another vocabulary."""
    held = _vocabularies(lake) if ids else {}
    wanted = sorted(it for it in ids if held.get(it) != vocabulary.identity)
    rows = [
        (*concept, ancestor.concept_id, ancestor.concept_name, vocabulary.identity, run_id)
        for concept in filter(None, map(vocabulary.concept, wanted))
        for ancestor in (concept, *vocabulary.ancestors(concept.concept_id))
    ]
    if not rows:
        return
    table = pa.table(list(zip(*rows, strict=True)), schema=to_arrow_schema(schemas.CONCEPTS))
    added = lake.spark.createDataFrame(table).coalesce(1)
    if held.keys().isdisjoint(wanted):
        lake.concepts.append(added)
    else:
        lake.concepts.replace(added, added, key="concept_id")


def drop_unused_concepts(lake: Lake) -> None:
    held = _vocabularies(lake).keys()
    if held and (unused := sorted(held - used_concepts(lake.notes.read()))):
        keys = lake.spark.createDataFrame(pa.table({"concept_id": unused}))
        lake.concepts.delete(keys, key="concept_id")


def stored_ancestors(lake: Lake) -> Ancestors:
    """Only those ancestors that the lake uses too, since no others can be in a patient's notes."""
    if lake.concepts.is_blank():
        return {}
    listed = lake.concepts.read().groupBy("concept_id").agg(F.collect_set("ancestor_id"))
    above = {concept: set(ancestors) for concept, ancestors in listed.collect()}
    return {it: (ancestors & above.keys()) - {it} for it, ancestors in above.items()}


def check_default_vocabulary(lake: Lake) -> None:
    """A run that forgets --vocabulary must not take a whole lake back to MeSH."""
    if any(not it.startswith("mesh") for it in _vocabularies(lake).values()):
        raise TdgError(
            "The lake is linked to a vocabulary of your own: give it again with --vocabulary. "
            "To link the lake to MeSH instead, give --vocabulary mesh."
        )


def _vocabularies(lake: Lake) -> dict[str, str]:
    """The identity of the vocabulary that each concept came from."""
    if lake.concepts.is_blank():
        return {}
    own = lake.concepts.read().where(F.col("concept_id") == F.col("ancestor_id"))
    return {row.concept_id: row.vocabulary for row in own.collect()}
