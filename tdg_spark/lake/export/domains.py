"""The domains of OMOP's concepts, from a site's CONCEPT.csv.

A lake's `event_type` cannot stand in: a problem or a procedure may be of the Observation domain.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from tdg_spark.concepts.sources.omop import CONCEPT
from tdg_spark.concepts.sources.tables import files_in, read_table
from tdg_spark.core.errors import TdgError

_COLUMNS = ["concept_id"], ["domain_id"], ["standard_concept"]


def concept_file(vocabulary: str) -> Path:
    """From an Athena folder, or the file itself. Its first row is checked at once."""
    path = Path(vocabulary).expanduser()
    try:
        if not (found := files_in(path).get(CONCEPT) if path.is_dir() else path):
            raise TdgError(f"{path} has no CONCEPT.csv: give --vocabulary an Athena folder.")
        if not next(_rows(found), None):
            raise TdgError(f"{found} holds no concepts.")
    except OSError as error:
        raise TdgError(
            f"Cannot read the vocabulary {path} ({error.strerror}): give an Athena folder."
        ) from None
    return found


def read_domains(concepts: Path, wanted: Collection[int]) -> dict[int, str]:
    """For those of some concepts that are standard."""
    codes, domains = set(map(str, wanted)), {}
    for code, domain, standard in _rows(concepts):
        if code in codes and standard == "S" and domain:
            domains[int(code)] = domain.capitalize()
    return domains


def _rows(concepts: Path) -> Iterator[list[str]]:
    for row in read_table(concepts, _COLUMNS, len(_COLUMNS), bare_tabs=True):
        if not row[0].isdecimal():
            raise TdgError(f"{concepts} has a concept_id that is not a whole number.")
        yield row
