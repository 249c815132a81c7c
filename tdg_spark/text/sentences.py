"""Sentences of clinical text, where a line end may be a break or only a wrap."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tdg_spark.core.documents import Document
from tdg_spark.core.records import Sentence
from tdg_spark.text.sections import Heading, ends_at_blank_line, find_heading
from tdg_spark.text.times.vocabulary import MONTH_NAME

MAX_SENTENCE_CHARS = 1000
"""Longer runs are cut at a space, because each timeline row carries its sentence."""

_WRAPPED_LINE_CHARS = range(58, 160)
"""The widths at which text is wrapped."""
_FULL = 0.8
"""The share of the note's width that a wrapped line fills, with the word that did not fit."""
_NARROW_PROSE_CHARS = 30
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_ITEM = re.compile(
    r"[-*•·▪●◦–]\s|[-•](?=[^\W\d])|#\d*\s?\w|\(?(?:\d{1,2}|[a-zA-Z])[.)]\s"
    r"|[A-Z][\w /&'-]{0,30}:(?!\d)|\d[\d/.-]{3,9}(?::| [-–]) "
    r"|[A-Z][a-z]+\.? (?:\d\d?,? )?\d{4}(?::| [-–]) "
)
_OPEN_END = re.compile(
    r"(?:,|\b(?:an?|or|is|has|(?i:the|of|in|at|to|by|for|from|with|and|since|until|was|were|had))"
    r"|\bon|(?<!: )\b(?:no|NO|denies))$"
)
_OPEN_START = re.compile(r"(?:and|n?or|of|to|with|without|which|that|than|ago|was|were|is|are)\b")
_SPLIT_DATE = re.compile(
    rf"\b(?:{MONTH_NAME})\.?\n\d{{1,4}}\b(?![./)]\S)|\bon \d\d?\n(?:{MONTH_NAME})\b", re.I
)
_STOP = re.compile(
    r"[.!?][\"')\]”’]?(?=\s)|\.(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ )| (?=[•▪●] )(?<=[\w)] )"
)
_NOT_A_STOP = re.compile(
    r"(?:\b(?i:dr|mrs?|ms|prof|st|vs|approx|fig|pt|sig|bilat|incl|[a-z]\.\d{0,2}[a-z])"
    r"|(?<![\w/°-])(?<!\d )[A-Z])\.$"
)
_STOP_AFTER_ALL = re.compile(
    r"(?:\b(?i:hep|hepatitis|vit|vitamin|group|type|stage|class|grade|factor|protein|influenza|flu"
    r"|strep|troponin|pugh|child|hemophilia|haemophilia|amphotericin|penicillin|and|or|part) [A-Z]"
    r"|\b(?:MS|MR|PT))\.(?=\s+[A-Z](?:[a-z]| [a-z]))(?!\s+(?:Coli|Diff|Pylori|Aureus))"
    r"|(?:\b[A-Z]|\.[a-z]|\bpt|\bbilat)(?<!e\.g)(?<!i\.e)\."
    r"(?=\s+(?:He|She|His|Her|The|There|This|Patient|Pt|No|Denies|Has|Reports|We|It)\s)"
)
"""A letter or abbreviation that ends its sentence: "hepatitis B. Cirrhosis", "b.i.d. She"."""
_BEFORE_NUMBER = re.compile(r"\b(?:jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec|no)\.\s+\d", re.I)
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z])\.")


def split_sentences(text: str) -> list[Sentence]:
    """Sentences in order. Between them they hold every character that is not white space."""
    sentences: list[Sentence] = []
    section, has_text = None, False
    for block_start, block_end, opening, after_blank in _blocks(text):
        if opening:
            section = opening.title
        elif after_blank and has_text and ends_at_blank_line(section):
            section = None
        has_text = not (opening and opening.alone)
        for stretch in _split_at_stops(text, block_start, block_end):
            for start, end in _cut(text, *stretch):
                # Exports often flatten line ends, which leaves headings in mid-line.
                heading = find_heading(text[start:end], after_blank=False)
                section = heading.title if heading and not heading.alone else section
                sentences.append(Sentence(start, end, section))
    return sentences


def sentences_of(document: Document) -> list[Sentence]:
    """The sentences that the corpus gives, or else ours."""
    return list(document.sentences) or split_sentences(document.note.text)


class _Block(NamedTuple):
    start: int
    end: int
    heading: Heading | None
    after_blank: bool


def _blocks(text: str) -> Iterator[_Block]:
    """Lines, with wrapped ones joined, and the heading that each starts with."""
    block: _Block | None = None
    previous, open_line, is_prose = "", False, False
    width = _width(text)
    for match in _LINE.finditer(text):
        line = match[1].strip()
        heading = find_heading(line, after_blank=not previous)
        may_go_on = line and open_line and not heading
        if block and may_go_on and _is_wrapped(previous, line, is_prose, width):
            block = block._replace(end=match.end(1))
        elif line:
            if block:
                yield block
            block = _Block(match.start(), match.end(1), heading, after_blank=not previous)
            is_prose = not line[0].islower()
        previous, open_line = line, bool(line) and not (heading and heading.alone)
    if block:
        yield block


def _width(text: str) -> int:
    """The upper quartile of the long lines, so that one wide footer does not count."""
    lengths = (len(match[1].strip()) for match in _LINE.finditer(text))
    long = sorted(it for it in lengths if it >= _WRAPPED_LINE_CHARS.start)
    return long[-1 - len(long) // 4] if long else 0


def _is_wrapped(previous: str, line: str, is_prose: bool, width: int) -> bool:
    """Whether a line goes on from the last. Short jottings in lower case stand alone."""
    if _ITEM.match(line):
        return False
    is_full = len(previous) + len(line.partition(" ")[0]) >= _FULL * width
    is_cut = is_full and len(previous) in _WRAPPED_LINE_CHARS
    if is_cut or _OPEN_END.search(previous[-12:]) or _OPEN_START.match(line):
        return True
    if line[0].islower() and is_prose and (len(previous) >= _NARROW_PROSE_CHARS or "." in line):
        return True
    return bool(_SPLIT_DATE.search(f"{previous[-12:]}\n{line[:12]}"))


def _split_at_stops(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _STOP.finditer(text, start, end):
        near = max(start, stop.end() - 8)
        month = _BEFORE_NUMBER.search(text, near, min(end, stop.end() + 3))
        if (
            (_NOT_A_STOP.search(text, near, stop.end()) and not _stops_after_all(text, stop.end()))
            or (month and month.start() < stop.start() < month.end())
            or (
                stop.end() - start < 12 and _LIST_NUMBER.fullmatch(text[start : stop.end()].strip())
            )
        ):
            continue
        yield start, stop.end()
        start = stop.end()
    yield start, end


def _stops_after_all(text: str, stop: int) -> bool:
    found = _STOP_AFTER_ALL.finditer(text, max(stop - 16, 0), stop + 16)
    return any(each.end() == stop for each in found)


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Trim white space, and cut what is too long."""
    while start < end:
        stop = end
        if end - start > MAX_SENTENCE_CHARS:
            space = text.rfind(" ", start + 1, start + MAX_SENTENCE_CHARS)
            stop = space if space > 0 else start + MAX_SENTENCE_CHARS
        piece = text[start:stop]
        if trimmed := piece.strip():
            first = stop - len(piece.lstrip())
            yield first, first + len(trimmed)
        start = stop
