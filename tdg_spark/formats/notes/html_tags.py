"""Telling HTML's tags and entities from clinical text, such as `BP <120`, `<NAME>` or `H&P`."""

import html
import re
from html.entities import html5, name2codepoint

_BLOCKS = "blockquote|body|center|d[dlt]|div|h[1-6]|head|html|li|[ou]l|p|pre|t[dhr]|table|tbody"
_INLINE = "[abisu]|em|font|span|strong|su[bp]"
_ALONE = "[bh]r|col|colgroup|img|input|link|meta|option|script|style|tfoot|thead|wbr"
_KNOWN = re.compile(f"{_BLOCKS}|{_INLINE}|{_ALONE}|(?-i:title)", re.I)

TAG_HINT = rf"(?i:</(?:{_BLOCKS}|{_INLINE})\s*>|<(?:br|html|!doctype html)[\s/>])|<(?:p|li)>"
"""What plain text never holds. A lone `<B>` or `<P>` may be shorthand."""
ENTITY_HINT = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});"

_ATTRIBUTE = r"""\s*+[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?+"""
_MARK = re.compile(
    rf"(?P<tag></?(?P<name>[A-Za-z][\w:.-]*+)(?P<attributes>(?:{_ATTRIBUTE})*+)\s*+/?>)"
    r"|<!\[CDATA\[(?P<literal>(?s:.*?))(?:\]\]>|\Z)"
    rf"|(?P<other><!--|<!\[|<!(?i:doctype)|<\?xml|&nbsp)|(?P<entity>{ENTITY_HINT})|[<&]"
)
_END_TAG = re.compile(r"</([A-Za-z][\w:.-]*+)\s*+>")
_PAGE = re.compile(rf"[\s\ufeff]*+<(?:[!?]|(?:{_BLOCKS}|meta|style)[\s>])", re.I)
_ENTITY, _TAG = re.compile(ENTITY_HINT), re.compile(TAG_HINT)
_IN_PLAIN_TEXT = {"apos", *name2codepoint} - {"and", "image", "not", "or", "para", "part"}
"""HTML 4's entities, less everyday words. Later ones would change `am&pm;`."""


def has_tags(text: str) -> bool:
    return _TAG.search(text) is not None


def is_page(text: str) -> bool:
    """Whether the text is HTML from its start, and not plain text with some tags in it."""
    return _PAGE.match(text) is not None


def without_entities(text: str) -> str:
    """Plain text with its entities read, and all else as it was."""

    def read(found: re.Match[str]) -> str:
        is_entity = found[0][1] == "#" or found[0][1:-1] in _IN_PLAIN_TEXT
        return html.unescape(found[0]).replace("\xa0", " ") if is_entity else found[0]

    return _ENTITY.sub(read, text)


def with_text_escaped(page: str) -> str:
    """The page with each `<` and `&` that is not markup escaped, so that a parser keeps it."""
    closed = {name.lower() for name in _END_TAG.findall(page)}

    def escaped(found: re.Match[str]) -> str:
        if found["literal"] is not None:
            return html.escape(found["literal"], quote=False)
        if found["tag"]:
            is_markup = _is_tag(found, closed)
        elif entity := found["entity"]:
            is_markup = entity[1] == "#" or entity[1:] in html5
        else:
            is_markup = bool(found["other"])
        return found[0] if is_markup else html.escape(found[0], quote=False)

    return _MARK.sub(escaped, page)


def _is_tag(found: re.Match[str], closed: set[str]) -> bool:
    name, attributes = found["name"], found["attributes"]
    if len(name) == 1 and attributes and "=" not in attributes:  # As in "<a week and K >5".
        return False
    is_xml = ":" in name or found[0].endswith("/>")
    return is_xml or name.lower() in closed or _KNOWN.fullmatch(name) is not None
