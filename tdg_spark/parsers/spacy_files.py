"""Where a spaCy pipeline's files are. A specialists' model folder names one, or holds a copy."""

import importlib.util
import os
from pathlib import Path

from tdg_spark.core.errors import TdgError

_DEFAULT = "en_core_web_sm"


def find_pipeline(name: str = _DEFAULT) -> Path:
    """The folder of the pipeline that TDG_SPACY names, by path or package, or else of `name`."""
    given = os.environ.get("TDG_SPACY") or name
    spec = importlib.util.find_spec(given) if given.isidentifier() else None
    root = Path(spec.origin).parent if spec and spec.origin else Path(given)
    for config in (root / "config.cfg", *sorted(root.glob("*/config.cfg"))):
        if config.is_file():
            return config.parent.absolute()
    raise TdgError(
        f"The spaCy pipeline {given} is not installed. Run `scripts/install-spacy` or `python -m "
        f"spacy download {name}`; with no internet, set TDG_SPACY to the folder of a copy."
    )


def pipeline_files(folder: Path) -> dict[str, Path]:
    """A pipeline's files, by their names in a copy."""
    return {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
