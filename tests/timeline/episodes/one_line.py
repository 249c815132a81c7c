"""Typed and linked mentions, each written as one line."""

import datetime
import re

from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.merging import merge_mentions

CONCEPTS = {
    "Capecitabine": ("medication", "capecitabine|xeloda", "Antineoplastic Agents|Fluorouracil"),
    "Fluorouracil": ("medication", "5-FU", "Antineoplastic Agents"),
    "Antineoplastic Agents": ("medication", "chemo", ""),
    "Metformin": ("medication", "metformin", ""),
    "Amoxicillin": ("medication", "amoxicillin", ""),
    "Hydrocortisone": ("medication", "hydrocortisone|cortisol", ""),
    "Valsartan": ("medication", "valsartan", ""),
    "Colectomy": ("procedure", "(R |right )?(hemi)?colectomy", ""),
    "Proctectomy": ("procedure", "high anterior resection", ""),
    "Knee Replacement": ("procedure", "(left |right )?TKA", ""),
    "Diabetes Mellitus, Type 2": ("problem", "T2DM|DM2", "Diabetes Mellitus"),
    "Diabetic Neuropathies": ("problem", "diabetic neuropathy", "Diabetes Mellitus"),
    "Diabetes Mellitus": ("problem", "diabetes", ""),
    "Hypertension": ("problem", "hypertension", ""),
    "Hypertension, Pulmonary": ("problem", "pulmonary hypertension", "Hypertension"),
    "Colonic Neoplasms": ("problem", "colon cancer", ""),
    "Breast Neoplasms": ("problem", "breast cancer", ""),
    "Adenocarcinoma": ("problem", "adenocarcinoma", ""),
    "Neoplasms": ("problem", "cancer", ""),
    "Lung Neoplasms": ("problem", "lung cancer", ""),
    "Carcinoma, Non-Small-Cell Lung": ("problem", "NSCLC", "Lung Neoplasms"),
    "Small Cell Lung Carcinoma": ("problem", "SCLC", "Lung Neoplasms"),
    "Adenocarcinoma of Lung": ("problem", "lung adenocarcinoma", "Lung Neoplasms"),
    "Fractures, Bone": ("problem", "left (hip|wrist) fracture", ""),
    "Venous Thrombosis": ("problem", "left (leg|popliteal) DVT", ""),
    "Pneumonia": ("problem", "(recurrent )?pneumonia", ""),
    "Pulmonary Embolism": ("problem", "PE", ""),
    "Tomography": ("test", "CT( head| chest)?", ""),
    "Pain": ("problem", "pain", ""),
    None: ("problem", ".*(embolism|mass|pain|PE|cancer|fall)", ""),
}
UNLINKED = {"surgery": "procedure", "HAR": "procedure", "bowel removal": "procedure"}
UNLINKED |= {"cortisol": "test"} | dict.fromkeys(
    ["dose", "cape", "delayed Xeloda shots", "oxygen therapy", "sacubitril-valsartan"], "medication"
)
ANCESTORS = {name: above.split("|") for name, (*_, above) in CONCEPTS.items()}


def day(written):
    return datetime.date.fromisoformat(f"20{written}")


def mention(line):
    """`NOTED sentence with [phrase] | codes`.

    The codes are `on=DAY` (stated), `about=DAY` (inferred), `stop=DAY`, `stop`, `now` and `plan`.
    """
    noted, before, phrase, after, codes = re.fullmatch(
        r"(\S+) (.*)\[(.*)\]([^|]*)\|?(.*)", line
    ).groups()
    said = {key: it and day(it) for key, _, it in (each.partition("=") for each in codes.split())}
    found = (name for name, (_, words, _) in CONCEPTS.items() if re.fullmatch(words, phrase, re.I))
    concept, noted = next(found, None), day(noted)
    began = said.get("on") or said.get("about") or said.get("plan")
    if "now" in said:
        ended = noted, None
    else:
        ended = said.get("stop") or began, said.get("stop") or said.get("plan") or noted
    return Mention(
        *(str(noted), noted, line, len(before), len(before + phrase)),
        *(phrase, before + phrase + after, began, began or said.get("stop") or noted, *ended),
        factual="plan" not in said,
        event_type=UNLINKED.get(phrase) or CONCEPTS[concept][0],
        likely_date=began,
        likely_end=said.get("stop") or None,
        concept_id=concept,
        concept_name=concept,
        start_stated="on" in said,
        ended="stop" in said,
    )


def episodes(*lines):
    return merge_mentions("p", map(mention, lines), ANCESTORS)


def told(*lines):
    """Each row as `name start..end`, with `<` before a bound, and `!` if it conflicts."""

    def written(first, last):
        return "" if last is None else f"{'' if first == last else '<'}{last:%y-%m-%d}"

    return [
        f"{it.event} {written(it.earliest, it.latest)}..{written(it.end_earliest, it.end_latest)}"
        + "!" * it.conflicting
        for it in episodes(*lines)
        if it.factual
    ]
