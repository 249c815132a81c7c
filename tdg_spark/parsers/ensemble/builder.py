"""Making an ensemble's folder out of its members'."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.checkpoints import MetricPoint
from tdg_spark.parsers.ensemble.settings import Recipe
from tdg_spark.parsers.folder import (
    MANIFEST,
    MEMBERS,
    WEIGHTS,
    ModelFolder,
    open_folder,
    write_manifest,
)
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.onepass.shape import Inventory, Shape


class EnsembleBuilder:
    """Stands where another kind of parser has its training. There is nothing to learn."""

    def __init__(self, recipe: Recipe, output: Path) -> None:
        self._name, self._members = recipe.name, [open_folder(it) for it in recipe.members]
        self.facts: dict[str, float] = {"members": len(self._members)}
        for member in self._members:
            _check(member, self._members[0], output.resolve())
        _check_output(output)

    def fit(self) -> Iterator[MetricPoint]:
        return iter(())

    def parser(self) -> Linker:
        from tdg_spark.parsers.ensemble.parser import load_ensemble

        return load_ensemble(self._members, None)

    def save(self, path: Path) -> None:
        """A model that is there already stays whole until every member is copied."""
        with tempfile.TemporaryDirectory(dir=path) as scratch:
            for number, member in enumerate(self._members, 1):
                for name, source in member.files().items():
                    target = Path(scratch, MEMBERS, str(number), name)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, target)
            if (path / MEMBERS).exists():
                (path / MEMBERS).rename(Path(scratch, "replaced"))
            Path(scratch, MEMBERS).rename(path / MEMBERS)
            ids = [member.model_id for member in self._members]
            write_manifest(path, self._name, "ensemble", {"members": ids})
        (path / WEIGHTS).unlink(missing_ok=True)


def _check_output(output: Path) -> None:
    """Only the members of an ensemble that is there may be replaced."""
    listed = open_folder(output).manifest.get("members", []) if (output / MANIFEST).exists() else []
    own = {str(at + 1) for at in range(len(listed))}
    if any(it.name not in own for it in (output / MEMBERS).glob("*")):
        raise TdgError(f"{output / MEMBERS} holds other files: choose another --output.")


def _check(member: ModelFolder, first: ModelFolder, output: Path) -> None:
    if member.parser != "onepass":
        raise TdgError(f"An ensemble is of one-pass models; {member.path} is not one.")
    if (path := member.path.resolve()) == output or path.is_relative_to(output / MEMBERS):
        raise TdgError(f"The ensemble would write over {member.path}: choose another --output.")
    its_labels, labels = (Inventory(**it.manifest["inventory"]) for it in (member, first))
    if its_labels != labels:
        raise TdgError(
            f"{member.path} and {first.path} know different labels: "
            "train them on one corpus, with the same start_from or none."
        )
    ours, theirs = (Shape(**it.manifest["shape"]) for it in (member, first))
    if differing := ours.differing_candidates(theirs):
        raise TdgError(
            f"{member.path} and {first.path} weigh different parents: "
            f"train them with the same {', '.join(differing)}."
        )
