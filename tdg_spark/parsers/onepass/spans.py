"""From mentions and their attributes to a note's spans."""

from tdg_spark.core.labels import ROUGH_DAY, ROUGH_RANGE
from tdg_spark.core.records import Span
from tdg_spark.parsers.onepass.linking import DIGITS
from tdg_spark.parsers.onepass.slot_scores import SlotScores
from tdg_spark.parsers.onepass.story_decoding import tell_story
from tdg_spark.parsers.onepass.tags import KINDS, Mention
from tdg_spark.parsers.onepass.windows import Words


def make_spans(words: Words, scores: SlotScores, predicted: list[dict[str, str]]) -> list[Span]:
    """A span for each mention, with the `predicted` attributes and those of the story."""
    starts, ends = words.start.tolist(), words.end.tolist()
    counts, ids, attributes = [0] * len(KINDS), [], []
    for mention, its in zip(scores.mentions, predicted, strict=True):
        counts[mention.kind] += 1
        ids.append(f"{KINDS[mention.kind][0].lower()}{counts[mention.kind]}")
        attributes.append(its | _from_tagging(mention, its, starts, ends))
    for row, told in tell_story(scores, ids, attributes):
        attributes[row] |= told
        for name in (ROUGH_DAY, *ROUGH_RANGE) if told["step"] == "0" else ():
            attributes[row].pop(name, None)  # The background is never taught a day.
    spans = []
    for mention, span_id, its in zip(scores.mentions, ids, attributes, strict=True):
        start, end, kind = starts[mention.first], ends[mention.last], KINDS[mention.kind]
        confidence = round(mention.confidence, DIGITS)
        spans.append(Span(span_id, kind, start, end, words.text[start:end], its, confidence))
    return spans


def _from_tagging(
    mention: Mention, predicted: dict[str, str], starts: list[int], ends: list[int]
) -> dict[str, str]:
    found = {}
    if (phrase := mention.phrase) and phrase != mention[:2]:
        found = {"phrase_start": str(starts[phrase[0]]), "phrase_end": str(ends[phrase[1]])}
    said = predicted.get("class", "DATE").replace("TIME", "DATE")
    if mention.timex_class and mention.timex_class != said:
        found |= {"class": mention.timex_class, "class_rule": "plain-time"}
    if mention.event_type:
        found["event_type"] = mention.event_type
    if mention.rule:
        found["rule"] = mention.rule
    return found
