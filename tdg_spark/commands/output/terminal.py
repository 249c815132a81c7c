"""A timeline as a table in the terminal."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tdg_spark.report.status import status

_WIDTH_IN_A_PIPE = 140


def print_timeline(events: Iterable[Mapping[str, Any]], everything: bool) -> None:
    """Print rows of `parsed/timeline` by date: the factual ones, or all with their status."""
    events = list(events)
    shown = sorted((event for event in events if everything or event["factual"]), key=_order)
    table = Table("Began", "Event", "Sentence", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[0].no_wrap = True
    for event in shown:
        # A lake of the first format has no phrases.
        name = Text(plain(event.get("phrase") or event["event"]), style="bold")
        if not event["factual"]:
            name.append(f" ({status(event)})", style="dim")
        table.add_row(_began(event), name, Text(plain(event["sentence"])))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_PIPE
    table.columns[2].no_wrap, table.columns[2].max_width = True, max(console.width - 62, 20)
    console.print(table)
    if hidden := len(events) - len(shown):
        console.print(f"{hidden} negated, uncertain, planned or other people's events: see --all.")


def _order(event: Mapping[str, Any]) -> datetime.date:
    return event["earliest"] or event["latest"] or datetime.date.max


def _began(event: Mapping[str, Any]) -> str:
    earliest, latest = event["earliest"], event["latest"]
    if earliest and latest:
        return str(earliest) if earliest == latest else f"{earliest} to {latest}"
    return f"from {earliest}" if earliest else f"by {latest}" if latest else "undated"


def plain(text: str) -> str:
    """On one line, and without control characters, which a terminal would obey."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
