"""What part an extent plays in its sentence. These features are ours, not the appendix's.

They take few values, so that a small corpus can teach them.
"""

from collections.abc import Iterator, Mapping

from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent
from tdg_spark.parsers.specialists.features import binned

_LISTED = ("conj", "appos", "compound")


def role(analysed: AnalysedDocument, extent: Extent) -> dict[str, str]:
    words, path = analysed.words, analysed.ancestors(analysed.head(extent))
    head = words[path[0]]
    first_listed = next((words[at] for at in path if words[at].relation not in _LISTED), head)
    events = analysed.events_in(extent.sentence)
    place = "time"
    if extent.is_event:
        place = "first" if extent is events[0] else "last" if extent is events[-1] else "middle"
    return {
        "place": place,
        "relation": head.relation,
        "tag": head.tag[:2],
        "type": extent.symbol,
        "stem": head.lower[:6],
        "ending": head.lower[-3:],
        "semantic type": " & ".join(head.types),
        "relation of its list": first_listed.relation,
        "depth": binned(len(path)),
    }


def paired(one: Mapping[str, str], two: Mapping[str, str]) -> Iterator[str]:
    """Each part of two roles, alone and together."""
    for name, first in one.items():
        yield from (f"E1 {name}={first}", f"E2 {name}={two[name]}", f"{name}s={first}, {two[name]}")
