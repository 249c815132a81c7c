"""Time parsers side by side on a file of tdg-news, with gold spans, on one thread.

python benchmarks/news_speed.py TDG_NEWS/dev.txt EXHAUSTIVE_NLI OTHER_MODEL...

Ratios are to the first model. An NLI model is timed on a sample of its pairs, and the rest are
counted. Any other links articles until `--seconds` have passed, and is scaled by their length.
"""

import random
import time
from pathlib import Path

import torch
import typer
from news_accuracy import read_articles
from threadpoolctl import threadpool_limits

from tdg_spark.core.documents import Document
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.loading import Model, load_linker
from tdg_spark.parsers.nli.candidates import open_slots
from tdg_spark.parsers.nli.parser import NliParser
from tdg_spark.parsers.nli.settings import PairScheme

SAMPLE_BUDGET = 512
"""A small sample has few pairs of like length, so larger batches would be mostly padding."""


def time_pairs(
    parser: NliParser, scheme: PairScheme, articles: list[Document], sample: int
) -> tuple[float, str]:
    pairs = [pair for it in articles for pair in parser.pairs(it, list(open_slots(it, scheme)))]
    drawn = random.Random(0).sample(pairs, min(sample, len(pairs)))
    list(parser.score(iter(pairs[:2])))
    start = time.perf_counter()
    list(parser.score(iter(drawn), SAMPLE_BUDGET))
    seconds = (time.perf_counter() - start) * len(pairs) / len(drawn)
    return seconds, f"{len(drawn)} of {len(pairs)} pairs"


def time_articles(linker: Linker, articles: list[Document], limit: float) -> tuple[float, str]:
    linker.link(articles[-1])
    start, done = time.perf_counter(), 0
    while done < len(articles) and time.perf_counter() - start < limit:
        linker.link(articles[done])
        done += 1
    seconds, sizes = time.perf_counter() - start, [len(it.note.text) for it in articles]
    return seconds * sum(sizes) / sum(sizes[:done]), f"{done} of {len(articles)} articles"


def main(articles: Path, models: list[Path], pairs: int = 64, seconds: float = 30) -> None:
    torch.set_num_threads(1)
    questions = [each.without_gold() for each in read_articles(articles)]
    totals = []
    for model in models:
        folder = open_folder(model)
        linker = load_linker(Model(folder), "cpu")
        with threadpool_limits(1):
            if isinstance(linker, NliParser):
                scheme = PairScheme.model_validate(folder.manifest["scheme"])
                total, timed = time_pairs(linker, scheme, questions, pairs)
            else:
                total, timed = time_articles(linker, questions, seconds)
        totals.append(total)
        rate = f"{len(questions) / total:.3g} articles a second"
        print(f"{folder.model_id}: {rate}, {totals[0] / total:,.0f} times; {timed}", flush=True)


if __name__ == "__main__":
    typer.run(main)
