"""The text of an HTML or XHTML page, with the line ends that a browser would show."""

import re
from html.parser import HTMLParser

_UNSEEN = frozenset({"script", "style", "title", "template"})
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


def declared_charset(page: bytes) -> str | None:
    """What a `meta` element or an XML declaration gives. Read as ASCII, it cannot be UTF-16."""
    found = _DECLARED.search(page[:_DECLARED_WITHIN_BYTES])
    return found[1].decode() if found and not _WIDE.search(found[1]) else None


def html_to_text(page: str) -> str:
    """Raises ValueError for markup that cannot be read."""
    reader = _TextReader()
    try:
        reader.feed(page)
        reader.close()
    except AssertionError:  # How html.parser refuses an unknown `<![`. It quotes the page.
        raise ValueError("malformed HTML") from None
    if reader.unseen:  # A title or a script that never ends has swallowed the rest.
        raise ValueError("malformed HTML")
    return "".join(reader.pieces).strip()


class _TextReader(HTMLParser):
    """White space is owed until more text comes, so nested blocks do not pile it up."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen: str | None = None
        self._line_ends, self._gap = 0, ""
        self._in_pre = self._in_sup = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        name = tag.rpartition(":")[2]
        if self.unseen or name in _UNSEEN:
            self.unseen = self.unseen or name
        elif name == "br":
            self._line_ends += 1
        else:
            self._edge(name, opens=True)

    def handle_endtag(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if self.unseen is None:
            self._edge(name, opens=False)
        elif name == self.unseen:
            self.unseen = None

    def _edge(self, name: str, opens: bool) -> None:
        self._line_ends = max(self._line_ends, _LINE_ENDS.get(name, 0))
        if name in ("td", "th"):
            self._gap = "\t"
        elif name == "pre":
            self._in_pre = opens
        elif name == "sup":
            self._in_sup = opens

    def handle_data(self, data: str) -> None:
        if self.unseen:
            return
        if self._in_pre:
            self._write(data.replace("\xa0", " "))
            return
        if self._in_sup and _EXPONENT.match(data):  # So that 10 to the 9th is not 109.
            self._gap = self._gap or "^"
        for position, word in enumerate(re.split(r"\s+", data)):
            if position:
                self._gap = self._gap or " "
            if word:
                self._write(word)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _write(self, text: str) -> None:
        self.pieces += ["\n" * self._line_ends or self._gap, text]
        self._line_ends, self._gap = 0, ""
