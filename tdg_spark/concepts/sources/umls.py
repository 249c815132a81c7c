"""UMLS: MRCONSO.RRF, with types from MRSTY.RRF and ancestors from MRREL.RRF if they are there."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from tdg_spark.concepts.sources.source import Source
from tdg_spark.concepts.sources.tables import read_lines
from tdg_spark.concepts.vocabulary import Rank
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import OTHER_TYPE

FILES = MRCONSO, _MRSTY, _MRREL = "MRCONSO.RRF", "MRSTY.RRF", "MRREL.RRF"
_SEMANTIC_TYPES = {
    "problem": "Disease or Syndrome|Sign or Symptom|Neoplastic Process|Injury or Poisoning|"
    "Mental or Behavioral Dysfunction|Pathologic Function|Finding|Congenital Abnormality|"
    "Acquired Abnormality|Anatomical Abnormality|Cell or Molecular Dysfunction",
    "test": "Diagnostic Procedure|Laboratory Procedure|Laboratory or Test Result|"
    "Clinical Attribute",
    "procedure": "Therapeutic or Preventive Procedure|Therapeutic Procedure",
    "medication": "Pharmacologic Substance|Clinical Drug|Antibiotic|Vitamin|Hormone|"
    "Immunologic Factor",
    "encounter": "Health Care Activity",
}
SEMANTIC_TYPES = {
    name.lower(): event_type
    for event_type, names in _SEMANTIC_TYPES.items()
    for name in names.split("|")
}
# Parents from all of UMLS's sources together run in circles, and make everything an ancestor.
_HIERARCHIES = {"SNOMEDCT_US", "MSH", "RXNORM", "ATC"}


def read_umls(files: Mapping[str, Path]) -> Source:
    def rows(name: str, columns: int) -> Iterator[list[str]]:
        for number, line in enumerate(read_lines(files[name]) if name in files else (), 1):
            if len(row := line.split("|")) >= columns:
                yield row
            elif line.strip():
                raise TdgError(f"{files[name]}, line {number}: it should have {columns} columns.")

    def names() -> Iterator[tuple[str, str, Rank]]:
        """Those in English that are not suppressed."""
        for row in rows(MRCONSO, 18):
            if row[1] == "ENG" and row[16] == "N":
                is_preferred = row[2] == "P" and row[4] == "PF"
                yield f"UMLS:{row[0]}", row[14], Rank.HEADING if is_preferred else Rank.SYNONYM

    return Source(
        "umls",
        concepts=(
            min(group, key=lambda name: name[2])[:2]
            for _, group in groupby(names(), key=lambda name: name[0])
        ),
        types=(
            (f"UMLS:{row[0]}", SEMANTIC_TYPES.get(row[3].lower(), OTHER_TYPE))
            for row in rows(_MRSTY, 6)
        ),
        names=names(),
        parents=(
            (f"UMLS:{row[0]}", f"UMLS:{row[4]}")
            for row in rows(_MRREL, 16)
            if row[3] == "PAR" and row[10] in _HIERARCHIES and row[14] == "N"
        ),
    )
