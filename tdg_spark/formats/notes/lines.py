"""A stream of text as lines, with no more in memory than the limit on a record."""

import io
from collections.abc import Iterable, Iterator

from tdg_spark.core.limits import RECORD_CHARS


class Overlong(str):
    """Stands for a line that was not kept. It holds a quote if the line had an odd number."""


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR."""
    held: list[str] = []
    size = quotes = 0
    for part in _parts(pieces):
        is_end = not part or part[-1] in "\r\n"
        if is_end and not size and len(part) <= RECORD_CHARS.most:
            yield from filter(None, [part])
            continue
        size, quotes = size + len(part), quotes + part.count('"')
        held.append(part)
        if size > RECORD_CHARS.most:
            held.clear()
        if is_end:
            yield "".join(held) if held else Overlong('"' * (quotes % 2) + "\n")
            held, size, quotes = [], 0, 0


def _parts(pieces: Iterable[str]) -> Iterator[str]:
    """Each piece cut at its line ends, and lastly an empty part. A CR waits for its LF."""
    waiting = ""
    for piece in pieces:
        text = waiting + piece
        waiting = "\r" if text.endswith("\r") else ""
        yield from io.StringIO(text.removesuffix("\r"), newline="")
    yield from (waiting, "")
