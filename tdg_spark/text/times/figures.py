"""Figures that look like dates: scores, doses, fractions and record numbers."""

import re

from tdg_spark.text.times.names import is_name


def _any_of(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})(?!\w)", re.I)


_REACH = 48
_IS = r"[ .:=#]*(?:(?:is|was|were|of|at) )?$"
_FIGURES = re.compile(r"\W{0,3}(\d{1,12}(?:[/.-]\d{1,12}){0,3})[A-Z]?\W{0,4}")
_UNIT_AFTER = re.compile(
    r"\+?[ -]?(?:%|(?:[mµu]?g|mcg|gm|grams?|kg|lbs?|ml|cc|u|units?|iu|meq|mmol|k?cal(?:s|ories?)?"
    r"|[cmn]m|c?gy|mmhg|[np]g|tabs?|tablets?|pills?|inch(?:es)?|ppd|packs?|ns|cups?|tsp|steps"
    r"|feet|ft|cells|copies|per day)\b(?![/:]\w\b))",
    re.I,
)
_LOOSE_UNIT = re.compile(r" (?:u|ns|cc|ft|steps)\b", re.I)
_FRACTION = re.compile(r"1/[23458]|2/3|3/[48]|[57]/8")
_WHOLE_BEFORE = re.compile(r"(?<![\d/])(?<!day )(?<!pod )(?<!hd )(?<!cycle )(?<!#)\d $", re.I)
_OF_AFTER = re.compile(r" (?:of\b(?! \w+ year)|dose|strength|in(?:\.| needle))", re.I)
_COUNTED_AFTER = re.compile(
    r" (?:(?!with|for|and|after|c |showed)\w+ ){0,2}?"
    r"(?:(?P<of10>pain|discomfort|severity|intensity)"
    r"|(?P<of6>murmur)|(?P<of5>strength|power)|nodes|cores|biopsies|bottles|pulses|reflexes"
    r"|criteria|words|cycles|fractions|sessions|doses|treatments)\b",
    re.I,
)
_COURSE_BEFORE = re.compile(
    r"(?<!last )(?<!next )(?<!first )(?<!st )(?<!nd )(?<!rd )(?<!th )(?<!final )(?<!same )"
    r"\b(?:cycles?|c|dose|fractions?|fx|session|round|course|day|week|treatment|infusion|injection)"
    r" ?(?:#|no\.|number)? ?\(?$",
    re.I,
)
_DOSED_AFTER = re.compile(r" (?:daily|nightly|po|prn|[btq]id|qd|qhs)\b", re.I)
_COURSE_AFTER = re.compile(r" (?:of|complete\w*|done|today|given)\b", re.I)
_NAMED_BEFORE = re.compile(
    r"(?:\b(?:mrn|acct|account|accession|id|no(?=\.)|number|lot|serial|room|rm|bed|suite|ext"
    r"|pager|phone|tel|fax|code|version|apgars?|bp|[bc]i?pap|psv?|acuity|gcs|mmse"
    rf"|moca|scored?|protocol|claim|grade|ratio)\b|#|\$){_IS}",
    re.I,
)
_MEASURED_BEFORE = re.compile(
    r"\b(?:cp?k|\w*bnp|ldh|a[sl]t|lipase|amylase|ferritin|dimer|hcg|anc|count|tit(?:er|re)|output"
    rf"|intake|ebl|weigh(?:t|s|ed|ing))\b{_IS}",
    re.I,
)
_RECORD_BEFORE = re.compile(r"\b(?:mrn|mr ?#|acct|accession|id ?#|lot|serial)[ .:#]*$", re.I)
_PART_OF_A_CODE = re.compile(r"(?:[A-Z]\d*|(?<!\d)\d{3})-$|\[\*\*(?!Month|Year|Date)[A-Z][^\]]*$")
_DEXTROSE = re.compile(r"D(?:5|10|50) ?(?:W|NS|LR|1/[24]|½|0?\.\d|with \d+ ?mEq)")
_PHONE = re.compile(r"\d{3}-\d{4}")
_DATE_BEFORE = re.compile(r"\b(?:on|since|dated?|until|till|through|as of)\W+$", re.I)
_DATED_BEFORE = re.compile(
    r"\b(?:began|begun|onset|(?:re)?(?:started|checked|admitted)|seen|discharged|presented|done"
    r"|performed|diagnosed|resolved|stopped|measured|heard|noted|drawn|visit|surgery|due|lmp|ed[cd]|do[abdis]"
    r"|mri|ct|cxr|x-?ray|ultrasound|echo|e[ck]g|[eo]gd|\w+(?:scopy|ectomy))[ :(]+$",
    re.I,
)
_PHRASE_START = re.compile(r"(?s).*(?:[.;]\s|\n)")
_SCALES = {
    "10": _any_of(
        r"pain\w*|\w*aches?|rat(?:es|ed|ing)|scale|severity|intensity|discomfort|tightness"
        r"|(?<!blood\s)pressure|nausea|fatigue|vas|nrs"
    ),
    "6": _any_of(r"murmur|sem|acuity|vision"),
    "5": _any_of(r"strength|power|motor|grip|weakness|deltoid|[bt]r?iceps|[lr][ul]e"),
    "4": _any_of(r"reflex(?:es)?|dtrs?|pulses?"),
    "2": _any_of(r"pulses"),
}
_NODES_BEFORE = re.compile(r"(?i)(?:\b(?:nodes?|lns?)(?: positive| involved)?|\dn[0-3])[ :(]+$")
_NODES_TAKEN = range(32, 61)
"""After those words, "3/38" is a count of lymph nodes and not March 1938."""


def is_figure(text: str, start: int, end: int) -> bool:
    """Whether the words around some digits, or a word such as "June", show that it is no date."""
    figures = _FIGURES.fullmatch(text, start, end)
    if figures is None:
        return is_name(text, start, end) or bool(_DEXTROSE.match(text, start))
    start, end = figures.span(1)
    before, parts = text[max(start - _REACH, 0) : start], re.split(r"[/.-]", figures[1])
    if len(parts) > 2:
        return _is_triple_figure(text, before, end, parts)
    if _has_unit(text, figures[1], end) or _is_code(figures[1], before):
        return True
    if _follows_date_cue(before):
        return False
    if _NAMED_BEFORE.search(before):
        return True
    if len(parts) == 1:
        return bool(_MEASURED_BEFORE.search(before))
    if "/" not in figures[1] or len(parts[1]) > 2 or int(parts[0]) > int(parts[1]):
        return False
    return (
        _is_fraction(text, before, end, figures[1])
        or _is_part_of_course(text, before, end)
        or bool(_DOSED_AFTER.match(text, end))
        or _is_score(text, before, end, parts[1])
    )


def is_announced(text: str, start: int) -> bool:
    """Whether a date is to be expected here: at the start of a line, or after "on" or "seen"."""
    before = text[max(start - _REACH, 0) : start]
    opens_line = not re.search(r"\w", before.rpartition("\n")[2])
    return opens_line or _follows_date_cue(before)


def _follows_date_cue(before: str) -> bool:
    return bool(_DATE_BEFORE.search(before) or _DATED_BEFORE.search(before))


def _is_code(figure: str, before: str) -> bool:
    return bool(_PART_OF_A_CODE.search(before) or _PHONE.fullmatch(figure))


def _is_fraction(text: str, before: str, end: int, figure: str) -> bool:
    """ "1/3 of the tibia", or "2 3/4"."""
    is_used_so = _OF_AFTER.match(text, end) or _WHOLE_BEFORE.search(before)
    return bool(_FRACTION.fullmatch(figure) and is_used_so)


def _is_part_of_course(text: str, before: str, end: int) -> bool:
    """ "Cycle 2/4" is a count. "Infusion 2/4" may be a date, unless "of" or the like follows."""
    course = _COURSE_BEFORE.search(before)
    if course and course[0].lower().startswith(("treatment", "in", "day", "week")):
        return bool(_COURSE_AFTER.match(text, end))
    return bool(course)


def _has_unit(text: str, figure: str, end: int) -> bool:
    """Letters such as "NS" may open the next phrase: "1/2 NS" is a dose, and "5/2 NS" is not."""
    if "/" in figure and _LOOSE_UNIT.match(text, end):
        return bool(_FRACTION.fullmatch(figure))
    return bool(_UNIT_AFTER.match(text, end))


def _is_score(text: str, before: str, end: int, out_of: str) -> bool:
    """Whether a word nearby is counted, or is scored on a scale with this top."""
    counted = _COUNTED_AFTER.match(text, end)
    if counted and counted.lastgroup in (None, f"of{out_of}"):
        return True
    if int(out_of) in _NODES_TAKEN and _NODES_BEFORE.search(before):
        return True
    scale = _SCALES.get(out_of)
    return bool(scale and scale.search(_PHRASE_START.sub("", before)))


def _is_triple_figure(text: str, before: str, end: int, parts: list[str]) -> bool:
    """Three numbers are a date but for "Apgars 7/8/10", "5/10/20 mg" or a record number."""
    if _RECORD_BEFORE.search(before):
        return True
    if any(len(part) == 4 for part in parts):
        return False
    return bool(_UNIT_AFTER.match(text, end) or re.search(r"(?i)\b(?:apgars?|version)\b", before))
