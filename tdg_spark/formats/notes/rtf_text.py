"""The text of RTF. striprtf reads it, once what that library would misread is rewritten."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text as strip_rtf
from striprtf.striprtf import specialchars

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import NOTE_CHARS

RTF_HINT = r"\{\\rtf"

_START = re.compile(RTF_HINT)
_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\.|[{}]"
    r"|(?P<text>[^\\{}]+)",
    re.S,
)
_SYMBOLS = dict(
    zip(b"abgmD\xa3\xb3\xb1\xb0\xb4\xb7\xad\xae\xaf", "αβγµΔ≤≥±°×•↑→↓", strict=True)  # noqa: RUF001
)
"""The Symbol font's signs that notes use. Without them, 50 µg would read as 50 mg."""
_CELL, _ROW, _RAISED = "\x1f", "\x1e", "\x1d"
_REWRITTEN = {
    **dict.fromkeys(("cell", "nestcell"), _CELL),
    **dict.fromkeys(("row", "nestrow"), _ROW),
    "super": _RAISED,
    "field": "",  # The library would add a link's address to the text.
    **dict.fromkeys(("pntext", "shp", "shpinst", "shptxt", "nesttableprops"), ""),
}
"""The last are groups with text that the library would drop: list numbers and text boxes."""
_UNSEEN = frozenset({"pict", "objdata", "themedata", "datastore", "shprslt"})
_CHARACTERS = specialchars.keys() - {"cell", "nestcell", "row"} | {"u"}
_PLAINER = {0xA0: " ", 0xAD: "", 0x2011: "-", 0x0D: "\n", 0: ""} | {
    0xF000 + code: sign for code, sign in _SYMBOLS.items()
}
_CUT_SHORT = "the RTF is cut short: export the whole note, or name its line number's column"
_MALFORMED = "the RTF is malformed, or not valid in its code page"


class _Style(NamedTuple):
    """What holds until its group closes. `hidden` and `deleted` are RTF's own."""

    unseen: bool = False
    hidden: bool = False
    deleted: bool = False
    symbol: bool = False
    in_fonts: bool = False

    @property
    def is_struck(self) -> bool:
        return self.hidden or self.deleted


def has_rtf(text: str) -> bool:
    return _START.search(text) is not None


def rtf_to_text(text: str) -> str:
    """Each RTF document in a text, and any plain text around them, as a paragraph."""
    parts, position = [], 0
    while start := _START.search(text, position):
        parts.append(text[position : start.start()])
        document = _Document(text, start.start())
        parts.append(document.plain())
        position = document.position
    parts.append(text[position:])
    return "\n\n".join(filter(None, (part.strip("\0\ufeff\r\n ") for part in parts)))


class _Document:
    """The document that opens at `position`. Reading it moves that to its end."""

    def __init__(self, text: str, position: int) -> None:
        self._text, self.position = text, position
        self._font_number, self._symbol_fonts = "0", set[str]()

    def plain(self) -> str:
        try:
            text = strip_rtf("".join(self._rewritten()))
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        except (ValueError, LookupError, TypeError, OverflowError):
            raise TdgError(_MALFORMED) from None
        text = re.sub(rf"{_RAISED}(?=[-+\u2212\u2013]?\d)", "^", text).replace(_RAISED, "")
        *rows, rest = text.translate(_PLAINER).split(_ROW)
        return "\n".join(map(_row, [*rows, rest])).rstrip()

    def _rewritten(self) -> Iterator[str]:
        """Its tokens, less pictures, hidden text and tracked deletions."""
        styles, chars, star = [_Style()], 0, ""
        while token := _TOKEN.match(self._text, self.position):
            self.position, word, style = token.end(), token["word"], styles[-1]
            if token[0] == "{":
                styles.append(style)
                yield "{"
            elif token[0] == "}":
                styles.pop()
                yield "}"
                if len(styles) == 1:
                    return
            elif word == "bin":
                self.position += max(int(token["number"] or 0), 0)
            elif style.unseen:
                continue
            elif style.in_fonts:
                yield self._font(token)
            elif token[0] == r"\*":
                star = token[0]
            elif word:
                style = styles[-1] = _restyled(style, word, token["number"], self._symbol_fonts)
                if not style.unseen and not (style.is_struck and word in _CHARACTERS):
                    yield _REWRITTEN.get(word, f"{star}{token[0].rstrip()} ")
                star = ""
            elif not style.is_struck:
                chars += len(token["text"] or "")
                NOTE_CHARS.check(chars // 2)  # The slow library is spared what is far too long.
                yield _as_symbols(token) if style.symbol else token[0]
        raise TdgError(_CUT_SHORT)

    def _font(self, token: re.Match[str]) -> str:
        """Only whole entries reach the library, which can take hours over a damaged table."""
        number = (token["number"] or "0").lstrip("-")
        if token["word"] == "f":
            self._font_number = number
        elif token["word"] == "fcharset":
            return rf"\f{self._font_number}\fcharset{number} font;"
        elif token[0].strip("; \r\n") == "Symbol":
            self._symbol_fonts.add(self._font_number)
        return ""


def _restyled(style: _Style, word: str, number: str | None, symbol_fonts: set[str]) -> _Style:
    if word in _UNSEEN:
        return style._replace(unseen=True)
    if word == "fonttbl":
        return style._replace(in_fonts=True)
    if word == "plain":
        return _Style()
    if word == "f":
        return style._replace(symbol=number in symbol_fonts)
    if word == "v":
        return style._replace(hidden=number != "0")
    return style._replace(deleted=number != "0") if word == "deleted" else style


def _as_symbols(token: re.Match[str]) -> str:
    if token["byte"]:
        return _SYMBOLS.get(int(token["byte"], 16), token[0])
    return token["text"].translate(_SYMBOLS) if token["text"] else token[0]


def _row(text: str) -> str:
    """A table's row with a tab between cells, after any text that comes before the table."""
    first, *cells = text.split(_CELL)
    if not cells:
        return text
    return "\t".join([first.rstrip(), *(cell.strip() for cell in cells)]).rstrip("\t")
