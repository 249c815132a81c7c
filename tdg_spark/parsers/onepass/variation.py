"""Other wordings of a training note with the same labels: its terms, dates, cues and layout."""

import bisect
import datetime
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from tdg_spark.core.documents import Document
from tdg_spark.core.labels import CLINICAL_TYPES
from tdg_spark.core.records import Sentence, Span
from tdg_spark.text.sentences import sentences_of

_NOT_A_NOUN = re.compile(r"(?i)(?:ed|ing|ive|ous|ful|less|[aei]ble|ic|al|ent|er)$|^(?:no|a[fs])")
_READ_DATES = ("%m/%d/%Y", "%m/%d/%y", "%B %d, %Y", "%d %B %Y", "%Y-%m-%d")
_WRITTEN_DATES = (
    *("{0.month}/{0.day}/{0:%y}", "{0:%m/%d/%Y}", "{0:%B} {0.day}, {0:%Y}", "{0:%d-%b-%Y}"),
    *("{0:%Y-%m-%d}", "{0:%d%b%Y}", "{0.day} {0:%b %Y}", "{0:%d.%m.%Y}", "{0:%Y/%b/%d}"),
    *("{0:%b}. {0.day} {0:%Y}", "{0.month}-{0.day}-{0:%y}", "{0.month}/{0.day}"),
)
_DENIAL = re.compile(r"(?i)\b(?P<verb>denie[sd])\b(?! any)|^no(?= (?!known|other|history|new))")
_PLAIN_STOP = re.compile(r"\w{3}\.[ \n]")
_CUES = {
    (True, "NEG"): ("denies", "denied"),
    (True, "POS"): ("reports", "endorses", "describes", "notes"),
    (False, "NEG"): ("Nil", "No evidence of", "Without", "Neg for", "-ve for", "Free of", "Not"),
    (False, "POS"): ("Pos for", "+", "+ve for", "Has", "With", "CC:", "Sx:"),
}
"""What can stand for a denial, by whether it is a verb, and so an event, and by its polarity."""


class _Edit(NamedTuple):
    """New words for a stretch. `head` is where an event's head lies in them."""

    start: int
    end: int
    words: str
    head: tuple[int, int] | None = None


class Variation:
    """Rewords a `share` of each note's terms, dates and denials, drawing terms from a corpus."""

    def __init__(self, corpus: Sequence[Document], share: float) -> None:
        self._share = share
        terms = defaultdict(set)
        for document in corpus:
            for span in filter(_is_term, document.spans):
                start, end = span.phrase_bounds
                head = span.bounds[0] - start, span.bounds[1] - start
                terms[span.attributes["event_type"]].add((document.note.text[start:end], head))
        self._terms = {name: sorted(found) for name, found in terms.items()}

    def vary(self, document: Document, draw: random.Random) -> Document:
        if not self._share or any(span.fragments for span in document.spans):
            return document
        document = replace(document, sentences=tuple(sentences_of(document)))
        document, cues = self._cues(document, draw)
        edits = [*cues, *self._other_terms(document, draw), *self._dates(document, draw)]
        edited = _edited(document, edits)
        if draw.random() < self._share:
            edited = _edited(edited, list(_line_ends(edited)))
        text = edited.note.text
        if text.isascii() and draw.random() < self._share / 2:
            return replace(edited, text=draw.choice([text.upper(), text.lower()]))
        return edited

    def _other_terms(self, document: Document, draw: random.Random) -> Iterator[_Edit]:
        """A term that is repeated is replaced alike each time."""
        chosen: dict[str, tuple[str, tuple[int, int]] | None] = {}
        for span in filter(_is_term, document.spans):
            head = (span.text or "").lower()
            if head not in chosen:
                term = draw.choice(self._terms[span.attributes["event_type"]])
                chosen[head] = term if draw.random() < self._share else None
            if new := chosen[head]:
                yield _Edit(*span.phrase_bounds, *new)

    def _dates(self, document: Document, draw: random.Random) -> Iterator[_Edit]:
        for span in document.spans:
            if span.attributes.get("class") == "DATE" and draw.random() < 2 * self._share:
                for spelling in _READ_DATES:
                    with suppress(ValueError):
                        date = datetime.datetime.strptime(span.text or "", spelling)
                        yield _Edit(*span.bounds, draw.choice(_WRITTEN_DATES).format(date))

    def _cues(self, document: Document, draw: random.Random) -> tuple[Document, list[_Edit]]:
        """A wholly denied list gets another cue, which may affirm it."""
        edits, affirmed = [], set()
        for sentence in document.sentences:
            cue = _DENIAL.search(document.note.text[sentence.start_char : sentence.end_char])
            if cue is None or draw.random() >= 1.5 * self._share:
                continue
            start, end = (sentence.start_char + at for at in cue.span())
            listed = [
                span
                for span in document.spans
                if "polarity" in span.attributes and end <= span.bounds[0] < sentence.end_char
            ]
            if listed and all(span.attributes["polarity"] == "NEG" for span in listed):
                polarity = draw.choice(["NEG", "POS"])
                edits.append(_Edit(start, end, draw.choice(_CUES[bool(cue["verb"]), polarity])))
                affirmed |= {span.span_id for span in listed if polarity == "POS"}
        spans = (
            span.with_attribute("polarity", "POS" if span.span_id in affirmed else None)
            for span in document.spans
        )
        return replace(document, spans=tuple(spans)), edits


def _line_ends(document: Document) -> Iterator[_Edit]:
    """A sentence a line with no full stop, as in jottings."""
    text = document.note.text
    for sentence, following in pairwise(document.sentences):
        stop = sentence.end_char
        if _PLAIN_STOP.fullmatch(text, max(stop - 4, 0), following.start_char):
            yield from (_Edit(stop - 1, stop, ""), _Edit(stop, stop + 1, "\n"))


def _is_term(span: Span) -> bool:
    name = span.attributes.get("event_type")
    return (
        name in CLINICAL_TYPES and name != "encounter" and not _NOT_A_NOUN.search(span.text or "")
    )


def _edited(document: Document, proposed: list[_Edit]) -> Document:
    """With every offset moved. An edit that overlaps an earlier one is left out."""
    edits: list[_Edit] = []
    for edit in sorted(proposed, key=lambda it: it.start):
        if not edits or edits[-1].end <= edit.start:
            edits.append(edit)
    old, ends = document.note.text, [edit.end for edit in edits]
    shifts = [0, *accumulate(len(it.words) - (it.end - it.start) for it in edits)]
    kept = zip([0, *ends], [*(edit.start for edit in edits), len(old)], strict=True)
    words = [*(edit.words for edit in edits), ""]
    text = "".join(old[start:end] + new for (start, end), new in zip(kept, words, strict=True))
    heads = {(edit.start, edit.end): edit.head for edit in edits}

    def moved(start: int, end: int) -> tuple[int, int]:
        return start + shifts[bisect.bisect(ends, start)], end + shifts[bisect.bisect(ends, end)]

    def span_moved(span: Span) -> Span:
        if not span.pieces:
            return span
        phrase, (start, end) = moved(*span.phrase_bounds), moved(*span.bounds)
        if head := heads.get(span.phrase_bounds):
            start, end = phrase[0] + head[0], phrase[0] + head[1]
        return replace(span, start_char=start, end_char=end, text=text[start:end]).with_phrase(
            *phrase
        )

    return replace(
        document,
        text=text,
        spans=tuple(map(span_moved, document.spans)),
        sentences=tuple(
            Sentence(*moved(it.start_char, it.end_char), it.section) for it in document.sentences
        ),
        unannotated=tuple(moved(*stretch) for stretch in document.unannotated),
    )
