"""Rows as Arrow batches of a bounded size, however large some of the rows are."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa

Row = dict[str, Any]


def in_batches(
    rows: Iterable[Row], schema: pa.Schema, weight: Callable[[Row], int], budget: int
) -> Iterator[pa.RecordBatch]:
    """A batch ends with the row that takes its weight to the budget."""
    held: list[Row] = []
    total = 0
    for row in rows:
        held.append(row)
        total += weight(row)
        if total >= budget:
            yield pa.RecordBatch.from_pylist(held, schema)
            held, total = [], 0
    if held:
        yield pa.RecordBatch.from_pylist(held, schema)
