"""Plain cues that an event is negated, hedged, conditional, planned or someone else's."""

import re
from collections.abc import Iterator

from tdg_spark.core.labels import AFTER, BEFORE
from tdg_spark.text.corrections.cues import is_under_way, spaced, words
from tdg_spark.text.corrections.draft import Draft, Node, Passage
from tdg_spark.text.corrections.lists import listed, section_lists
from tdg_spark.text.people import SOMEONE_ELSE

_MEANINGS = {
    "negated": {"polarity": "NEG"},
    "hedged": {"modality": "HEDGED"},
    "conditional": {"modality": "HYPOTHETICAL"},
    "planned": {"doc_time_rel": AFTER},
    "family": {"experiencer": "OTHER"},
    "allergen": {"modality": "GENERIC"},
    "done": {"doc_time_rel": BEFORE, "modality": "ACTUAL"},
}


def _cues(**by_meaning: str) -> re.Pattern[str]:
    groups = "|".join(f"(?P<{name}>{spaced(cues)})" for name, cues in by_meaning.items())
    return re.compile(rf"(?<![\w/-])(?:{groups})(?![\w-])", re.I)


_BEFORE_A_LIST = _cues(
    negated=r"denies|negative for|no (?:evidence|signs?|history) of",
    hedged=r"differential(?: diagnos[ie]s)?(?: includes?| is|:)|ddx:?",
    conditional=r"risks?(?: of \w+)?,? includ(?:es?|ing)|in case of|(?:watch|monitor) for"
    r"|(?:call|return|seek \w+)(?: \w+){0,4}? if(?! the| your)"
    r"(?: you| s?he)?(?: ha(?:ve|s)| develops?)?",
    family=r"(?:family (?:history|hx)|fhx)(?: is)?(?: \w+)? (?:of|for|includes)",
    allergen=r"(?:allergic|allerg(?:y|ies)) to",
    done=r"(?:were|was) (?:performed|conducted|completed|done|given|administered)(?=:$)",
)
_BEFORE_ONE = _cues(
    negated=r"no|without|w/o|never had|free of|\(-\)",
    hedged=r"possible|probable|suspected|questionable|r/o|rule out|(?:cannot|can't) exclude"
    r"|(?:suspicious|concerning|concern|worrisome) for|(?:may|might|could) (?:represent|reflect)",
    planned=r"will (?:undergo|start|begin|order|obtain|arrange|schedule|need|repeat)|awaiting"
    r"|(?<!was\s)(?:scheduled|booked) for|plans? to (?:start|begin)|recommend",
    done=r"s/p|status post|underwent",
)
_AFTER_ONE = _cues(
    negated=r"(?:: ?(?:none|no|denie[sd]|absent)|\(-\))(?= ?(?:[.,;]|$))"
    r"|(?:was|were|is|been) (?:ruled out|not (?:given|done|performed|seen|present))",
    hedged=r"is (?:suspected|unlikely|possible)|cannot be (?:excluded|ruled out)"
    r"|(?-i:[Vv]s)|versus",
    planned=r"(?:is|are) (?:planned|scheduled|booked)|tomorrow|tmrw|next (?:week|month|year)",
)
_ADJECTIVES = re.compile(
    r" ?(?:(?!(?:in|of|for|and|longer|doubt|one|(?:wors|increas|decreas|improv|chang)\w+)\b)"
    r"[\w-]+\s+){0,3}",
    re.I,
)
_ITEM = re.compile(r"[-*•·▪●◦–]|\(?\d{1,2}[.)]\s")
_PATIENT_HAS = re.compile(r"(?i)(?:s?he|(?:the )?patient|pt|(?:mrs?|ms)\.? \w+) (?!in|with)")
_NOT_THEIRS = words(
    r"(?:s?he|patient) (?:him|her)self|(?:brought(?: in)?|accompanied) by|according to"
    r"|(?:reports?|reported|says|said|states?|stated|notes|noticed) (?:that )?(?:the patient|pt)"
    r"|(?:wife|mother|mom|daughter|sister) (?:reports?|says|states?|notes) (?:that )?he"
    r"|(?:husband|father|dad|son|brother) (?:reports?|says|states?|notes) (?:that )?she"
)
_CONTRAST = re.compile(r"(?i)\b(?:but|though|however),? (?:s?he )?(?:denie[sd]|no|without)\b")
_ASSERTED = re.compile(
    r"(?i)\b(?:complain(?:s|ed) of|c/o|reports|endorses|admits to|positive for) (?:[a-z]+ ){0,2}$"
)
_NEGATIVE = words(r"no|not|never|denie[sd]|neither|none|without|negative|\w+n't|resolved|absent")
_ENTRY_START = re.compile(r"(?:^[\W\d]*|[:,;/]\s*|\band\s+)$")
_REACTION = re.compile(r"(?i)allerg|intoleran|nkd?a|reaction|anaphyla|rash|hives|rhinitis|itch")


def correct_status(draft: Draft, passages: list[Passage]) -> None:
    lead_in: str | None = None
    for at, passage in enumerate(passages):
        lead_in = lead_in if _ITEM.match(draft.text, passage.start) else None
        if passage.events:
            _affirm(draft, passage)
            _return_to_patient(draft, passage, passages[max(at - 2, 0) : at + 1])
            for event, meaning in _cued(passage, lead_in):
                if meaning != "planned" or not is_under_way(draft.text, passage.start, event.start):
                    _apply(draft, event, meaning)
        if draft.text[passage.end - 1] == ":":
            cue = passage.find(_BEFORE_A_LIST)
            lead_in = cue.lastgroup if cue else None
    for passage in section_lists(passages):
        for event in passage.events:
            if passage.section_kind == "family":
                _apply(draft, event, "family")
            elif _is_allergen(passage, event):
                _apply(draft, event, "allergen")


def _apply(draft: Draft, event: Node, meaning: str) -> None:
    """A cue never replaces one doubt by another, and "done" corrects only a plan."""
    changes = _MEANINGS[meaning]
    if meaning == "done":
        if event.tense == AFTER:
            draft.mark(event, **changes)
    elif meaning == "allergen" and _REACTION.match(event.words):
        return
    elif "modality" not in changes or event.span.attributes.get("modality", "ACTUAL") == "ACTUAL":
        draft.mark(event, **changes)


def _cued(passage: Passage, lead_in: str | None) -> Iterator[tuple[Node, str]]:
    text = passage.text
    if lead_in:
        yield from ((event, lead_in) for event in listed(passage, passage.start))
    for cue in _BEFORE_A_LIST.finditer(text, passage.start, passage.end):
        yield from ((event, str(cue.lastgroup)) for event in listed(passage, cue.end()))
    for cue in _BEFORE_ONE.finditer(text, passage.start, passage.end):
        if cue.lastgroup == "done" and passage.part(passage.start, cue.start()).events:
            continue  # "Will need imaging status post repair"
        for event in listed(passage, cue.end())[:1]:
            if _ADJECTIVES.fullmatch(text, cue.end(), event.start):
                yield event, str(cue.lastgroup)
    for event in passage.events:
        rest = text[event.end : min(event.end + 32, passage.end)].lstrip()
        if after := _AFTER_ONE.match(rest):
            yield event, str(after.lastgroup)


def _affirm(draft: Draft, passage: Passage) -> None:
    """A denial does not reach back across "but": "reports cough but denies fever"."""
    contrast = passage.find(_CONTRAST)
    if contrast and not _NEGATIVE.search(draft.text, passage.start, contrast.start()):
        for event in passage.part(passage.start, contrast.start()).events:
            if _ASSERTED.search(draft.text, passage.start, event.start):
                draft.mark(event, polarity="POS")


def _return_to_patient(draft: Draft, passage: Passage, nearby: list[Passage]) -> None:
    """An event is the patient's if a relative only reports it, or if no one else is named."""
    for event in passage.events:
        if event.span.attributes.get("experiencer") != "OTHER" or passage.section_kind == "family":
            continue
        alone = not any(each.find(SOMEONE_ELSE) for each in nearby)
        is_subject = alone and _PATIENT_HAS.match(draft.text, passage.start)
        if is_subject or _NOT_THEIRS.search(draft.text, passage.start, event.start):
            draft.mark(event, experiencer="PATIENT")


def _is_allergen(passage: Passage, event: Node) -> bool:
    """Whether an event heads an entry of an allergy list, and so was not given to the patient."""
    before = passage.text[passage.start : event.start]
    return bool(_ENTRY_START.search(before)) and before.count("(") <= before.count(")")
