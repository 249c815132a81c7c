"""The lines of a brat `.ann` file of any schema (brat.nlplab.org/standoff.html)."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import DOCUMENT_LINKS, DOCUMENT_SPANS

Pieces = tuple[tuple[int, int], ...]
_LINE = re.compile(r"([TERAMN#](?:\d+(?=\s)|[\w.-]*(?=\t))|\*)\s+(\S+)\s*(.*)", re.S)
_OFFSETS = re.compile(r"(\d{1,9}\s+\d{1,9}(?:\s*;\s*\d{1,9}\s+\d{1,9})*)(?:\s(.*))?", re.S)
_ARGUMENT = re.compile(r"(\S+):(\S+)")
_ON_ONE_LINE = re.compile(r"\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


class Mark(NamedTuple):
    """A `T` line: a typed stretch of the text, with the words that it quotes."""

    type: str
    pieces: Pieces
    quote: str

    @property
    def bounds(self) -> tuple[int, int]:
        return self.pieces[0][0], max(end for _, end in self.pieces)


class Arc(NamedTuple):
    """An `R` line, from its first end to its second, or a `*` line, whose ends are a set."""

    arc_id: str
    type: str
    ends: tuple[str, ...]


@dataclass
class Standoff:
    """Whatever pointed at an `E` line points at that event's mark. `faults` are ids and reasons."""

    marks: dict[str, Mark] = field(default_factory=dict)
    attributes: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    notes: dict[str, str] = field(default_factory=dict)
    relations: list[Arc] = field(default_factory=list)
    sets: list[Arc] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)


def read_standoff(source: str) -> Standoff:
    """A line that cannot be read is named by its number, since it may be a piece of the note."""
    rows = enumerate(re.split(r"\r\n?|\n", source), 1)
    lines = {number: _LINE.fullmatch(row.strip()) for number, row in rows if row.strip()}
    events = {it[1]: it[2].rpartition(":")[2] for it in lines.values() if it and it[1][0] == "E"}
    found, seen = Standoff(), set()
    for number, line in lines.items():
        if line and line[1][0] in "TE" and line[1] in seen:
            found.faults.append((f"line {number}", "an earlier line has the same id"))
        elif line and _add(found, line[1].replace("*", f"*{number}"), line[2], line[3], events):
            seen.add(line[1])
        else:
            found.faults.append((f"line {number}", "the line is not brat standoff"))
    if found.faults and not found.marks:
        raise TdgError("the .ann file is not brat standoff: check --format and --encoding")
    DOCUMENT_SPANS.check(len(found.marks))
    DOCUMENT_LINKS.check(sum(len(arc.ends) - 1 for arc in (*found.relations, *found.sets)))
    lost = found.attributes.keys() - seen
    found.faults += [("attribute", "an attribute's span is not in the file") for _ in lost]
    return found


def _add(found: Standoff, key: str, kind: str, rest: str, events: dict[str, str]) -> bool:
    words = rest.split()
    ends = tuple(events.get(word, word) for word in words)
    match key[0]:
        case "T" if offsets := _OFFSETS.fullmatch(rest):
            pieces = sorted((int(a), int(b)) for a, b in re.findall(r"(\d+)\s+(\d+)", offsets[1]))
            found.marks[key] = Mark(kind, tuple(pieces), offsets[2] or "")
        case "R" if len(arguments := _ARGUMENT.findall(rest.partition("\t")[0] or rest)) == 2:
            in_order = arguments[::-1] if arguments[0][0] == "Arg2" else arguments
            found.relations.append(Arc(key, kind, tuple(events.get(it, it) for _, it in in_order)))
        case "*" if words:
            found.sets.append(Arc(key, kind, ends))
        case "A" | "M" if words:
            found.attributes[ends[0]][kind] = " ".join(words[1:])
        case "#" if words:
            found.notes[ends[0]] = " ".join([found.notes.get(ends[0], ""), *words[1:]])
        case _:
            return key[0] in "EN#"
    return True


def quotes(mark: Mark, text: str) -> bool:
    """Whether the text has the mark's words at its offsets. Some tools quote one line or none."""
    words = " ".join(text[start:end] for start, end in mark.pieces)
    inside = all(start < end <= len(text) for start, end in mark.pieces) and bool(words.strip())
    forms = ("", words, words.partition("\n")[0], text[slice(*mark.bounds)])
    return inside and "".join(mark.quote.split()) in ("".join(it.split()) for it in forms)


def counted_text(text: str, marks: Iterable[Mark]) -> str:
    """The text as the offsets count it: with either line end, and with a byte-order mark or not."""
    unix, quoting = text.replace("\r\n", "\n"), [mark for mark in marks if mark.quote]
    forms = [bom + it for bom in ("", "\ufeff") for it in (text, unix, unix.replace("\n", "\r\n"))]
    return max(dict.fromkeys(forms), key=lambda form: sum(quotes(it, form) for it in quoting))


def by_line(pieces: Pieces, text: str) -> Pieces:
    """As brat needs them: cut at each line break, with no space at an end."""
    return tuple(it.span() for piece in pieces for it in _ON_ONE_LINE.finditer(text, *piece))


def rejoined(pieces: Pieces, text: str) -> Pieces:
    """With no gap where there is only a line break."""
    whole: list[tuple[int, int]] = []
    for start, end in by_line(pieces, text):
        gap = text[whole[-1][1] : start] if whole else ""
        wraps = gap.isspace() and len(f"{gap}.".splitlines()) > 1
        whole.append((whole.pop()[0] if wraps else start, end))
    return tuple(whole)
