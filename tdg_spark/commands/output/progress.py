"""Progress on standard error: a bar in a terminal, and plain lines in a scheduler's log."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def show_progress(total: int, done: Callable[[], int]) -> Iterator[None]:
    """A line is printed only when the count has moved."""
    console, finished = Console(stderr=True, highlight=False), threading.Event()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, disable=not console.is_terminal)
    task, shown = bar.add_task("Parsing", total=total), None

    def report() -> None:
        nonlocal shown
        count = min(done(), total)  # A retried task counts twice.
        bar.update(task, completed=count)
        if bar.disable and count != shown:
            console.print(f"Parsing: {count}/{total} notes")
        shown = count

    def watch() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LINES if bar.disable else 0.5):
            report()

    watcher = threading.Thread(target=watch, daemon=True)
    with bar:
        report()
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
        report()
