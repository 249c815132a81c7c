"""MACCROBAT's brat schema (Caufield et al. 2019), said in ours."""

import re

from tdg_spark.formats.corpora.brat_schema import UNANNOTATED
from tdg_spark.formats.corpora.standoff import Standoff

_EVENTS = {
    "sign_symptom": "problem",
    "disease_disorder": "problem",
    "diagnostic_procedure": "test",
    "therapeutic_procedure": "procedure",
    "clinical_event": "encounter",
}
"""Those that tell its files from ours. Medication, Date, Time and Duration are named alike."""

_TYPES = {
    **_EVENTS,
    "frequency": "SET",
    **dict.fromkeys(("history", "family_history", "coreference", "outcome"), UNANNOTATED),
}
_TIMES = ("date", "time", "duration", "frequency")
_PREPOSITION = re.compile(r"(?:on|in|at|for|since|during|over|by|until)\s+(?=\w)", re.IGNORECASE)
_UNSURE = ("UNCERTAIN", "MAYBE_POS", "MAYBE_NEG")


def is_its_schema(found: Standoff) -> bool:
    return any(mark.type.lower() in _EVENTS for mark in found.marks.values())


def translate(found: Standoff, text: str) -> None:
    """Rename its types and polarities. A time loses its preposition, as ours have none."""
    found.notes.clear()
    for key, mark in found.marks.items():
        name, ((start, end), *rest) = mark.type.lower(), mark.pieces
        if name in _TIMES and (preposition := _PREPOSITION.match(text, start, end)):
            start = preposition.end()
        found.marks[key] = mark._replace(type=_TYPES.get(name, name), pieces=((start, end), *rest))
        if name in _EVENTS or name == "medication":
            polarity = found.attributes[key].pop("POLARITY", "").upper()
            usual = {
                "polarity": "NEG" if polarity == "NEG" else "POS",
                "modality": "HEDGED" if polarity in _UNSURE else "ACTUAL",
            }
            found.attributes[key] = usual | found.attributes[key]
