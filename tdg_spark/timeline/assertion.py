"""Overruling an event's status by a table of cues, in the manner of ConText (Harkema et al. 2009).

A value that is changed names its rule, in an attribute such as `polarity_rule`.
"""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile, zip_longest
from operator import attrgetter

from tdg_spark.core import labels
from tdg_spark.core.records import Sentence, Span
from tdg_spark.text.sections import section_kind
from tdg_spark.timeline.graph import NoteGraph, event_type, is_listed, may_move, tense
from tdg_spark.timeline.rules import Cue, Rules
from tdg_spark.timeline.verbs import ends_today, only_begins

_VALUES: dict[str, dict[str, str]] = {
    "negated": {"polarity": "NEG"},
    "affirmed": {"polarity": "POS"},
    "hedged": {"modality": "HEDGED"},
    "hypothetical": {"modality": "HYPOTHETICAL"},
    "generic": {"modality": "GENERIC"},
    "planned": {"doc_time_rel": labels.AFTER},
    "relative": {"experiencer": "OTHER"},
    "patient": {"experiencer": "PATIENT"},
    "normal": {"polarity": "POS", "event_type": labels.OTHER_TYPE},
    "nothing": {},
}
_TO_NEXT = re.compile(r"[ :]*(?:[\w'-]+\s+){0,2}")
_BESIDE, _OR = re.compile(r" ?"), re.compile(r"(?i)\bn?or\b")
_TO_PREVIOUS = re.compile(r"(?: (?:on )?\d+/[\d/]+)?[\s:?.-]*")
_ANSWER = re.compile(
    r"(?:\t+| ?[:=] ?| ?[.-]{2,} ?| {2,}| (?=[^\w\s]))"
    r"(?P<words>[^;\t\r\n]{1,100}?)[. ]*(?:[;\r\n]|$)"
)
_DENIED = re.compile(r"(?i)\b(?:no|not|never|denie[sd]|without|nor)(?: \w+){0,2} $")
_LIST_END = re.compile(r"[;:()]|\s[-–]\s")
_SOMEONE_ELSE = re.compile(
    r"(?i)(?<!by h[ei][rs] )(?<!\bex-)\b(?:famil\w+|fhx?|relative|[mp]aternal|[mp]g[mf]"
    r"|(?:grand|step)?(?:mother|father|parent|son|daughter|child(?:ren)?)|mom|mum|dad|grand[mp]a"
    r"|sis(?:ter)?|bro(?:ther)?|sib(?:ling)?|twin|aunt|uncle|cousin|niece|nephew|baby|infant|wife"
    r"|husband|spouse|partner|\w*friend|\w+mate|co-?worker|colleague|neighbou?r|donor|contact"
    r"|f[oe]{1,2}tus|(?:any|every|some|no) ?(?:one|body))s?\b"
)
_PATIENT, _HE = (
    re.compile(r"(?i)(?:the )?(?:patient|pt)\b"),
    re.compile(r"(?i)\b(?:s?he|her|his|patient|pt)\b"),
)
_CONDITION = re.compile(
    r"(?i)\b(?:if(?! needed| required)|may|could|consider\w*|will|start\w*|begin)\b"
)
_ONE_DOSE = re.compile(r"(?i)\b(?:(?:dose|cycle|infusion|injection)s?\b|(?:c|week |day )\d)")
_SIGNED = ("test", "medication")
_STARTS_IN = (labels.CONTAINS, labels.INVERSE[labels.BEGINS_ON])
_NOT_BOOKED = ("problem", labels.OTHER_TYPE)
_ONLY_MEANT = re.compile(r"(?i)\b(?:\w*scheduled|booked|planned|due|was to|were to|set for)\b")


def with_cues(
    text: str, sentences: Sequence[Sentence], spans: Sequence[Span], rules: Rules
) -> list[Span]:
    """The first cue that reaches an event settles it. A corpus's annotations stay as they are."""
    pattern, cues = _matcher(rules)
    events = sorted(filter(_is_predicted, spans), key=attrgetter("start_char", "end_char"))
    starts = [event.bounds[0] for event in events]
    settled: dict[str, Span] = {}
    for sentence in sentences:
        opens, closes = _offsets(sentence)
        first, stop = bisect.bisect_left(starts, opens), bisect.bisect_left(starts, closes)
        own = events[first:stop] = [
            _drug_overruled(text, sentence, it, rules) if event_type(it) == "medication" else it
            for it in events[first:stop]
        ]
        found = list(pattern.finditer(text, opens, closes)) if own else []
        for match, following in zip_longest(found, found[1:]):
            for cue in cues.get(_key(match[0]), ()):
                for event in _scope(cue, match, following.start() if following else closes, own):
                    is_kept = cue.rule == "held" and _is_course(
                        event, text, sentence, match.start()
                    )
                    if not (is_kept or event.span_id in settled):
                        settled[event.span_id] = _overruled(event, cue.rule, **_VALUES[cue.means])
    for event in (it for it in events if it.span_id not in settled):
        answer = _ANSWER.match(text, event.phrase_bounds[1])
        for cue in cues.get(_key(answer["words"]), ()) if answer else ():
            if cue.scope == "answer" and event.span_id not in settled:
                settled[event.span_id] = _overruled(event, cue.rule, **_VALUES[cue.means])
    settled = {event.span_id: event for event in events} | settled
    theirs = [it for it in settled.values() if it.attributes.get("experiencer") == "OTHER"]
    if theirs and rules.uses("no-one-else"):
        for event in _of_no_one_else(text, sentences, theirs):
            settled[event.span_id] = _overruled(event, "no-one-else", experiencer="PATIENT")
    return [settled.get(span.span_id, span) for span in spans]


def _drug_overruled(text: str, sentence: Sentence, drug: Span, rules: Rules) -> Span:
    if rules.uses("listed") and _is_taken(text, sentence, drug):
        drug = _overruled(drug, "listed", modality="ACTUAL", doc_time_rel=labels.OVERLAP)
    if rules.uses("verb") and only_begins(text, sentence, drug):
        drug = _overruled(drug, "verb", ended="NO")
    elif rules.uses("verb") and tense(drug) != labels.AFTER and ends_today(text, sentence, drug):
        drug = _overruled(drug, "verb", ended="YES")
    return drug


def _is_course(event: Span, text: str, sentence: Sentence, stop: int) -> bool:
    """A dose that was held was never given. A drug that was held had been taken until then."""
    is_dose = _ONE_DOSE.search(text, sentence.start_char, stop)
    return event_type(event) == "medication" and not is_dose


def _is_taken(text: str, sentence: Sentence, event: Span) -> bool:
    """Whether it is a drug in a list of medications that the model put off, as for "as needed"."""
    is_put_off = event.attributes.get("modality") == "HYPOTHETICAL" or tense(event) == labels.AFTER
    is_plain = is_put_off and not _CONDITION.search(text, *_offsets(sentence))
    return is_plain and is_listed(event, sentence)


def _of_no_one_else(text: str, sentences: Sequence[Sentence], events: list[Span]) -> Iterator[Span]:
    """Those of the events, in the text's order, whose sentence is about the patient."""
    starts, read, is_own = [it.start_char for it in sentences], -1, False
    for event in events:
        at = bisect.bisect(starts, event.bounds[0]) - 1
        told = (_is_about_the_patient(text, sentences, it) for it in range(at, read, -1))
        is_own, read = next((it for it in told if it is not None), is_own), at
        if is_own:
            yield event


def _is_about_the_patient(text: str, sentences: Sequence[Sentence], at: int) -> bool | None:
    """Whether a sentence names no one else, and starts afresh. None if it is as the one before."""
    sentence, previous = sentences[at], sentences[at - 1]
    said = text[slice(*_offsets(sentence))]
    if section_kind(sentence.section) == "family" or _SOMEONE_ELSE.search(said):
        return False
    if at == 0:
        return bool(_HE.search(said))
    is_apart = text.count("\n", previous.end_char, sentence.start_char) > 1
    return (
        True if is_apart or sentence.section != previous.section or _PATIENT.match(said) else None
    )


def dated_tenses(graph: NoteGraph) -> dict[str, Span]:
    """What is dated before the note is not a plan, and what is dated after it has not happened.

    The events that this changes, by id.
    """
    if graph.date is None:
        return {}
    changed = {}
    for event in filter(_is_predicted, graph.events):
        time = graph.time_of(event)
        if not (time and time.earliest and time.latest) or may_move(time):
            continue
        sentence, said = graph.sentence(event), tense(event)
        is_its_own = graph.sentence(time) is sentence and not graph.time_of(time)
        if not is_its_own or graph.time_edges[event.span_id].label not in _STARTS_IN:
            continue
        if time.earliest > graph.date and event_type(event) not in _NOT_BOOKED:
            said = labels.AFTER
        elif time.latest < graph.date and said == labels.AFTER:
            said = said if _ONLY_MEANT.search(graph.text, *_offsets(sentence)) else labels.BEFORE
        if said and said != tense(event):
            changed[event.span_id] = _overruled(event, "dated-tense", doc_time_rel=said)
    return changed


def _is_predicted(span: Span) -> bool:
    return span.kind == labels.EVENT and span.confidence is not None


def _offsets(sentence: Sentence) -> tuple[int, int]:
    return sentence.start_char, sentence.end_char


def _key(words: str) -> str:
    return " ".join(words.lower().split())


@lru_cache(maxsize=8)
def _matcher(rules: Rules) -> tuple[re.Pattern[str], dict[str, list[Cue]]]:
    """The longest cue at a place wins, so "no change in" hides "no". Answers end no scope."""
    cues = defaultdict(list)
    for cue in rules.all_cues():
        cues[_key(cue.words)].append(cue)
    by_opening = defaultdict(list)
    in_text = (words for words, its in cues.items() if any(it.scope != "answer" for it in its))
    for words in sorted(in_text, key=len, reverse=True):
        rest = re.escape(words[1:]).replace("\\ ", r"\s+")
        by_opening[words[0]].append(rest + r"(?![\w-])" * words[-1].isalnum())
    branches = {it: f"{re.escape(it)}(?:{'|'.join(rests)})" for it, rests in by_opening.items()}
    words = "|".join(branch for it, branch in branches.items() if it.isalnum()) or "(?!)"
    marks = (branch for it, branch in branches.items() if not it.isalnum())
    return re.compile("|".join([rf"(?<!\w)(?:{words})", *marks]), re.I), cues


def _scope(cue: Cue, match: re.Match[str], limit: int, events: list[Span]) -> list[Span]:
    """The events of a sentence that a cue reaches. `limit` is where the next cue starts."""
    text, (opens, closes) = match.string, match.span()
    if cue.scope == "itself":
        return [it for it in events if it.phrase_bounds == (opens, closes)]
    if cue.scope == "answer" or (cue.scope == "list" and cue.means == "nothing"):
        return []
    stop = _LIST_END.search(text, closes + 1, limit)
    end = stop.start() if stop else limit
    ahead = [it for it in events if closes <= it.phrase_bounds[0] and it.bounds[0] < end]
    gap = text[closes : ahead[0].phrase_bounds[0]] if ahead else None
    listed = list(
        takewhile(lambda it: event_type(it) == event_type(ahead[0]) != labels.OTHER_TYPE, ahead)
    )
    is_word = cue.words[0].isalpha()
    if cue.scope == "list":
        is_denied = cue.means == "affirmed" and _DENIED.search(text, max(opens - 24, 0), opens)
        return [] if is_denied else listed
    if cue.scope == "previous":
        goes_on = text[closes:limit].lstrip(" ")[:1].isalpha() and not is_word
        last = [it for it in events if it.bounds[0] < opens][-1:]
        reached = [it for it in last if _TO_PREVIOUS.fullmatch(text[it.phrase_bounds[1] : opens])]
        reached = [] if goes_on or (gap is not None and not gap.strip()) else reached
    elif gap is not None and (_TO_NEXT if is_word else _BESIDE).fullmatch(gap):
        closers = (at for at, it in enumerate(listed) if _OR.search(text, closes, it.bounds[0]))
        reached = listed[: 1 + next(closers, 0)]
    else:
        return []
    # A minus sign is a test's result or a drug's bullet, and denies neither.
    return [it for it in reached if "-" not in cue.words or event_type(it) not in _SIGNED]


def _overruled(event: Span, rule: str, **values: str) -> Span:
    """One doubt never replaces another, and a model with no types gets none."""
    for name, value in values.items():
        old = event.attributes.get(name)
        is_another_doubt = name == "modality" and "ACTUAL" not in (old or "ACTUAL", value)
        if not (old == value or is_another_doubt or (name == "event_type" and old is None)):
            event = event.with_attributes({**event.attributes, name: value, f"{name}_rule": rule})
    return event
