"""The training loop of the neural parsers, on one process or many.

A recipe's batch is shared out among the processes, so their number does not change the recipe.
Every step seeds its own randomness, so a resumed run ends with the weights of an unbroken one.
"""

import datetime
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from accelerate.utils import gather_object, set_seed
from torch import Tensor, nn

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.checkpoints import Checkpoint, MetricPoint
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.recipes import NeuralRecipe

_LOG_STEPS = 10
_PATIENCE = datetime.timedelta(hours=24)
"""The other processes wait while the first scores the dev split."""


class Task(Protocol):
    """A torch module whose `forward` gives the mean loss over a batch's items."""

    facts: dict[str, float]

    def learning_rates(self) -> list[tuple[nn.Module, float]]: ...

    def plan(self) -> list[Sequence[Sequence[Any]]]:
        """For each epoch, its batches."""

    def parser(self) -> Linker:
        """The model as it stands."""

    def save(self, path: Path) -> None: ...


class Trainer:
    """Trains a task, from its checkpoint if there is one."""

    def __init__(
        self, task: Task, recipe: NeuralRecipe, checkpoint: Checkpoint, max_steps: int | None
    ) -> None:
        assert isinstance(task, nn.Module)
        self.facts, self.parser, self.save = task.facts, task.parser, task.save
        self._recipe, self._checkpoint, self._team = recipe, checkpoint, _accelerator(recipe)
        self._steps = [
            (epoch, batch) for epoch, batches in enumerate(task.plan(), 1) for batch in batches
        ][:max_steps]
        if len(set(gather_object([(checkpoint.step, str(checkpoint.versions))]))) > 1:
            raise TdgError(
                "The processes see different checkpoints or table versions: "
                "put --output on a shared disk, and give --table-versions."
            )
        task.to(self._team.device)
        self._tuned = {name: each for name, each in task.named_parameters() if each.requires_grad}
        groups = [
            {"params": [each for each in part.parameters() if each.requires_grad], "lr": rate}
            for part, rate in task.learning_rates()
        ]
        self._rates = [rate for _, rate in task.learning_rates()]
        self._adam = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
        if checkpoint.step:
            self._restore(checkpoint.tensors())
        self._module, self._optimizer = self._team.prepare(task, self._adam)

    def fit(self) -> Iterator[MetricPoint]:
        """Train, pausing with the loss every few steps and after each epoch."""
        total, checkpoint = len(self._steps), self._checkpoint
        for step in range(checkpoint.step + 1, total + 1):
            epoch, batch = self._steps[step - 1]
            checkpoint.losses.append(self._learn(step, batch))
            self._module.eval()
            if step % _LOG_STEPS == 0:
                yield MetricPoint(
                    step, total, {"step_loss": fmean(checkpoint.losses[-_LOG_STEPS:])}
                )
            ends_epoch = step == total or self._steps[step][0] > epoch
            if ends_epoch:
                yield MetricPoint(
                    epoch, self._steps[-1][0], {"loss": fmean(checkpoint.losses)}, True
                )
                checkpoint.losses.clear()
            due = step == total or step % self._recipe.checkpoint_steps == 0
            if due and self._team.is_main_process:
                checkpoint.write(step, self._state())
        self._team.wait_for_everyone()

    def _learn(self, step: int, batch: Sequence[Any]) -> float:
        team, total = self._team, len(self._steps)
        set_seed(hash((self._recipe.seed, step, team.process_index)) % 2**32)
        warm = int(total * self._recipe.warm_up)
        scale = step / warm if step <= warm else (total - step + 1) / (total - warm)
        for group, rate in zip(self._adam.param_groups, self._rates, strict=True):
            group["lr"] = rate * scale
        share = batch[team.process_index :: team.num_processes]
        self._module.train()
        # A process with no share must still take part in the exchange of gradients.
        loss = self._module(share if len(share) else batch[:1])
        loss = loss * len(share) * team.num_processes / len(batch)
        team.backward(loss)
        team.clip_grad_norm_(self._tuned.values(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        mean = team.reduce(loss.detach(), "mean")
        if not mean.isfinite():
            raise TdgError(f"The loss is not finite at step {step}: lower the learning rate.")
        return mean.item()

    def _state(self) -> dict[str, Any]:
        return {
            f"{name}/{part}": value.detach().cpu().numpy()
            for name, weight in self._tuned.items()
            for part, value in {"value": weight, **self._adam.state.get(weight, {})}.items()
        }

    @torch.no_grad()
    def _restore(self, stored: dict[str, Any]) -> None:
        for key, array in stored.items():
            name, _, part = key.rpartition("/")
            weight: Tensor = self._tuned[name]
            value = torch.tensor(array, device=weight.device)
            if part == "value":
                weight.copy_(value)
            else:
                self._adam.state[weight][part] = value


def _accelerator(recipe: NeuralRecipe) -> Accelerator:
    on_gpu, precision = torch.cuda.is_available(), recipe.precision
    if precision == "auto":
        has_bf16 = on_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
        precision = "bf16" if has_bf16 else "fp16" if on_gpu else "fp32"
    if precision == "fp16" and not on_gpu:
        raise TdgError("`precision: fp16` needs a GPU: choose auto, bf16 or fp32.")
    handlers: list[Any] = [DistributedDataParallelKwargs(find_unused_parameters=True)]
    if "WORLD_SIZE" in os.environ:
        backend = "nccl" if on_gpu else "gloo"
        handlers.append(InitProcessGroupKwargs(backend=backend, timeout=_PATIENCE))
    mixed = "no" if precision == "fp32" else precision
    return Accelerator(cpu=not on_gpu, mixed_precision=mixed, kwargs_handlers=handlers)
