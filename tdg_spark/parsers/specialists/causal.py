"""The non-local causal specialist. The paper's was not recovered; these cue rules are ours.

A cue that stands before a sentence's main event orders that event and the main event of the
sentence before. A main event is the one nearest the root of its sentence's tree.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tdg_spark.core.labels import AFTER, BEFORE
from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent

_THIS = r"(?:this|that|these|which|it)"
_CUES = {
    # The earlier sentence's event came later: this sentence gives its cause, or its past.
    AFTER: re.compile(
        rf"^{_THIS}(?: \S+){{0,4}} (?:due to|caused by|secondary to|attributed to|because"
        r"|triggered by|precipitated by|preceded by|(?:a|the) result of|resulted from)\b"
        rf"|^(?:(?:prior to|before) {_THIS}|previously|beforehand|earlier)\b"
    ),
    BEFORE: re.compile(
        r"\b(?:subsequently|afterwards?|thereafter|therefore|consequently|accordingly|thus|hence"
        rf"|then|later|as a (?:result|consequence)(?! of (?!{_THIS}))|for this reason|in response"
        rf"(?! to (?!{_THIS}))|(?:after|following|because of|due to|^given) (?:this|that|these))\b"
        rf"|^{_THIS}(?: \S+){{0,3}} (?:led to|resulted in|caused|prompted|necessitated|required"
        r"|triggered|(?:followed|complicated) by)\b"
    ),
}
_NOT_CUES = re.compile(r"\b(?:(?:since|until|till|by) then|thus far|if .* then)\b")


class CausalPair(NamedTuple):
    """`label` reads from the first event to the second."""

    first: Extent
    second: Extent
    label: str
    cue: str


def cued_pairs(analysed: AnalysedDocument) -> Iterator[CausalPair]:
    for earlier, later in pairwise(analysed.events_by_sentence()):
        one, two = (analysed.sentences[each[0].sentence] for each in (earlier, later))
        if later[0].sentence != earlier[0].sentence + 1 or one.section != two.section:
            continue
        second = _main(analysed, later)
        start = analysed.sentence_starts[second.sentence]
        # The event may be part of the cue, as in "this was attributed to".
        stop = second.stop + 2 * (analysed.words[start].lower in ("this", "that", "these", "it"))
        opening = " ".join(word.lower for word in analysed.words[start:stop])
        for label, cues in _CUES.items():
            if cue := cues.search(_NOT_CUES.sub("", opening)):
                yield CausalPair(_main(analysed, earlier[::-1]), second, label, cue[0])
                break


def _main(analysed: AnalysedDocument, events: list[Extent]) -> Extent:
    return min(events, key=lambda event: len(analysed.ancestors(analysed.head(event))))
