"""Score the seeds of one recipe on a file of tdg-news, with gold spans.

python benchmarks/news_accuracy.py TDG_NEWS/dev.txt models/onepass-news-fast/seed-* [--vectors DIR]

Each seed's figure is that of `tdg evaluate`. This adds their mean, with a bootstrap over articles.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from safetensors import safe_open
from scipy.stats import bootstrap

from tdg_spark.core.calibration import ScoredItem, calibration
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.scores import correctness, score_document
from tdg_spark.formats.corpora.tdg import read_tdg
from tdg_spark.parsers.folder import WEIGHTS, open_folder
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.loading import Model, load_linker
from tdg_spark.parsers.onepass.layer_cache import LayerCache
from tdg_spark.parsers.onepass.network import Network
from tdg_spark.parsers.onepass.parser import OnePassParser
from tdg_spark.parsers.onepass.weights import is_encoder_weight
from tdg_spark.workflows.evaluation.predictions import link_all


def read_articles(path: Path) -> list[Document]:
    articles = []
    for result in read_tdg(path.name, path.read_text(encoding="utf-8")):
        if isinstance(result, Reject):
            raise typer.BadParameter(f"{path}: {result.doc_id}: {result.reason}")
        articles.append(result.document)
    return articles


def load(model: Path, vectors: Path | None) -> Linker:
    linker = load_linker(Model(open_folder(model)), None)
    if vectors:
        if not isinstance(linker, OnePassParser):
            raise typer.BadParameter("it is for a single one-pass model.", param_hint="--vectors")
        with safe_open(model / WEIGHTS, "numpy") as file:
            names = file.keys()
        if any(name.endswith(".up") or is_encoder_weight(name) for name in names):
            raise typer.BadParameter(f"{model} has no frozen encoder.", param_hint="--vectors")
        if not isinstance(linker.network, Network):
            raise typer.BadParameter("it is for fp32 vectors alone.", param_hint="--vectors")
        linker.network.cache = LayerCache(vectors, linker.shape)
    return linker


def describe(scored: list[ScoredItem]) -> str:
    found = calibration(scored)
    filters = (
        f"{level} keeps {kept['count'] / found['count']:.0%} at precision {kept['precision']:.3f}"
        for level, kept in found["at_least"].items()
    )
    return "; ".join([f"calibration error {found['error']:.3f}", *filters])


def main(
    articles: Path,
    models: list[Path],
    vectors: Annotated[
        Path | None, typer.Option(help="A folder in which seeds share a frozen encoder's vectors.")
    ] = None,
) -> None:
    gold, scores, scored = read_articles(articles), [], []
    for model in models:
        pairs = list(zip(gold, link_all(load(model, vectors), gold), strict=True))
        scores.append([score_document(*pair)["news"].f1 for pair in pairs])
        scored += [each for pair in pairs for each in correctness(*pair)["edges"]]
        print(f"{model}: macro F1 {np.mean(scores[-1]):.4f}", flush=True)
    low, high = bootstrap(
        (np.mean(scores, axis=0),), np.mean, method="percentile", rng=0
    ).confidence_interval
    print(f"Mean {np.mean(scores):.4f}, 95% interval {low:.3f} to {high:.3f}")
    print(f"Edges: {describe(scored)}")


if __name__ == "__main__":
    typer.run(main)
