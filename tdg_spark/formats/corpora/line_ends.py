"""Text that was edited, or given other line ends, after it was annotated. Later offsets shift."""

from collections.abc import Iterable, Iterator

from tdg_spark.core.errors import TdgError

_SHIFTED_RUN = 5
"""So many spans in a row that miss whole words are a shift, not an annotator's slips."""
_SMALL_SHIFTS = (-3, -2, -1, 1, 2, 3)

_Pieces = list[tuple[int, int]]


def fit_to_offsets(text: str, pieces: Iterable[tuple[int, int]], mend: bool) -> str:
    """The text on which the offsets were counted, judged by whether spans fall on whole words."""
    ordered, unix = sorted(set(pieces)), text.replace("\r\n", "\n")
    others = {"LF": unix, "CRLF": unix.replace("\n", "\r\n")}
    name = min(others, key=lambda name: sum(_misfits(others[name], ordered)))
    if 2 * sum(_misfits(others[name], ordered)) < sum(_misfits(text, ordered)):
        if not mend:
            raise TdgError(
                f"the offsets were counted on text with {name} line ends, which this file no "
                "longer has: pass --mend-line-ends"
            )
        text = others[name]
    start = _start_of_shift(text, [(a, b) for a, b in ordered if a < min(b, len(text))])
    if start is not None:
        raise TdgError(
            f"from character {start} the offsets do not fall on words: "
            "check the text's version, its byte-order mark and --encoding"
        )
    return text


def _start_of_shift(text: str, pieces: _Pieces) -> int | None:
    misfits = _misfits(text, pieces)
    run = bytes(misfits).find(bytes([True] * _SHIFTED_RUN))
    if run >= 0:
        return pieces[run][0]
    cut = sum(_inside_word(text, start) or _inside_word(text, end) for start, end in pieces)
    if len(pieces) > 1 and all(misfits) and 2 * cut > len(pieces):
        return pieces[0][0]
    starts = (start for by in _SMALL_SHIFTS for start in _mended_by(by, text, pieces, misfits))
    return min(starts, default=None)


def _mended_by(shift: int, text: str, pieces: _Pieces, misfits: list[bool]) -> Iterator[int]:
    """The starts of spans that a shift puts exactly on words, as it does the next one, if any.

    An annotator's slip moves one end of a span, so no shift mends it.
    """
    moved = [(start + shift, end + shift) for start, end in pieces]
    fits = [not it for it in _misfits(text, moved)]
    for at, (start, end) in enumerate(moved):
        is_mended = misfits[at] and fits[at] and (text[start] + text[end - 1]).isalnum()
        if is_mended and all(fits[at + 1 : at + 2]):
            yield pieces[at][0]


def _misfits(text: str, pieces: _Pieces) -> list[bool]:
    return [
        not 0 <= start < end <= len(text)
        or text[start].isspace()
        or text[end - 1].isspace()
        or _inside_word(text, start)
        or _inside_word(text, end)
        for start, end in pieces
    ]


def _inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()
