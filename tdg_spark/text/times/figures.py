"""Figures that look like dates: scores, doses, fractions and record numbers."""

import re


def words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})(?!\w)", re.I)


_REACH = 48
_IS = r"[ .:=#]*(?:(?:is|was|were|of|at) )?$"
_FIGURES = re.compile(r"\W{0,3}(\d{1,12}(?:[/.-]\d{1,12}){0,3})[A-Z]?\W{0,4}")
_UNIT_AFTER = re.compile(
    r"\+?[ -]?(?:%|(?:[mµu]?g|mcg|gm|grams?|kg|lbs?|ml|cc|u|units?|iu|meq|mmol|k?cal\w*"
    r"|[cmn]m|c?gy|mmhg|[np]g|tabs?|tablets?|pills?|inch(?:es)?|ppd|packs?|ns|cups?|tsp|steps"
    r"|feet|ft|cells|copies)\b(?![/:]\w\b))",
    re.I,
)
_LOOSE_UNIT = re.compile(r" (?:u|ns|cc|ft|steps)\b", re.I)
_FRACTION = re.compile(r"1/[23458]|2/3|3/[48]|[57]/8")
_WHOLE_BEFORE = re.compile(r"(?<![\d/])(?<!day )(?<!pod )(?<!hd )(?<!#)\d $", re.I)
_OF_AFTER = re.compile(r" of\b(?! \w+ year)", re.I)
_COUNTED_AFTER = re.compile(
    r" (?:(?!with|for|and|after|c |showed)\w+ ){0,2}?(?:(?P<of10>pain|severity|intensity)"
    r"|(?P<of6>murmur)|(?P<of5>strength|power)|nodes|cores|biopsies|bottles|pulses|reflexes"
    r"|criteria|words)\b",
    re.I,
)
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
_PHONE = re.compile(r"\d{3}-\d{4}")
_DATE_BEFORE = re.compile(r"\b(?:on|since|dated?|until|till|through|as of)\W+$", re.I)
_DATED_BEFORE = re.compile(
    r"\b(?:began|begun|onset|(?:re)?(?:started|checked|admitted)|seen|discharged|presented|done"
    r"|performed|diagnosed|resolved|stopped|measured|drawn|visit|surgery|due|lmp|ed[cd]|do[abdis]"
    r"|mri|ct|cxr|x-?ray|ultrasound|echo|e[ck]g|[eo]gd|\w+(?:scopy|ectomy))[ :(]+$",
    re.I,
)
_PHRASE_START = re.compile(r"(?s).*(?:[.;]\s|\n)")
_SCALES = {
    "10": words(
        r"pain\w*|\w*aches?|rat(?:es|ed|ing)|scale|severity|intensity|discomfort|tightness"
        r"|(?<!blood\s)pressure|nausea|vas|nrs"
    ),
    "6": words(r"murmur|sem|acuity|vision"),
    "5": words(r"strength|power|motor|grip|weakness|[lr][ul]e"),
    "4": words(r"reflex(?:es)?|dtrs?|pulses?"),
    "2": words(r"pulses"),
}


def is_figure(text: str, start: int, end: int) -> bool:
    """Whether the words around some digits show that they are no date."""
    figures = _FIGURES.fullmatch(text, start, end)
    if figures is None:
        return False
    start, end = figures.span(1)
    before, parts = text[max(start - _REACH, 0) : start], re.split(r"[/.-]", figures[1])
    if len(parts) > 2:
        return _is_triple_figure(text, before, end, parts)
    if _has_unit(text, figures[1], end) or _PART_OF_A_CODE.search(before):
        return True
    if _PHONE.fullmatch(figures[1]):
        return True
    if _DATE_BEFORE.search(before) or _DATED_BEFORE.search(before):
        return False
    if _NAMED_BEFORE.search(before):
        return True
    if len(parts) == 1:
        return bool(_MEASURED_BEFORE.search(before))
    if "/" not in figures[1] or len(parts[1]) > 2:
        return False
    if _FRACTION.fullmatch(figures[1]) and (
        _OF_AFTER.match(text, end) or _WHOLE_BEFORE.search(before)
    ):
        return True
    return int(parts[0]) <= int(parts[1]) and _is_score(text, before, end, parts[1])


def is_announced(text: str, start: int) -> bool:
    """Whether a date is to be expected here: at the start of a line, or after "on" or "seen"."""
    before = text[max(start - _REACH, 0) : start]
    opens_line = not re.search(r"\w", before.rpartition("\n")[2])
    return opens_line or bool(_DATE_BEFORE.search(before) or _DATED_BEFORE.search(before))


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
    scale = _SCALES.get(out_of)
    return bool(scale and scale.search(_PHRASE_START.sub("", before)))


def _is_triple_figure(text: str, before: str, end: int, parts: list[str]) -> bool:
    """Three numbers are a date but for "Apgars 7/8/10", "5/10/20 mg" or a record number."""
    if _RECORD_BEFORE.search(before):
        return True
    if any(len(part) == 4 for part in parts):
        return False
    return bool(_UNIT_AFTER.match(text, end) or re.search(r"(?i)\b(?:apgars?|version)\b", before))
