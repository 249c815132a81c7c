"""Text whose line ends were converted after it was annotated, which shifts every later offset."""

from collections.abc import Iterable

from tdg_spark.core.errors import TdgError

_SHIFTED_RUN = 5
"""So many spans in a row that miss whole words are a shift, not an annotator's slips."""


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
    inside = [piece for piece in ordered if piece[0] < piece[1] <= len(text)]
    run = bytes(_misfits(text, inside)).find(bytes([True] * _SHIFTED_RUN))
    if run >= 0:
        raise TdgError(
            f"from character {inside[run][0]} the offsets do not fall on words: "
            "check the text's version and --encoding"
        )
    return text


def _misfits(text: str, pieces: Iterable[tuple[int, int]]) -> list[bool]:
    def inside_word(offset: int) -> bool:
        return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()

    return [
        not start < end <= len(text)
        or text[start].isspace()
        or text[end - 1].isspace()
        or inside_word(start)
        or inside_word(end)
        for start, end in pieces
    ]
