"""Disease mentions that the NCBI Disease corpus links to MeSH or OMIM (Doğan et al. 2014)."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.vocabulary import Concept


def linked_mentions(path: Path, linker: Linker) -> Iterator[tuple[str, set[str], Concept | None]]:
    """Each mention with its gold ids and its link."""
    for abstract in path.read_text(encoding="utf-8").strip().split("\n\n"):
        title, body, *lines = abstract.split("\n")
        text = " ".join(line.split("|", 2)[2] for line in (title, body))
        rows = [line.split("\t") for line in lines]
        links = linker.link_note(text, [(int(row[1]), int(row[2]), "problem") for row in rows])
        for row, concept in zip(rows, links, strict=True):
            codes = re.split(r"[|+]", row[5].strip())
            yield row[3], {code if ":" in code else f"MESH:{code}" for code in codes}, concept


def count_mentions(path: Path, linker: Linker) -> Counter[str]:
    """A link is `near` if it is the gold concept, or an ancestor or descendant of it."""

    def lineage(concept_id: str) -> set[str]:
        return {concept_id, *(it.concept_id for it in linker.vocabulary.ancestors(concept_id))}

    counts: Counter[str] = Counter()
    for _, gold, concept in linked_mentions(path, linker):
        counts.update(mentions=1)
        if concept:
            found = concept.concept_id
            is_near = bool(gold & lineage(found)) or any(found in lineage(it) for it in gold)
            counts.update(linked=1, right=found in gold, near=is_near)
            if all(it.startswith("MESH:") for it in (found, *gold)):
                counts.update(in_mesh=1, right_in_mesh=found in gold)
    return counts
