"""Section headings, and the broad kind of section that each one opens."""

import re
from functools import lru_cache
from typing import NamedTuple

_KINDS = {
    "family": r"family(?: medical)? (?:history|hx)|fam ?hx|fhx?|fmh",
    "social": r"social(?: history| hx)?|soc ?hx|shx?",
    "present": r"history of (?:the )?present(?:ing)? (?:illness|complaint)"
    r"|hpi(?:/cc)?|cc(?:/hpi)?"
    r"|(?:chief|presenting) complaint|(?:interval|clinical) history|history|subjective"
    r"|reason for \w+|indications?|overnight(?: events)?",
    "past": r"(?:(?:past|prior) )?(?:medical|surgical|oncologic|oncology|treatment|obstetric)"
    r"(?:(?:/| and )surgical)? (?:history|hx)|past history"
    r"|p[ms]hx?|(?:surg|med) ?hx|problem list|problems",
    "systems": r"review of (?:systems|symptoms)|ros",
    "allergies": r"(?:drug )?allergies(?:/adverse reactions)?",
    "medications": r"(?:(?:current|active|home|outpatient|discharge|admission) ){0,2}"
    r"(?:medications?|meds)(?: list| (?:on|at) \w+)?|ttos?",
    "examination": r"(?:physical )?exam(?:ination)?|pe|vit(?:al)?s|vital signs|objective",
    "results": r"results?|labs?(?:/anc\w*)?|laboratory(?: \w+)?|imaging|data|findings"
    r"|investigations"
    r"|comparisons?|technique|(?:gross|microscopic)(?: description)?",
    "course": r"(?:brief )?(?:(?:hospital|ed|clinical) )?course(?: by problem)?"
    r"|procedures?(?: performed| in detail)?"
    r"|description of (?:the )?(?:procedure|operation)",
    "assessment": r"(?:assessment|impression)(?:(?: and | & | ?/ ?)(?:report/)?plan)?|a[/&]p|mdm"
    r"|medical decision making|(?:(?:final|discharge|admission|\w+operative) )?diagnos[ie]s",
    "plan": r"plans?(?:/recommendations)?|recommendations?|follow[- ]?up|disposition|dispo"
    r"|(?:(?:discharge|patient) )?instructions|return precautions",
}
SECTION_KINDS = ("none", "other", *_KINDS)

_KNOWN = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _KINDS.items()), re.I)
_MARKDOWN = re.compile(r"#{1,6} ++(?!.*[:.] \S)([^\W\d].{0,80})")
_DASHED = re.compile(r"\**([^\W\d_][\w /&]{0,40}?)\**(?: +[-–—=]+|[-–—]+(?= |$)|--|[–—])")
_LABEL = re.compile(r"\**([^\W\d_][\w /&'()-]{0,60}?)[ *]*(:\**|$)")


class Heading(NamedTuple):
    """A heading's words, and whether they have their line to themselves."""

    title: str
    alone: bool


def find_heading(line: str, after_blank: bool) -> Heading | None:
    """The heading that starts a stripped line. Unknown words count only if laid out as one."""
    if markdown := _MARKDOWN.fullmatch(line):
        return Heading(markdown[1].rstrip(": #"), alone=True)
    dashed = _DASHED.match(line)
    if dashed and _KNOWN.fullmatch(dashed[1]):
        return Heading(dashed[1], alone=dashed.end() == len(line))
    label = _LABEL.match(line)
    if not label:
        return None
    title, colon, alone = label[1], bool(label[2]), label.end() == len(line)
    if _KNOWN.fullmatch(title) and (colon or not title.islower() or after_blank):
        return Heading(title, alone)
    words = len(title.split())
    capitals = title.isupper() and words <= 6 and (colon or after_blank)
    if alone and (capitals or (colon and after_blank and words <= 4)):
        return Heading(title, alone)
    return None


def ends_at_blank_line(title: str | None) -> bool:
    """Whether a section is one paragraph. These would disown all that follows if they ran on."""
    return section_kind(title) in ("family", "allergies")


@lru_cache(maxsize=4096)
def section_kind(title: str | None) -> str:
    """One of SECTION_KINDS."""
    if title is None:
        return "none"
    known = _KNOWN.fullmatch(title)
    return known.lastgroup if known and known.lastgroup else "other"
