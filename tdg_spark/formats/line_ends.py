"""Text whose line ends were converted after it was annotated, which shifts every later offset."""

from collections.abc import Sequence

from tdg_spark.core.errors import TdgError

_ENOUGH_TO_JUDGE = 10


def fit_to_offsets(text: str, pieces: Sequence[tuple[int, int]], mend: bool) -> str:
    """The text on which the offsets were counted, judged by whether spans fall on whole words."""
    unix = text.replace("\r\n", "\n")
    others = {"LF": unix, "CRLF": unix.replace("\n", "\r\n")}
    misfits = _misfits(text, pieces)
    name = min(others, key=lambda name: _misfits(others[name], pieces))
    if 2 * _misfits(others[name], pieces) < misfits:
        if mend:
            return others[name]
        raise TdgError(
            f"the offsets were counted on text with {name} line ends, which this file no longer "
            "has: pass --mend-line-ends"
        )
    if len(pieces) >= _ENOUGH_TO_JUDGE and 2 * misfits > len(pieces):
        raise TdgError("most offsets do not fall on words: check the text's version and --encoding")
    return text


def _misfits(text: str, pieces: Sequence[tuple[int, int]]) -> int:
    def inside_word(offset: int) -> bool:
        return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()

    return sum(
        not start < end <= len(text)
        or text[start].isspace()
        or text[end - 1].isspace()
        or inside_word(start)
        or inside_word(end)
        for start, end in pieces
    )
