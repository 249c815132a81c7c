"""Marked-up notes to offsets, and back. Errors quote the note, which is public."""

import datetime
import re
from collections.abc import Iterator
from itertools import zip_longest

from labels.codes import TIME_CLASSES, Record, faults
from labels.sources import BadLabels, Texts, labelled_text, text_hash
from tdg_spark.formats.corpora.markup import HEAD_WORD

_MARK = re.compile(r"[\[{]([^\[\]{}|]+)\|([^\[\]{}|]*)[\]}]")
_TARGET = re.compile(r"(?<=[:@])[\w-]+")


def pack(draft: str, texts: Texts) -> list[Record]:
    records, problems = [], []
    for part in re.split(r"^=== ", draft, flags=re.M)[1:]:
        head, _, body = part.partition("\n\n")
        title, *lines = head.splitlines()
        source, _, note_id = title.strip().partition(" ")
        try:
            if (text := texts.get((source, note_id))) is None:
                raise BadLabels("there is no such note")
            record = {"source": source, "id": note_id, "sha256": text_hash(text)}
            records.append(_checked(record | _header(lines) | {"marks": _marks(body, text)}, text))
        except BadLabels as error:
            problems += [f"{title}: {line}" for line in str(error).splitlines()]
    if problems:
        raise BadLabels("\n".join(problems))
    return records


def unpack(record: Record, texts: Texts) -> str:
    text = labelled_text(record, texts)
    if "date" in record:
        header = f"date: {record['date']}"
    else:
        days = ("?" if day is None else day for day in record["days"])
        header = " ".join(["days:", *(f"{step}={day}" for step, day in enumerate(days, 1))])
    return f"=== {record['source']} {record['id']}\n{header}\n\n{''.join(_inline(record, text))}\n"


def _inline(record: Record, text: str) -> Iterator[str]:
    named = {int(name) for mark in record["marks"] for name in _TARGET.findall(mark[-1])}
    position = 0
    for number, (start, end, head, head_end, codes) in enumerate(record["marks"]):
        is_time = codes.split()[0] in TIME_CLASSES
        caret = "" if is_time or not HEAD_WORD.search(text, head_end, end) else "^"
        name = f" #{number}" if number in named else ""
        mark = f"{text[start:head]}{caret}{text[head:end]}|{codes}{name}"
        yield text[position:start] + (f"{{{mark}}}" if is_time else f"[{mark}]")
        position = end
    yield text[position:]


def _header(lines: list[str]) -> Record:
    fields = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
    try:
        if "date" in fields:
            return {"date": str(datetime.date.fromisoformat(fields["date"]))}
        days = [
            part.removeprefix(f"{step}=") for step, part in enumerate(fields["days"].split(), 1)
        ]
        return {"days": [None if day == "?" else int(day) for day in days]}
    except (KeyError, ValueError):
        raise BadLabels("write `days: 1=-3 2=0 3=?` or `date: YYYY-MM-DD`") from None


def _marks(body: str, text: str) -> list[list[int | str]]:
    """White space may differ from the note's, so places are counted in other characters."""
    places = [at for at, char in enumerate(text) if not char.isspace()]
    _check_copy(_solid(_MARK.sub(lambda it: it[1].replace("^", ""), body)), _solid(text))
    found = list(_MARK.finditer(body))
    names = [(code[1:], at) for at, it in enumerate(found) for code in it[2].split() if "#" in code]
    if len(numbers := dict(names)) < len(names):
        raise BadLabels("a #name is used twice")
    marks: list[list[int | str]] = []
    seen = position = 0
    for match in found:
        first = seen + len(_solid(body[position : match.start()]))
        seen, position = first + len(_solid(match[1].replace("^", ""))), match.end()
        start, end = places[first], places[seen - 1] + 1
        if unknown := set(_TARGET.findall(match[2])) - numbers.keys():
            raise BadLabels(f"no mark is named #{min(unknown)}")
        codes = [code for code in match[2].split() if "#" not in code]
        words = list(HEAD_WORD.finditer(text, start, end))
        if not words or set(codes[:1]) <= set(TIME_CLASSES):
            head = start, end
        elif "^" in match[1]:
            at = places[first + len(_solid(match[1].partition("^")[0]))]
            head = (HEAD_WORD.search(text, at, end) or words[-1]).span()
        else:
            head = words[-1].span()
        numbered = _TARGET.sub(lambda name: str(numbers[name[0]]), " ".join(codes))
        marks.append([start, end, *head, numbered])
    return marks


def _check_copy(copy: str, original: str) -> None:
    if copy != original:
        pairs = enumerate(zip_longest(copy, original))
        at = max(next(at for at, (ours, theirs) in pairs if ours != theirs) - 20, 0)
        raise BadLabels(f"the note has {original[at : at + 50]!r}, not {copy[at : at + 50]!r}")


def _checked(record: Record, text: str) -> Record:
    lines = [
        fault if at is None else f"{text[slice(*record['marks'][at][:2])]!r}: {fault}"
        for at, fault in faults(record)
    ]
    if lines:
        raise BadLabels("\n".join(lines))
    return record


def _solid(text: str) -> str:
    return "".join(text.split())
