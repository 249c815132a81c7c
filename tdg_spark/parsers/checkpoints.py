"""The state of an unfinished training run, as one safetensors file in its output folder."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.folder import CARD, MANIFEST, NLI

_FILE = "checkpoint.safetensors"


class MetricPoint(NamedTuple):
    """Metrics at step `at` of `total`, or with `is_epoch` at the end of that epoch."""

    at: int
    total: int
    metrics: dict[str, float]
    is_epoch: bool = False


@dataclass
class Checkpoint:
    """`identity` is what must not change between the runs. `losses` are this epoch's so far.

    `scores` is set once the model is registered, so that a run of several seeds passes over it.
    """

    folder: Path
    identity: dict[str, Any]
    versions: dict[str, int] = field(default_factory=dict)
    run_id: str | None = None
    step: int = 0
    losses: list[float] = field(default_factory=list)
    history: list[MetricPoint] = field(default_factory=list)
    scores: dict[str, float] | None = None

    @classmethod
    def open(cls, folder: Path, identity: dict[str, Any]) -> "Checkpoint":
        """The folder's checkpoint, or an empty one. That of another training is refused."""
        path = folder / _FILE
        if not path.exists():
            if not (folder / MANIFEST).exists() and any(
                (folder / it).exists() for it in (CARD, NLI)
            ):
                raise TdgError(
                    f"{folder} holds other files than a model's: choose another --output."
                )
            return cls(folder, identity)
        try:
            with safe_open(path, "numpy") as file:
                stored = json.loads(file.metadata()["state"])
        except (SafetensorError, KeyError, TypeError):
            raise TdgError(f"{path} is damaged: delete it to start again.") from None
        found = cls(
            folder, **stored | {"history": [MetricPoint(*each) for each in stored["history"]]}
        )
        for name, value in identity.items():
            found.check(name, value)
        return found

    def check(self, name: str, value: object) -> None:
        """Add to the identity, or on resuming make sure that this part of it still holds."""
        if self.identity.setdefault(name, value) != value:
            raise TdgError(
                f"{self.folder / _FILE} is of an unfinished run with another {name}: "
                "delete it, or choose another --output."
            )

    def tensors(self) -> dict[str, Any]:
        return load_file(self.folder / _FILE)

    def write(self, step: int, tensors: dict[str, Any]) -> None:
        """A kill at any moment leaves the last checkpoint or this one."""
        self.step = step
        state = {name: value for name, value in vars(self).items() if name != "folder"}
        partial = self.folder / f"{_FILE}.partial"
        save_file(tensors, partial, {"state": json.dumps(state)})
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(self.folder / _FILE)

    def finish(self, scores: dict[str, float]) -> None:
        self.scores = scores
        self.write(self.step, {})

    def delete(self) -> None:
        (self.folder / _FILE).unlink(missing_ok=True)
