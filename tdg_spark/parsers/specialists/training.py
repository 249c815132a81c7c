"""Fitting the specialists to the rows of `corpus/specialist_features`."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import OVERLAP, SIMULTANEOUS
from tdg_spark.parsers.checkpoints import MetricPoint
from tdg_spark.parsers.specialists.examples import DOCTIME_TASK, OTHER, RIGHT, WRONG
from tdg_spark.parsers.specialists.features import HASH_BITS
from tdg_spark.parsers.specialists.linear import Linear
from tdg_spark.parsers.specialists.parser import SpecialistParser
from tdg_spark.parsers.specialists.settings import FAMILIES, Recipe
from tdg_spark.parsers.specialists.weights import save_model

COLUMNS = ("doc_id", "position", "label", "reversed", "features")
TASKS = ("local", "sectime", DOCTIME_TASK, "overlap", "causal", "narrative")
_MARGIN_SCALE = 2.0
"""An SVM gives margins, not probabilities. Times this, a clear win is about 0.9 after a softmax."""

_WORDY = ("ngrams", "sequences", "pos", "dependency")


class SpecialistLearner:
    """`rows_of` gives one task's training rows, so that only one task is in memory at a time."""

    def __init__(self, rows_of: Callable[[str], pa.Table], untrained: SpecialistParser) -> None:
        self._rows_of = rows_of
        self._classifiers: dict[str, Linear] = {}
        self._parser = dataclasses.replace(untrained, classifiers=self._classifiers)
        self.facts: dict[str, float] = {"terms": len(untrained.terms.hashes)}

    def fit(self) -> Iterator[MetricPoint]:
        recipe, metrics = self._parser.recipe, dict[str, float]()
        for task in TASKS:
            if ("sectime" if task == DOCTIME_TASK else task) not in recipe.without:
                rows = self._rows_of(task)
                if len(rows) or task == "causal":
                    self._classifiers[task] = fit_classifier(task, rows, recipe)
                    metrics[f"{task}_rows"] = len(rows)
        if not any(metrics.values()):
            raise TdgError("There is nothing to learn from: check the train split and `without`.")
        yield MetricPoint(1, 1, metrics, is_epoch=True)

    def parser(self) -> SpecialistParser:
        return self._parser

    def save(self, path: Path) -> None:
        save_model(path, self._parser)


def fit_classifier(task: str, rows: pa.Table, recipe: Recipe) -> Linear:
    """A linear SVM for the sectime specialist, and maximum entropy for the others."""
    labels = np.array(rows["label"].to_pylist(), dtype=str)
    if task == "causal":
        counts = [(labels == verdict).sum() + 1 for verdict in (RIGHT, WRONG)]
        return _constant([RIGHT, WRONG], np.log(counts), [])
    if task == "overlap":  # It is binary, under the name that the corpus uses most.
        name = max((OVERLAP, SIMULTANEOUS), key=lambda each: (labels == each).sum())
        labels = np.where(labels == OTHER, OTHER, name)
    flips = Counter(zip(labels.tolist(), rows["reversed"].to_pylist(), strict=True))
    classes = sorted(set(labels.tolist()))
    flipped = [label for label in classes if flips[label, True] > flips[label, False]]
    matrix, numbers = _matrix(rows, recipe)
    if len(classes) == 1 or not len(numbers):
        return _constant(classes, np.log([(labels == each).sum() for each in classes]), flipped)
    if task in ("sectime", DOCTIME_TASK):
        model = LinearSVC(C=recipe.sectime_c, random_state=recipe.seed)
    else:
        model = LogisticRegression(C=getattr(recipe, f"{task}_c"), max_iter=500, tol=1e-3)
    order = np.lexsort([rows[name].to_numpy() for name in ("position", "doc_id")])
    families = np.array(FAMILIES)[numbers >> HASH_BITS]
    damping = np.where(np.isin(families, _WORDY), recipe.wordy_scale, 1).astype(np.float32)
    model.fit(matrix[order] @ diags(damping), labels[order])
    scale = _MARGIN_SCALE if isinstance(model, LinearSVC) else 1
    weights, bias = (model.coef_ * damping).T * scale, model.intercept_ * scale
    if len(classes) == 2:  # scikit-learn keeps only the second class's side.
        weights, bias = np.hstack([np.zeros_like(weights), weights]), np.array([0, *bias])
    weights = np.ascontiguousarray(weights, dtype=np.float32)
    return Linear(classes, numbers, weights, bias.astype(np.float32), flipped)


def _matrix(rows: pa.Table, recipe: Recipe) -> tuple[csr_matrix, NDArray[np.int32]]:
    """The rows over the features that are kept, and those features' numbers."""
    chunks = rows["features"].chunks
    sizes = np.concatenate([chunk.value_lengths().to_numpy() for chunk in chunks])
    values = np.concatenate([chunk.flatten().to_numpy() for chunk in chunks])
    seen, starts = np.unique(values), np.concatenate([[0], sizes.cumsum(dtype=np.int64)])
    ones = np.ones(len(values), dtype=np.float32)
    matrix = csr_matrix((ones, seen.searchsorted(values), starts), (len(rows), len(seen)))
    dropped = [at for at, family in enumerate(FAMILIES) if family in recipe.without]
    kept = ~np.isin(seen >> HASH_BITS, dropped)
    if recipe.min_documents > 1:
        _, document = np.unique(rows["doc_id"].to_numpy(), return_inverse=True)
        members = csr_matrix((np.ones(len(rows), np.float32), (document, np.arange(len(rows)))))
        kept &= (members @ matrix).getnnz(axis=0) >= recipe.min_documents
    return matrix[:, kept], seen[kept]


def _constant(classes: list[str], bias: NDArray[np.float64], flipped: list[str]) -> Linear:
    numbers, weights = np.zeros(0, np.int32), np.zeros((0, len(classes)), np.float32)
    return Linear(classes, numbers, weights, bias.astype(np.float32), flipped)
