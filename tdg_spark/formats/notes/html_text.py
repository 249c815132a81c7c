"""The text of an HTML or XHTML page, with the line ends that a browser would show."""

import re
from html.parser import HTMLParser

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.html_tags import with_text_escaped

_UNSEEN = frozenset({"script", "style", "title", "template", "xml"})
_PARAGRAPHS = "blockquote dl h1 h2 h3 h4 h5 h6 hr ol p pre table ul"
_LINES = (
    "address article aside body caption center dd details div dt fieldset figcaption figure "
    "footer form header legend li main nav option section summary tr"
)
_LINE_ENDS = dict.fromkeys(_PARAGRAPHS.split(), 2) | dict.fromkeys(_LINES.split(), 1)
_DECLARED = re.compile(rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.I)
_DECLARED_WITHIN_BYTES = 1024
_WIDE = re.compile(rb"u(?:tf)?[-_]?(?:16|32)|ucs|unicode", re.I)
_EXPONENT = re.compile(r"[-+\u2212\u2013]?\d")
_PRE_STYLE = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.I)
_MALFORMED = "the HTML is malformed or cut short"


def declared_charset(page: bytes) -> str | None:
    """What a `meta` element or an XML declaration gives. Read as ASCII, it cannot be UTF-16."""
    found = _DECLARED.search(page[:_DECLARED_WITHIN_BYTES])
    return found[1].decode() if found and not _WIDE.search(found[1]) else None


def html_to_text(page: str, keep_lines: bool = False) -> str:
    """With `keep_lines`, the page's own line ends and tabs count, as in plain text."""
    reader = _TextReader(keep_lines)
    try:
        reader.feed(with_text_escaped(page))
        if "<" in reader.rawdata:  # A comment that never ends.
            raise TdgError(_MALFORMED)
        reader.close()
    except AssertionError:  # How html.parser refuses an unknown `<![`. It quotes the page.
        raise TdgError(_MALFORMED) from None
    if reader.unseen:  # A title or a script that never ends has swallowed the rest.
        raise TdgError(_MALFORMED)
    return "".join(reader.pieces).lstrip("\n\ufeff ").rstrip()


class _TextReader(HTMLParser):
    """White space is owed until more text comes, so nested blocks do not pile it up.

    A row is a line with a tab between cells, whatever blocks open and close those cells.
    """

    def __init__(self, keep_lines: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen: str | None = None
        self._line_ends = self._typed_ends = self._tabs = 0
        self._gap = ""
        self._cells: list[int] = [0]
        """How many cells the row has so far, for each open table."""
        self._pre = [""] if keep_lines else []
        """The open elements from the outermost that keeps its white space."""
        self._in_sup = self._at_cell_start = self._at_row_start = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        name = tag.rpartition(":")[2]
        if self.unseen or name in _UNSEEN:
            self.unseen = self.unseen or name
        elif name == "br":
            self._line_ends += not self._at_cell_start
        elif name in ("td", "th"):
            self._open_cell()
        else:
            if name == "table":
                self._cells.append(0)
            is_pre = name == "pre" or _PRE_STYLE.search(dict(attrs).get("style") or "")
            if is_pre or name in self._pre[-1:]:
                self._pre.append(name)
            self._edge(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if self.unseen is None:
            if name == "table" and len(self._cells) > 1:
                self._cells.pop()
            if name in self._pre[-1:]:
                self._pre.pop()
            self._edge(tag, opens=False)
        elif name == self.unseen:
            self.unseen = None

    def _open_cell(self) -> None:
        if self._cells[-1]:
            self._tabs += 1
            if not self._at_row_start:
                self._line_ends = 0
        self._cells[-1] += 1
        self._typed_ends, self._gap, self._at_cell_start = 0, "", True

    def _edge(self, tag: str, opens: bool) -> None:
        name = "span" if tag == "o:p" else tag.rpartition(":")[2]  # Word's, within a paragraph.
        if name in ("tr", "table"):
            if name == "tr":
                self._cells[-1] = 0
                self._line_ends = self._line_ends if self._at_row_start else 0
            self._tabs, self._at_cell_start, self._at_row_start = 0, False, True
        elif name == "sup":
            self._in_sup = opens
        if not self._at_cell_start:
            self._line_ends = max(self._line_ends, _LINE_ENDS.get(name, 0))

    def handle_data(self, data: str) -> None:
        if self.unseen:
            return
        if self._in_sup and _EXPONENT.match(data):  # So that 10 to the 9th is not 109.
            self._gap = self._gap or "^"
        for position, part in enumerate(re.split(r"(\s+)", data)):
            if position % 2:
                self._space(part)
            elif part:
                self._write(part)

    def _space(self, space: str) -> None:
        if self._at_cell_start:
            return
        if not self._pre:
            self._gap = "" if self._line_ends else " "
            return
        *lines, indent = re.split(r"\r\n?|\n", space.replace("\xa0", " "))
        self._typed_ends += len(lines)
        self._gap = indent if lines else self._gap + indent

    def _write(self, text: str) -> None:
        line_ends = max(self._line_ends, self._typed_ends)
        gap = self._gap if self._pre or not line_ends else ""
        self.pieces += ["\n" * line_ends, "\t" * self._tabs or gap, text]
        self._line_ends = self._typed_ends = self._tabs = 0
        self._gap, self._at_cell_start, self._at_row_start = "", False, False
