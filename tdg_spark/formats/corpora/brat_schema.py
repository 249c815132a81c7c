"""Our labels as brat's types, attributes and relations. docs/corpora.md describes them."""

from tdg_spark.core import labels
from tdg_spark.formats.corpora.anchors import ANCHOR, ANCHOR_VALUES
from tdg_spark.formats.corpora.markup import HEAD_WORD
from tdg_spark.formats.corpora.standoff import Pieces

HEAD, UNANNOTATED = "Head", "Unannotated"
META = ".meta.json"
"""Ends the name of the file that holds a note's date and ids, for which brat has no place."""

EVENT_TYPES = (*labels.CLINICAL_TYPES, labels.OTHER_TYPE)
TIME_CLASSES = ("DATE", "TIME", "DURATION", "SET", "QUANTIFIER", "PREPOSTEXP")
TLINKS = {label.replace("/", "_"): label for label in sorted(labels.INVERSE)}
ALINKS = ("INITIATES", "CONTINUES", "REINITIATES", "TERMINATES")
CHOICES = {
    "doc_time_rel": sorted(labels.DOC_TIME_RELATIONS),
    "polarity": ["POS", "NEG"],
    "modality": ["ACTUAL", "HEDGED", "HYPOTHETICAL", "GENERIC"],
    "experiencer": ["PATIENT", "OTHER"],
    "ended": ["NO", "YES"],
    "phase": list(labels.PHASES),
    "step": [str(step) for step in range(100)],
}
"""An event's attributes that brat offers as menus. Any other goes in the span's note."""


def usual_head(mark_type: str, pieces: Pieces, text: str) -> Pieces:
    """Of a span with no Head inside it: in a typed phrase, the last word before any "of"."""
    words = [word for piece in pieces for word in HEAD_WORD.finditer(text, *piece)]
    if mark_type not in labels.CLINICAL_TYPES or not words:
        return pieces
    stop = next((at for at, word in enumerate(words) if at and word[0].lower() == "of"), 0)
    return (words[stop - 1].span(),)


def annotation_conf() -> str:
    events = [*EVENT_TYPES, labels.EVENT]
    times = [*TIME_CLASSES, labels.TIMEX3, labels.DOCTIME, labels.SECTIONTIME]
    event, time = "|".join(events), "|".join(times)
    sections = {
        "entities": [*events, HEAD, *times, UNANNOTATED],
        "relations": [
            "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
            *(f"{name}\tArg1:{event}|{time}, Arg2:{event}|{time}" for name in TLINKS),
            *(f"{name}\tArg1:{event}, Arg2:{time}" for name in labels.TIME_ROLES),
            f"{ANCHOR}\tArg1:{time}, Arg2:{time}",
            *(f"{name}\tArg1:{event}, Arg2:{event}" for name in ALINKS),
        ],
        "events": [],
        "attributes": [
            *(f"{name}\tArg:{event}, Value:{'|'.join(it)}" for name, it in CHOICES.items()),
            f"anchor\tArg:{time}, Value:{'|'.join(ANCHOR_VALUES)}",
        ],
    }
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
