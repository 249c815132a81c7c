"""For a model that finds no phrases, word lists widen "pain" to "left chest pain"."""

import bisect
import re
from collections.abc import Sequence
from functools import lru_cache

from tdg_spark.core.labels import EVENT
from tdg_spark.core.records import Span
from tdg_spark.text.spacing import normalise_whitespace


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_FUNCTION_WORDS = _words(
    """a an the this that these those his her their its my your our he she it they we i you him
    them me us who whom whose which what when where while why how there here and or but if so than
    then because although though whether as at by for from in into of off on onto out over per to
    up down upon via with within about above after against along among around before behind below
    between despite during following like near past since through throughout toward towards under
    until till versus vs including regarding concerning given am is are was were be been being has
    have had having do does did can could may might must shall should will would any some all both
    each every either other another such same more most much many few several further also still
    now just only very again already ever often once twice however well too prior previous former
    one two three four five six seven eight nine ten status post s/p h/o c/o r/o f/u w/ b/c d/t hx
    pmh due patient patients pt mr mrs ms dr man woman male female mother father sister brother
    son daughter wife husband cm mm mg mcg g ml hr units tablet tablets po prn"""
)
_ASSERTIONS = _words(
    """no not nor neither never none without w/o non negative neg absent free cannot positive
    possible probable likely unlikely suspected presumed questionable known planned scheduled"""
)
_VERBS = _words(
    """underwent began begun took taken gave got felt saw seen shown found went came became fell
    ran rose grew grown made said told kept held done drawn sent brought lost woke broke
    deny denies denying report reports reporting show shows showing reveal reveals revealing
    demonstrate demonstrates endorses states says notes describes presents presenting complains
    admits feel feels feeling take takes taking uses using need needs require requires requiring
    remain remains appear appears include includes suggest suggests start starts starting begin
    begins continue continues continuing stop stops resume hold obtain recommend consider undergo
    undergoes undergoing receive receives receiving develop develops developing experiences
    experiencing gets causes causing prescribe initiate discontinue perform refer avoid awaiting"""
)
_STAND_INS = _words(
    """it its itself this that these those they them which what one ones both each either neither
    all some any none such same other others another former latter so something anything nothing
    everything am is are was were be been being has have had having do does did doing goes going
    gone go tries dying lay sat stood met left put set let paid bought thought knew known meant
    heard spoke spoken wrote written ate eaten drank slept spent chose chosen begun undergone
    given gotten fallen risen become withdrew withdrawn"""
)
_VERB_STEMS = _words(
    """accept add admit advise agree allow appear apply arrange arrive ask attend await become begin
    believe bring call come complain confirm consider continue decide decline deny describe develop
    discuss eat expect explain feel find follow get give happen help hope improve include indicate
    involve keep know last leave like live look make mean meet note notice occur persist prefer
    present proceed provide radiate reach recall receive recommend recur refuse remain resolve
    respond say see seem send show speak stay suggest take talk tell think tolerate try understand
    wait want wish worsen"""
)
_ORDERS = _words("order check repeat schedule increase decrease refill add give plan use cause")
_PARTICIPLES = _words(
    """elevated decreased increased reduced impaired enlarged dilated displaced ruptured perforated
    infected computed advanced generalized generalised localized localised altered blurred fractured
    herniated strangulated incarcerated complicated uncomplicated uncontrolled decompensated mixed
    comminuted impacted retained differentiated disseminated closed packed unexplained"""
)
_GRADED = _words("type stage grade class phase factor trisomy")
_LETTERED = _words("hepatitis hep influenza flu hemophilia haemophilia vitamin strep group type")
_STOPS = _FUNCTION_WORDS | _ASSERTIONS | _VERBS | _ORDERS

_MOST_WORDS, _REACH = 4, 120
_REMEMBERED = 16_384
_WORD = r"[^\W_]+(?:[-/'\u2019.][^\W_]+)*"
_SIGNED = r"[^\W_]+(?:-L?\d)?\+|(?:[EPH]R|Rh|H[IP]V|EGFR|ALK|[A-Z]{2,}(?:-L?)?\d+|Her-?2)[-\u2212]"
_MODIFIER = rf"(?:{_SIGNED})(?:/(?:{_SIGNED}))*|{_WORD}"
_BEFORE = re.compile(rf"(?<![^\s(\[\"*:;,\u2022-])({_MODIFIER}) \Z")
_AFTER = re.compile(rf" ({_WORD})")
_IDIOM = re.compile(r"\b(?:shortness|short|loss|range|lack) of \Z", re.I)
_OF = re.compile(r" of(?: the)?(?= )", re.I)
_SUFFIX = re.compile(
    r" (?:(?i:mellitus|insipidus|pectoris|media|externa|in situ)"
    r"|(?i:(?:type|stage|grade) [\divx]+[abc]?)|[B-E]\d{0,2}"
    rf"|(?i:{'|'.join(f'(?<={word} )' for word in sorted(_LETTERED))})A)(?![\w/-]|\.\w)"
)


def event_phrases(text: str, spans: Sequence[Span]) -> dict[str, tuple[int, int]]:
    """The offsets of each event's phrase: a stretch of one line that takes in no other span."""
    placed = [span for span in spans if span.start_char is not None]
    starts = [*sorted(span.bounds[0] for span in placed), len(text)]
    ends = [0, *sorted(span.bounds[1] for span in placed)]
    phrases, plain = {}, normalise_whitespace(text)
    for span in (span for span in placed if span.kind == EVENT):
        start, end = span.bounds
        if not is_bare_verb_or_pronoun(text[start:end]):
            floor = ends[bisect.bisect_right(ends, start) - 1]
            ceiling = starts[bisect.bisect_left(starts, end)]
            start, end = _widen_left(plain, floor, start), _widen_right(plain, end, ceiling)
        phrases[span.span_id] = start, end
    return phrases


@lru_cache(maxsize=_REMEMBERED)
def is_bare_verb_or_pronoun(phrase: str) -> bool:
    """Whether a phrase is one verb or pronoun, which means something only in its sentence."""
    word = phrase.lower()
    if word in _STAND_INS:
        return phrase != "ALL"  # The leukaemia.
    stem = re.sub(r"(?:ing|s)$", "", re.sub(r"ies$", "y", word))
    forms = {word, stem, f"{stem}e", re.sub(r"(?<=sh)e$|(.)\1$", r"\1", stem)}
    return is_verb(phrase) or not forms.isdisjoint(_VERB_STEMS)


def is_verb(phrase: str) -> bool:
    """Whether a phrase is one word that looks like a verb."""
    word = phrase.lower()
    past = len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
    return word in _VERBS or (past and word.isalpha())


@lru_cache(maxsize=_REMEMBERED)
def _is_modifier(word: str) -> bool:
    lower = word.lower()
    if lower in _PARTICIPLES:
        return True
    adverb = lower.endswith("ly") and lower not in ("early", "belly", "family")
    contraction = lower.replace("\u2019", "'").endswith(("n't", "'ll", "'ve", "'re", "'d", "'m"))
    number = word[0].isdigit() and not re.fullmatch(r"\d+-(?!year|yo\b)[a-z]+", lower)
    joined = re.search(r"[^\W\d]{2}\.", word)
    return not (lower in _STOPS or is_verb(lower) or adverb or contraction or number or joined)


def _is_grade(word: str, mark: str) -> bool:
    """As in "stage IIIA" and "hepatitis A"."""
    if mark == "A":
        return word in _LETTERED
    return word in _GRADED and re.fullmatch(r"(?i)[\divx]+[abc]?", mark) is not None


def _widen_left(text: str, floor: int, start: int) -> int:
    floor = max(floor, start - _REACH)
    if idiom := _IDIOM.search(text, max(floor, start - len("shortness of ")), start):
        start = idiom.start()
    for _ in range(_MOST_WORDS):
        if not (found := _word_before(text, floor, start)):
            break
        grade = _word_before(text, floor, found.start()) if len(found[1]) <= 4 else None
        if grade and _is_grade(grade[1].lower(), found[1]):
            start = grade.start()
        elif _is_modifier(found[1]):
            start = found.start()
        else:
            break
    return start


def _word_before(text: str, floor: int, start: int) -> re.Match[str] | None:
    last_space = text.rfind(" ", floor, max(start - 1, 0))
    return _BEFORE.search(text, max(floor, last_space + 1), start)


def _widen_right(text: str, end: int, ceiling: int) -> int:
    if (suffix := _SUFFIX.match(text, end)) and suffix.end() <= ceiling:
        return suffix.end()
    if not (of := _OF.match(text, end)):
        return end
    reached = of.end()
    for _ in range(_MOST_WORDS):
        found = _AFTER.match(text, reached)
        if found and found.end() > ceiling:  # "History of chest pain": the words are the pain's.
            return end
        if not (found and _is_modifier(found[1])):
            break
        reached = found.end()
    return reached if reached > of.end() else end
