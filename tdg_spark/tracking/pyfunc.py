"""A model folder as an MLflow pyfunc. Logged models name this module, so it cannot move."""

import json
import os
from dataclasses import asdict
from typing import Any

import pandas as pd
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from tdg_spark.concepts.loading import open_vocabulary
from tdg_spark.core.records import Note, as_day
from tdg_spark.core.redaction import redacted_errors
from tdg_spark.parsers.interface import Parser
from tdg_spark.parsers.loading import load_parser
from tdg_spark.parsers.naming import naming_concepts
from tdg_spark.tracking.models import choose_model

SIGNATURE = ModelSignature(
    Schema([ColSpec("string", "text"), ColSpec("string", "note_date", required=False)]),
    Schema([ColSpec("string", "parse")]),
)


class _Pyfunc:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    @redacted_errors()
    def predict(self, notes: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """Each note's parse, as the JSON of `tdg show --json`."""
        filled = notes.reindex(columns=["text", "note_date"]).astype(object).fillna("")
        records = (Note(text, as_day(date or None)) for text, date in filled.to_numpy())
        parses = (json.dumps(asdict(it), default=str) for it in self._parser.parse_many(records))
        return pd.DataFrame({"parse": list(parses)}, index=notes.index)


def _load_pyfunc(path: str) -> _Pyfunc:
    # Otherwise MLflow prints the whole frame when a column is missing or of another type.
    os.environ.setdefault("MLFLOW_DISABLE_SCHEMA_DETAILS", "true")
    return _Pyfunc(naming_concepts(load_parser(choose_model(path), None), open_vocabulary(None)))
