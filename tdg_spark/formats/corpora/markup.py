"""Notes with inline labels, as in the starter's corpus. docs/labelling.md defines the format."""

import datetime
import graphlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tdg_spark.core import labels
from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import DEPEND_ON, DOCTIME, EVENT, INVERSE, TIMEX3, Slot
from tdg_spark.core.records import DOCTIME_ID, Edge, Span
from tdg_spark.formats.corpora.validation import LoadedDocument, checked

_MARK = re.compile(r"\[([^\[\]{}|]+)\|([^\[\]{}|]*)\]|\{([^{}|]+)\|([^\[\]{}|]*)\}")
_BROKEN_MARK = re.compile(r"\|(?:BO?|O|A|DATE|TIME|DURATION|SET)(?: [a-z#@]|[\]}])")
HEAD_WORD = re.compile(r"\w+(?:[-'’]\w+)*")
"""A word that can head a phrase. A hyphenated one stays whole."""
_STEP, _DAY = re.compile(r"s(\d{1,4})"), re.compile(r"d(-?\d{1,6})")
_DOC_TIME_RELS = {
    "B": labels.BEFORE,
    "O": labels.OVERLAP,
    "A": labels.AFTER,
    "BO": labels.BEFORE_OVERLAP,
}
_CLASSES = ("DATE", "TIME", "DURATION", "SET", "QUANTIFIER", "PREPOSTEXP")
_DEFAULTS = {"polarity": "POS", "modality": "ACTUAL", "experiencer": "PATIENT"}
_FLAGS = {
    "neg": {"polarity": "NEG"},
    "hedged": {"modality": "HEDGED"},
    "hypo": {"modality": "HYPOTHETICAL"},
    "generic": {"modality": "GENERIC"},
    "other": {"experiencer": "OTHER"},
    "ended": {"ended": "YES"},
    **{name: {"event_type": name} for name in labels.CLINICAL_TYPES},
}
_LINKS = {
    "in": labels.CONTAINS,
    "before": labels.AFTER,
    "after": labels.BEFORE,
    "overlap": labels.OVERLAP,
    "from": INVERSE[labels.BEGINS_ON],
    "until": INVERSE[labels.ENDS_ON],
    "contains": INVERSE[labels.CONTAINS],
    "noted": INVERSE[labels.NOTED_ON],
    "part": labels.CONTAINS_SUBEVENT,
    "for": labels.CONTAINS,
}
_ROLES = {"until": labels.END_TIME, "for": labels.DURATION}


@dataclass
class _Mark:
    span: Span
    line: int
    names: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)


def read_folder(folder: Path) -> list[Document]:
    """Read every `.txt` file of a folder, in name order."""
    documents = []
    for path in sorted(folder.glob("*.txt")):
        try:
            documents.append(read_markup(path.stem, path.read_text(encoding="utf-8-sig")))
        except UnicodeDecodeError:
            raise TdgError(f"{path}: save the file as UTF-8.") from None
        except TdgError as error:
            raise TdgError(f"{path}: {error}") from None
    return documents


def load_markup(doc_id: str, source: str) -> LoadedDocument:
    """A note as a corpus's document, whose links are those that its graph states."""
    note = read_markup(doc_id, re.sub(r"\r\n?", "\n", source))
    note = replace(note, patient_id=doc_id, source_format="markup")
    edges = (replace(edge, origin="source") for edge in note.edges)
    return checked(note.with_graph(note.spans, edges))


def read_markup(doc_id: str, source: str) -> Document:
    """Turn one marked-up note into its plain text, spans and full graph."""
    header, *rest = re.split(r"\n[ \t]*\n", source, maxsplit=1)
    if not rest or not all(re.match(r"\w+:", line) for line in header.splitlines()):
        raise TdgError("start with `name: value` lines, then a blank line, then the note.")
    text, marks = _strip_marks(rest[0], first_line=header.count("\n") + 3)
    _complete(marks, _days(header))
    named: dict[str, Span] = {}
    for mark in marks:
        for name in mark.names:
            if named.setdefault(name, mark.span) is not mark.span:
                raise TdgError(f"line {mark.line}: a mark's #name is used twice.")
    edges = [Edge(DOCTIME_ID, "timex", None, DEPEND_ON)]
    for mark in marks:
        _take_roles(mark, named)
        edges += _edges(mark, named)
    _refuse_cycles(edges, marks)
    spans = (Span(DOCTIME_ID, DOCTIME), *(mark.span for mark in marks))
    return Document(doc_id, text, _date(header), spans, tuple(edges))


def _date(header: str) -> datetime.date | None:
    found = re.search(r"^date:(.*)$", header, re.MULTILINE | re.IGNORECASE)
    try:
        return datetime.date.fromisoformat(found[1].strip()) if found else None
    except ValueError:
        raise TdgError("write the header's date as YYYY-MM-DD.") from None


def _days(header: str) -> list[int | None] | None:
    """The day of each step, from step 1."""
    if not (found := re.search(r"^days:(.*)$", header, re.MULTILINE | re.IGNORECASE)):
        return None
    days = [part.removeprefix(f"{step}=") for step, part in enumerate(found[1].split(), 1)]
    try:
        return [None if day == "?" else int(day) for day in days]
    except ValueError:
        raise TdgError("write the steps' days in order, as in `days: 1=-3 2=0 3=?`.") from None


def _complete(marks: list[_Mark], days: list[int | None] | None) -> None:
    """In a note that gives types, the other events are `other`. One with steps also gives ends."""
    events = [mark for mark in marks if mark.span.kind == EVENT]
    defaults = {} if days is None else {"ended": "NO"}
    if days is not None or any("event_type" in it.span.attributes for it in events):
        defaults["event_type"] = labels.OTHER_TYPE
    steps: dict[int, list[_Mark]] = defaultdict(list)
    for mark in events:
        mark.span = replace(mark.span, attributes={**defaults, **mark.span.attributes})
        if "step" in mark.span.attributes:
            steps[int(mark.span.attributes["step"])].append(mark)
    for step, its_marks in steps.items():
        if days is None or step > len(days):
            raise TdgError(f"line {its_marks[0].line}: the header's `days:` lacks step {step}.")
        phase = _phase(step, days, [mark.span for mark in its_marks])
        day = days[step - 1] if step else None
        for mark in its_marks:
            its_day = mark.span.attributes.get("day", None if day is None else str(day))
            mark.span = mark.span.with_attribute("day", its_day).with_attribute("phase", phase)


def _phase(step: int, days: list[int | None], events: list[Span]) -> str | None:
    if not step:
        return labels.BACKGROUND
    day = days[step - 1]
    if day == 0:
        relations = Counter(event.attributes["doc_time_rel"] for event in events)
        if 2 * relations[labels.AFTER] > len(events):
            return labels.LATER
        return (
            labels.TODAY
            if 2 * relations[labels.OVERLAP] >= relations[labels.BEFORE]
            else labels.INDEX
        )
    if day is not None:
        return labels.EARLIER if day < 0 else labels.LATER
    if any(it is not None and it >= 0 for it in days[:step]):
        return labels.LATER
    return labels.EARLIER if any(it is not None and it <= 0 for it in days[step:]) else None


def _strip_marks(body: str, first_line: int) -> tuple[str, list[_Mark]]:
    text, position = "", 0
    marks: list[_Mark] = []
    for match in _MARK.finditer(body):
        text += body[position : match.start()]
        line = first_line + text.count("\n")
        marks.append(_mark(match, len(marks) + 1, len(text), line))
        text += match[3] or _without_caret(match[1], match[2])
        position = match.end()
    text += body[position:]
    if broken := _BROKEN_MARK.search(text):
        line = first_line + text.count("\n", 0, broken.start())
        raise TdgError(f"line {line}: a mark is nested or not closed.")
    return text, marks


def _mark(match: re.Match[str], number: int, start: int, line: int) -> _Mark:
    is_event = match[1] is not None
    words, codes = match.group(1, 2) if is_event else match.group(3, 4)
    first, *others = codes.split() or [""]
    allowed = tuple(_DOC_TIME_RELS) if is_event else _CLASSES
    if first not in allowed:
        raise TdgError(f"line {line}: a mark's first code must be one of {', '.join(allowed)}.")
    if words != words.strip():
        raise TdgError(f"line {line}: a mark starts or ends with a space.")
    attributes = (
        {"doc_time_rel": _DOC_TIME_RELS[first], **_DEFAULTS} if is_event else {"class": first}
    )
    names, links = [], []
    for code in others:
        link, _, target = code.partition(":")
        if code.startswith("#"):
            names.append(code[1:])
        elif code.startswith("@") and not is_event:
            links.append(("@", code[1:]))
        elif (step := _STEP.fullmatch(code)) and is_event:
            attributes["step"] = str(int(step[1]))
        elif (day := _DAY.fullmatch(code)) and is_event:
            attributes["day"] = str(int(day[1]))
        elif code in _FLAGS and is_event:
            attributes |= _FLAGS[code]
        elif link in _LINKS and is_event:
            links.append((link, target))
        else:
            raise TdgError(
                f"line {line}: a word after the bar is not a code for that kind of mark."
            )
    first_char, last_char = 0, len(words)
    if "event_type" in attributes:
        caret, words = words.find("^"), _without_caret(words, codes)
        heads = [word.span() for word in HEAD_WORD.finditer(words, max(caret, 0))]
        first_char, last_char = heads[0 if caret >= 0 else -1] if heads else (0, len(words))
    kind: labels.Kind = EVENT if is_event else TIMEX3
    head = words[first_char:last_char]
    span = Span(f"s{number}", kind, start + first_char, start + last_char, head, attributes)
    return _Mark(span.with_phrase(start, start + len(words)), line, names, links)


def _without_caret(words: str, codes: str) -> str:
    """A `^` points at the head of a phrase, and only a typed event has a phrase."""
    return (
        words if set(codes.split()).isdisjoint(labels.CLINICAL_TYPES) else words.replace("^", "", 1)
    )


def _take_roles(mark: _Mark, named: dict[str, Span]) -> None:
    """Make attributes of an end and a length. The graph gets the start, or else one of those."""
    to_times = [it for it in mark.links if it[1] in named and named[it[1]].kind == TIMEX3]
    roles = sorted((it for it in to_times if it[0] in _ROLES), reverse=True)
    if len(dict(roles)) < len(roles):
        raise TdgError(f"line {mark.line}: a mark has two links of one kind.")
    for link, name in roles:
        mark.span = mark.span.with_attribute(_ROLES[link], named[name].span_id)
    for spare in roles if len(to_times) > len(roles) else roles[1:]:
        mark.links.remove(spare)


def _edges(mark: _Mark, named: dict[str, Span]) -> Iterator[Edge]:
    child = mark.span
    slots = _unlinked(child)
    linked: set[Slot] = set()
    for link, name in mark.links:
        parent = named.get(name)
        if parent is None and (link, name) != ("@", "?"):
            raise TdgError(f"line {mark.line}: a link names a mark that the note lacks.")
        slot: Slot = "event" if parent and parent.kind == EVENT else "timex"
        if slot == "event" and link in ("@", "for"):
            raise TdgError(f"line {mark.line}: an @ or a `for:` must name a time.")
        if slot in linked:
            raise TdgError(f"line {mark.line}: a mark has two links to a parent of kind {slot}.")
        linked.add(slot)
        slots[slot] = (parent.span_id if parent else None, _LINKS.get(link, DEPEND_ON))
    for slot, (parent_id, label) in slots.items():
        yield Edge(child.span_id, slot, parent_id, label)


def _unlinked(span: Span) -> dict[Slot, tuple[str | None, str]]:
    if span.kind == EVENT:
        label = INVERSE[span.attributes["doc_time_rel"]]
        return {"timex": (DOCTIME_ID, label), "event": (None, DEPEND_ON)}
    locatable = span.attributes["class"] not in labels.UNLOCATABLE
    return {"timex": (DOCTIME_ID if locatable else None, DEPEND_ON)}


def _refuse_cycles(edges: list[Edge], marks: list[_Mark]) -> None:
    graph: graphlib.TopologicalSorter[str | None] = graphlib.TopologicalSorter()
    for edge in edges:
        graph.add(edge.child_id, edge.parent_id)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        line = next(mark.line for mark in marks if mark.span.span_id in error.args[1])
        raise TdgError(f"line {line}: links form a cycle.") from None
