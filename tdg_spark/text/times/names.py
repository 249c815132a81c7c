"""Words that name a month, a day or a season, and also a person or a thing: "April", "sat"."""

import re

_WORD = re.compile(
    r"(?i)\W{0,2}(jan|mar|march|april|may|june|august|summer|autumn|winter|fall|spring|sat|sun"
    r"|friday|easter|christmas|valentine)(?:['’]s)?\W{0,2}"
)
_DATED_BEFORE = re.compile(
    r"(?i)(?:\b(?:in|on|since|until|till|through|during|around|last|next|this|past|early|late|mid"
    r"|(?:end|start|beginning|middle|as) of|(?:in|since|over|during|until) the)[ -]+|\b\d+[ /-]*)$"
)
_ROLE = (
    r"daughter|wife|sister|mother|mom|niece|aunt|friend|partner|neighbou?r|granddaughter|son"
    r"|husband|brother|girlfriend|cousin|aide|carer|caregiver|nurse|rn|np|pa|lpn|md|msw|sw"
    r"|manager|worker|interpreter|therapist|coordinator|pharmacist|dietitian|midwife|proxy|patient"
)
_PERSON_BEFORE = re.compile(
    rf"(?i)\b(?:(?:dr|mrs?|ms|miss|prof)\.?|(?:{_ROLE})[,:]?|named?(?: is|:)?|called|per|with|dear"
    r"|thanks,?|thank you,?|(?:spoke|speak|talked|talk|explained|handed over|message) to|attn:?"
    r"|(?:seen|accompanied|signed|brought in|driven|examined|interpreted|dictated) by) +\(?$"
)
_PERSON_AFTER = re.compile(
    rf"(?i:(?:,| is| \() ?(?:(?:his|her|the|our|an?|their|my) )?"
    rf"(?:[\w'’]+ ){{0,2}}(?:{_ROLE})\b[,.)])"
    r"| (?:says|said|states|reports|called|phoned|will|agrees|asks|asked|lives|denies|is an? \d"
    r"|from (?:the )?(?:pharmacy|social|case|PT|OT)|disease|factor|tree|Road|Street|Island|Seals)\b"
)
_SURNAME = re.compile(r" (?:[A-Z]\. )?[A-Z][a-z]+(?:,| (?:is|was|from)\b|\.|$)")
_PLAIN_WORDS = ("may", "sat", "sun", "fall", "MAR")


def is_name(text: str, start: int, end: int) -> bool:
    """Whether the words around such a word show that it is no date."""
    word = _WORD.fullmatch(text, start, end)
    if word is None:
        return False
    start, end = word.span(1)
    before, after = text[max(start - 32, 0) : start], text[end : end + 48]
    if _DATED_BEFORE.search(before) and not (word[1] == "may" and before.lower().endswith("this ")):
        return False
    opens = not re.search(r"\w ?$", before) and re.match(r" (?!and|to|of|or|through)[a-z]", after)
    if word[1] in _PLAIN_WORDS or (word[1] == "May" and opens):
        return not re.match(r",? (?:of )?'?\d+(?![\d%])", after) or word[1] == "sat"
    if re.search(r"(?i)\bcompared (?:with|to) $", before):
        return False
    return bool(
        _PERSON_BEFORE.search(before) or _PERSON_AFTER.match(after) or _SURNAME.match(after)
    )
