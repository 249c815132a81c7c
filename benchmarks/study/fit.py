"""Fit the rankers that join episodes and choose their days, on labels/charts.

python -m benchmarks.study.fit
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file

import tdg_spark
from benchmarks.study.charts import Chart, read_charts
from benchmarks.study.scoring import Truth, is_right_end, is_right_start, matches, read_truth
from tdg_spark.timeline.episodes import day_choice, joining
from tdg_spark.timeline.episodes.claims import as_claims
from tdg_spark.timeline.episodes.date_windows import LAST_DAY
from tdg_spark.timeline.episodes.drafts import Draft, draft_episodes
from tdg_spark.timeline.episodes.offers import Offers
from tdg_spark.timeline.episodes.ranker import FOLDER, Option
from tdg_spark.timeline.episodes.record import Record

_CHARTS = Path(__file__).parents[2] / "labels/charts"
_SEEDS, _UNITS, _EPOCHS, _BATCH = 3, 32, 12, 32
_RATE, _DECAY, _DROPOUT, _WORD_DROPOUT = 0.004, 0.3, 0.2, 0.6
_UNJUDGED = 3
"""Where the truth lists neither draft, one in so many teaches that the rules stand."""
_LEAST_USES = 12
"""A feature is kept if so many choices have it."""


class Choice(NamedTuple):
    options: list[Option]
    right: list[bool]


def choices(chart: Chart, truth: Sequence[Truth]) -> Iterator[tuple[str, Choice]]:
    """One patient's, each with the name of its ranker. Days are learnt on truly joined drafts."""
    claims, ancestors = as_claims(chart.mentions), chart.ancestors
    drafts = draft_episodes(claims, ancestors)
    meant = {it: _meant(it, truth) for it in drafts if it.has_happened}
    groups = {it: [it] for it in drafts}
    for told, hosts in joining.with_hosts(drafts, ancestors):
        ours = meant[told.draft]
        is_judged = ours or any(meant[it.draft] for it in hosts)
        if is_judged or told.place % _UNJUDGED == 0:
            same = [bool(ours) and meant[it.draft] == ours for it in hosts]
            yield "join", Choice(joining.options(told, hosts, ancestors), [not any(same), *same])
            if any(same):
                groups[told.draft] = groups[hosts[same.index(True)].draft]
                groups[told.draft].append(told.draft)
    record, firsts = Record(claims, chart.times), (it for it in drafts if it is groups[it][0])
    heaviest = {
        meant[it]: it for it in sorted(firsts, key=lambda it: len(it.claims)) if it.is_studied
    }
    for thing, draft in heaviest.items():
        yield from _day_choices(Offers(groups[draft], record), thing) if thing else ()


def _meant(draft: Draft, truth: Sequence[Truth]) -> Truth | None:
    """The thing that most of its phrases name, and of two bouts the nearer."""
    day = draft.day
    named = Counter(
        it for claim in draft.claims for it in truth if matches(it, claim.mention.phrase)
    )
    return min(named, key=lambda it: (-named[it], abs(day - (it.start[1] or day))), default=None)


def _day_choices(offers: Offers, thing: Truth) -> Iterator[tuple[str, Choice]]:
    starts = offers.of_start()
    right = [is_right_start(thing, it.day) for it in starts]
    if thing.start[0] is None:  # Any earlier day passes, but none is known.
        right = [
            ok and (it.likely is None or it is starts[0])
            for ok, it in zip(right, starts, strict=True)
        ]
    yield "start", Choice(day_choice.options(offers, starts, None), right)
    start = starts[right.index(True) if any(right) else 0]
    ends = offers.of_end(start)
    if any(thing.end) or thing.ongoing:
        right = [is_right_end(thing, None if it.day == LAST_DAY else it.day) for it in ends]
    else:
        right = [it.day in (LAST_DAY, ends[0].day) for it in ends]
    yield "end", Choice(day_choice.options(offers, ends, start), right)


def fit(name: str, taught: Sequence[Choice]) -> None:
    """Networks of several seeds are stored side by side, as one that gives their mean score."""
    taught = [it for it in taught if any(it.right) and not all(it.right)]
    uses = Counter(name for it in taught for name in set(chain(*chain(*it.options))))
    names = sorted(name for name, count in uses.items() if count >= _LEAST_USES)
    rows = {name: row for row, name in enumerate(names)}
    values = [_as_matrix(it.options, rows) for it in taught]
    right = [torch.tensor(it.right) for it in taught]
    dropout = torch.tensor([_WORD_DROPOUT if ": " in it else _DROPOUT for it in names])
    hidden, output = zip(
        *(_train(values, right, dropout, seed) for seed in range(_SEEDS)), strict=True
    )
    weights = {
        "hidden": torch.cat(hidden, dim=1).half(),
        "output": (torch.cat(output) / _SEEDS).half(),
    }
    save_file(weights, FOLDER / f"{name}.safetensors", {"features": json.dumps(names)})
    print(f"{name}: {len(taught)} choices, {len(names)} features")


def _as_matrix(options: Sequence[Option], rows: Mapping[str, int]) -> torch.Tensor:
    values = torch.zeros(len(options), len(rows) + 1)
    for row, option in zip(values, options, strict=True):
        names, given = zip(*chain(*map(dict.items, option)), strict=True)
        row[[rows.get(it, -1) for it in names]] = torch.tensor([*map(float, given)])
    return values[:, :-1]


def _train(
    values: Sequence[torch.Tensor], right: Sequence[torch.Tensor], dropout: torch.Tensor, seed: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """It maximises the summed chance of each choice's right options."""
    torch.manual_seed(seed)
    hidden = (torch.randn(len(dropout), _UNITS) * 0.03).requires_grad_()
    output = (torch.randn(_UNITS) * 0.3).requires_grad_()
    optimiser = torch.optim.AdamW([hidden, output], _RATE, weight_decay=_DECAY)
    steps = _EPOCHS * -(-len(values) // _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(values)).split(_BATCH):
            sizes = [len(values[it]) for it in batch]
            kept = (torch.rand(len(batch), len(dropout)) > dropout) / (1 - dropout)
            inputs = torch.cat([values[it] * mask for it, mask in zip(batch, kept, strict=True)])
            scores = ((inputs @ hidden).relu() @ output).split(sizes)
            losses = (
                its.logsumexp(0) - its[right[it]].logsumexp(0)
                for it, its in zip(batch, scores, strict=True)
            )
            optimiser.zero_grad()
            torch.stack(list(losses)).mean().backward()
            optimiser.step()
            schedule.step()
    return hidden.detach(), output.detach()


def main() -> None:
    truth, taught = read_truth(_CHARTS), defaultdict(list)
    for patient, chart in read_charts(tdg_spark.load(vocabulary="mesh"), _CHARTS).items():
        for name, choice in choices(chart, [it for it in truth if it.patient_id == patient]):
            taught[name].append(choice)
    for name, its in taught.items():
        fit(name, its)


if __name__ == "__main__":
    main()
