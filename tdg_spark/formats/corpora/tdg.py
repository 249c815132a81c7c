"""The news TDG format (Yao et al. 2020): tokenised sentences, then a row for each slot.

A node is `sentence_firsttoken_lasttoken`, and the first timex is the article's date. Labels read
child to parent. The graph is given, so it is kept as it is, cycles and all.
"""

import bisect
import dataclasses
import re
from collections.abc import Iterator
from itertools import pairwise

from tdg_spark.core import labels
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import DOCTIME, EVENT, TIMEX3, Kind, Slot
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.core.records import Edge, Sentence, Span
from tdg_spark.formats.corpora.validation import LoadedDocument, checked
from tdg_spark.formats.notes.note_dates import read_note_date

_ROOT = "-1_-1_-1"
_HEADER_END, _EDGES = ":SNT_LIST", "EDGE_LIST"
_TOKEN, _WORD = re.compile(r"\S+"), re.compile(r"[^\W_]+|\S")
_OURS = {
    "after": labels.BEFORE,
    "before": labels.AFTER,
    "overlap": labels.OVERLAP,
    "included": labels.CONTAINS,
    "Depend-on": labels.DEPEND_ON,
}
_THEIRS = {ours: theirs for theirs, ours in _OURS.items()}
_Grid = list[list[tuple[int, int]]]
"""The offsets of each token of each sentence."""


def read_tdg(name: str, content: str) -> Iterator[LoadedDocument | Reject]:
    """Each article of a file, or the reason for rejecting it."""
    lines = re.split(r"\r\n?|\n", content)
    starts = [number for number, line in enumerate(lines) if line.rstrip().endswith(_HEADER_END)]
    if not starts or "".join(lines[: starts[0]]).strip():
        yield Reject(name, f"the file does not start with a TDG header, ending in {_HEADER_END}")
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        header = lines[start].rstrip().removesuffix(_HEADER_END)
        found = re.match(r'filename:(?:<doc id="([^"]+)"|([^<].*))', header)
        doc_id = (found[1] or found[2]) if found else f"{name}:{start + 1}"
        try:
            yield _article(doc_id, header, lines[start + 1 : stop])
        except TdgError as error:
            yield Reject(doc_id, str(error))


def _article(doc_id: str, header: str, lines: list[str]) -> LoadedDocument:
    split, *more = [number for number, line in enumerate(lines) if line.strip() == _EDGES] or [-1]
    if split < 0:
        raise TdgError(f"the article has no {_EDGES} line")
    if more:
        raise TdgError(f"the article has a second {_EDGES} line: the next one's header is damaged")
    text = "\n".join(lines[:split])
    NOTE_CHARS.check(len(text))
    grid = _grid(text)
    rows = [line.split() for line in lines[split + 1 :] if line.strip()]
    spans = _spans(rows, grid)
    edges: dict[tuple[str, Slot], Edge] = {}
    rejects = []
    for number, row in enumerate(rows, 1):
        edge = _edge(row, spans, edges)
        if edge is None or edges.setdefault((edge.child_id, edge.slot), edge) is not edge:
            reason = "the row has an unknown node or label, or fills a slot twice"
            rejects.append(Reject(doc_id, reason, f"row {number}"))
    written = (text[slice(*span.bounds)] for span in spans.values() if span.kind == DOCTIME)
    document = Document(
        doc_id=doc_id,
        text=text,
        date=read_note_date(next(written, "").replace(" ,", ","), day_first=None)[0],
        patient_id=doc_id,
        source_format="tdg",
        sentences=tuple(Sentence(row[0][0], row[-1][1], None) for row in grid if row),
        header=header,
        links_annotated=any(slot == "event" for _, slot in edges)
        or not any(span.kind == EVENT for span in spans.values()),
    )
    return checked(document.with_graph(spans.values(), edges.values()), rejects)


def on_text_of(gold: Document, predicted: Document) -> Document:
    """A system's article with the gold's offsets, which spacing alone would otherwise shift."""
    text = gold.note.text
    ours, theirs = (
        [line.split() for line in each.rstrip().split("\n")] for each in (text, predicted.note.text)
    )
    if ours != theirs:
        raise TdgError("the article's tokens are not the gold's")
    rows = [
        [span.span_id, "Event" if span.kind == EVENT else "Timex", "", ""]
        for span in predicted.spans
    ]
    spans = _spans(rows, _grid(text)).values()
    return dataclasses.replace(predicted, text=text, spans=tuple(spans))


def paragraph_starts(document: Document) -> set[int]:
    """The offsets at which an article's paragraphs begin. Its header lists their lines."""
    if not (listed := re.search(r"<paragraph:(\d{1,9}(?:_\d{1,9})*)>", document.header or "")):
        return set()
    lines = set(map(int, listed[1].split("_")))
    rows = enumerate(_grid(document.note.text))
    return {row[0][0] for line, row in rows if row and line in lines}


def _grid(text: str) -> _Grid:
    lines = re.finditer(r"^.*$", text, re.MULTILINE)
    return [[token.span() for token in _TOKEN.finditer(text, *line.span())] for line in lines]


def _spans(rows: list[list[str]], grid: _Grid) -> dict[str, Span]:
    spans: dict[str, Span] = {}
    for node, kind_name, *_ in (row for row in rows if len(row) == 4):
        if kind_name in ("Timex", "Event") and re.fullmatch(r"\d{1,9}_\d{1,9}_\d{1,9}", node):
            line, first, last = map(int, node.split("_"))
            if line < len(grid) and first <= last < len(grid[line]):
                kind: Kind = EVENT if kind_name == "Event" else TIMEX3
                spans.setdefault(node, Span(node, kind, grid[line][first][0], grid[line][last][1]))
    if times := [span for span in spans.values() if span.kind == TIMEX3]:
        date = min(times, key=lambda span: span.bounds)
        spans[date.span_id] = dataclasses.replace(date, kind=DOCTIME)
    return spans


def _edge(
    row: list[str], spans: dict[str, Span], filled: dict[tuple[str, Slot], Edge]
) -> Edge | None:
    if len(row) != 4 or row[0] not in spans or row[3] not in _OURS:
        return None
    child, parent = spans[row[0]], spans.get(row[2])
    if parent is None:
        if row[2] != _ROOT:
            return None
        to_event = child.kind == EVENT and (child.span_id, "timex") in filled
    elif (to_event := parent.kind == EVENT) and child.kind != EVENT:
        return None
    slot: Slot = "event" if to_event else "timex"
    return Edge(child.span_id, slot, row[2] if parent else None, _OURS[row[3]], origin="source")


def write_tdg(document: Document) -> str:
    """One article. A news article keeps its lines; any other note needs `sentences`.

    Labels are coarsened to the news set. Of spans that fall on the same tokens, one is written.
    """
    if document.source_format == "tdg":
        lines, grid = document.note.text.split("\n"), _grid(document.note.text)
    else:
        lines, grid = _tokenise(document)
    nodes = _nodes(document, grid)
    is_event = {span.span_id: span.kind == EVENT for span in document.spans}
    doctime = document.doctime and document.doctime.span_id
    ordered = sorted(
        (edge for edge in document.edges if edge.child_id in nodes),
        key=lambda edge: (edge.child_id != doctime, is_event[edge.child_id], edge.slot == "event"),
    )
    rows = [_row(edge, is_event[edge.child_id], nodes) for edge in ordered]
    header = document.header or f"filename:{' '.join(document.doc_id.split())}"
    return "\n".join([header + _HEADER_END, *lines, _EDGES, *rows, "\n\n"])


def _row(edge: Edge, is_event: bool, nodes: dict[str, str]) -> str:
    known = labels.NEWS_LABELS if edge.slot == "timex" else labels.I2B2_LABELS
    parent = nodes.get(edge.parent_id or "", _ROOT)
    label = labels.coarsen(edge.label, known) if parent != _ROOT else labels.DEPEND_ON
    return "\t".join(
        (nodes[edge.child_id], "Event" if is_event else "Timex", parent, _THEIRS[label])
    )


def _tokenise(document: Document) -> tuple[list[str], _Grid]:
    """A line for the date, which has no place in the text, then tokens that no span cuts."""
    text = document.text or ""
    cuts = {offset for span in document.spans for piece in span.pieces for offset in piece}
    grid: _Grid = [[]]
    for sentence in document.sentences:
        grid.append([])
        for word in _WORD.finditer(text, sentence.start_char, sentence.end_char):
            inner = (offset for offset in range(word.start() + 1, word.end()) if offset in cuts)
            ends = [word.start(), *inner, word.end()]
            grid[-1] += pairwise(ends)
    lines = [" ".join(text[start:end] for start, end in row) for row in grid[1:]]
    return [str(document.date or "undated"), *lines], grid


def _nodes(document: Document, grid: _Grid) -> dict[str, str]:
    """Each span's node. One that runs over a sentence's end is cut there."""
    tokens = [(*token, line, at) for line, row in enumerate(grid) for at, token in enumerate(row)]
    owners: dict[str, str] = {}
    for span in document.spans:
        if span is document.doctime and (document.source_format != "tdg" or not span.pieces):
            last = max(len(grid[0]) - 1, 0)
            owners[f"0_0_{last}"] = span.span_id
        elif span.pieces:
            start, end = span.bounds
            first = bisect.bisect(tokens, start, key=lambda token: token[1])
            if first < len(tokens):
                *_, line, position = tokens[first]
                last = max(bisect.bisect_left(grid[line], (end,)) - 1, position)
                owners.setdefault(f"{line}_{position}_{last}", span.span_id)
    return {span_id: node for node, span_id in owners.items()}
