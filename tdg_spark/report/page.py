"""One HTML file that holds its data, its script and its style, and may fetch nothing."""

import base64
import hashlib
import tempfile
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from tdg_spark.core.errors import TdgError

_SCRIPTS = (
    *("dom", "days", "model", "words", "conflicts", "list"),
    *("scale", "bars", "lanes", "filters", "timeline", "csv", "paper"),
    *("text", "relations", "graph", "note", "evidence", "fragment", "main"),
)
_STYLES = ("page", "filters", "timeline", "note", "paper")
_SIGNATURE = b'<meta name="generator" content="tdg_spark">'


def render(content: Mapping[str, Any]) -> str:
    """Text and ids enter the page only as JSON, from which the script makes only text nodes."""
    script = _joined(f"{name}.js" for name in _SCRIPTS)
    style = _joined(f"{name}.css" for name in _STYLES)
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.from_string(_joined(["page.html"])).render(
        content=content,
        script=script,
        style=style,
        script_hash=_digest(script),
        style_hash=_digest(style),
    )


def check_destination(path: Path, overwrite: bool) -> None:
    """An earlier page may be replaced, but no other file unless the user says so."""
    try:
        if not path.exists():
            return
        if not path.is_file():
            raise TdgError(f"{path} is not a file: name the HTML file to write.")
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise TdgError(f"Cannot write {path}: {error.strerror}.") from None
    if head and _SIGNATURE not in head and not overwrite:
        raise TdgError(f"{path} is not a page that tdg wrote: choose another, or --overwrite.")


def write_page(content: Mapping[str, Any], path: Path) -> str:
    """Write the whole page or none of it, for its owner alone. Returns what to tell the user."""
    page, target = render(content), path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".tdg-") as scratch:
            draft = Path(scratch, "page.html")
            draft.touch(mode=0o600)
            draft.write_bytes(page.encode())
            draft.replace(target)
    except OSError as error:
        raise TdgError(f"Cannot write {path}: {error.strerror}.") from None
    return f"Wrote {path}. It holds the patient's text, so only its owner may read it."


def _joined(names: Iterable[str]) -> str:
    assets = files("tdg_spark.report") / "assets"
    return "\n".join((assets / name).read_text(encoding="utf-8") for name in names)


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
