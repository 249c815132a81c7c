"""Scoring models, or a system's files, against one split of a corpus."""

from collections.abc import Sequence
from typing import Any

from tdg_spark.core import evaluation
from tdg_spark.core.documents import Document
from tdg_spark.lake.corpus.queries import corpus_documents
from tdg_spark.lake.spark.session import start_spark
from tdg_spark.lake.store.tables import Lake
from tdg_spark.parsers.loading import Model
from tdg_spark.workflows.evaluation.predictions import predict


class GoldSplit:
    """A split's gold `documents`. Where a model is asked for, None stands for the rules."""

    def __init__(self, lake: str, name: str, split: str | None) -> None:
        self._lake, self._name, self._split = Lake(start_spark(), lake), name, split
        self.documents = list(corpus_documents(self._lake, name, split))

    def predict(
        self, model: Model | None, end_to_end: bool, device: str | None
    ) -> tuple[str, list[Document]]:
        """The model's id, and its predictions."""
        return predict(
            self._lake, self._name, self._split, self.documents, model, end_to_end, device
        )

    def score(
        self, source: str, predicted: Sequence[Document], on_gold_spans: bool, model: Model | None
    ) -> dict[str, Any]:
        """The scores of `tdg evaluate --json`. `source` names what made the predictions."""
        scores = {
            "corpus": self._name,
            "split": self._split,
            "model": source,
            "spans": "gold" if on_gold_spans else "predicted",
            **evaluation.evaluate(self.documents, {each.doc_id: each for each in predicted}),
        }
        if on_gold_spans and not (model and model.folder.parser == "specialists"):
            # A graph gives DocTimeRel only for the events that hang on DocTime.
            scores["details"].pop("doc_time_rel", None)
        return scores
