"""How far a list reaches: after a cue such as "denies", or under a family or allergy heading."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tdg_spark.text.corrections.cues import words
from tdg_spark.text.corrections.draft import Node, Passage
from tdg_spark.text.people import RELATIVE
from tdg_spark.text.phrases import is_verb

_LIST_END = re.compile(
    r"[;:(+]|\s[-–]\s|"
    + words(
        r"but|however|although|though|except|apart|aside|other than|besides|yet|which|who|that|so"
        r"|because|since|after|before|during|despite|following|from|with|while|when|due|on|at|to"
        r"|s?he|they|we|i|patient|pt|is|are|was|were|has|have|had|does|reports?|endorses?|admits?"
        r"|notes?|states?|complains?|c/o|positive|presents?|presented|takes?|taking|continues?"
        r"|still|only|just|now|can|may|will|should"
    ).pattern,
    re.I,
)
_SEPARATOR = re.compile(r",|\b(?:and|n?or)\b", re.I)
_ITEM_END = re.compile(r"[;(]|\b(?:but|however|although|which|who|that|when|while|because)\b", re.I)
_STATEMENT = words(
    r"is|are|was|were|has|have|had|does|will|current(?:ly)?|now|still|stable|better|improving"
    r"|resolving|persists?|smokes|drinks|lives|works|quit"
)
_DOING = re.compile(r"\s*\w{2,}ing\s+(?!(?:of|in|on|at|from|with)\b)\w", re.I)
_ADJECTIVE = words(r"blurred|slurred|altered|impaired|unexplained|unintended")
_PATIENT = words(r"s?he|(?:the )?patient|pt|mrs?|ms")
_LABEL = re.compile(r"\W*([\w /]{1,24}):")
_EMPTY = words(r"nkd?a|no known|(?:none|nil|non-?contributory|negative|unremarkable)(?! for)")
_AMOUNT = re.compile(r"\d\s?(?:mg|mcg|g|units?|ml|ppd|cm)\b", re.I)
_FUNDAL_HEIGHT = re.compile(r"FH:?\s*\d+\s?(?:cm|[,.;]|$)", re.I)


def listed(passage: Passage, start: int) -> list[Node]:
    """The events from a cue to a word that ends a list, or to a later item that is a statement."""
    text = passage.text
    stop = _LIST_END.search(text, start + 1, passage.end)
    end = stop.start() if stop else passage.end
    cuts = [each.span() for each in _SEPARATOR.finditer(text, start, passage.end)]
    for (_, first), (last, _) in pairwise([*cuts, (passage.end, passage.end)]):
        if first > end:
            break
        aside = _ITEM_END.search(text, first, last)
        if _is_statement(text[first : aside.start() if aside else last]):
            end = first
            break
    return passage.part(start, end).events


def _is_statement(item: str) -> bool:
    """Whether words say something of their own, as "pain controlled" and "tolerating diet" do."""
    verbs = (word for word in re.findall(r"[\w-]+", item) if is_verb(word))
    has_verb = any(not _ADJECTIVE.match(verb) for verb in verbs)
    return has_verb or bool(_STATEMENT.search(item) or _DOING.match(item))


def section_lists(passages: list[Passage]) -> Iterator[Passage]:
    """The sentences under a family or allergy heading, as far as they plainly belong to it."""
    for _, group in groupby(passages, key=lambda passage: passage.section):
        section = list(group)
        if section[0].section_kind in ("family", "allergies"):
            yield from (each for each in _under_heading(section) if not each.find(_PATIENT))


def _under_heading(section: list[Passage]) -> Iterator[Passage]:
    """The heading's sentence, bare entries under a lone heading, and what names a relative."""
    heading = section[0]
    text, is_family = heading.text, heading.section_kind == "family"
    if heading.find(_FUNDAL_HEIGHT):
        return
    if not heading.find(_EMPTY):
        yield heading
    is_open = text[heading.start : heading.end].strip("#*: ") == heading.section
    for previous, passage in pairwise(section):
        label = _LABEL.match(text, passage.start, passage.end)
        if label and not (is_family and RELATIVE.search(label[1])):
            return
        if previous is not heading and text.count("\n", previous.end, passage.start) > 1:
            return
        names_kin = is_family and bool(passage.find(RELATIVE))
        is_open = is_open and not names_kin and _is_bare_entry(passage)
        if is_open or names_kin:
            yield passage


def _is_bare_entry(passage: Passage) -> bool:
    if passage.find(_EMPTY) or passage.find(_AMOUNT):
        return False
    return not _is_statement(passage.text[passage.start : passage.end])
