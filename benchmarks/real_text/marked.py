"""Scoring a timeline against notes in which a model marked every event, as in labels/dev."""

from collections import Counter
from collections.abc import Sequence

from tdg_spark import TimelineEvent
from tdg_spark.core.documents import Document

from .maccrobat import count_label
from .rows import match


def count_marked(document: Document, rows: Sequence[TimelineEvent]) -> Counter[str]:
    """Days and negation, over the events that were found."""
    events = [it for it in document.spans if it.attributes.get("event_type", "other") != "other"]
    counts: Counter[str] = Counter()
    for number, row in match([event.phrase_bounds for event in events], rows).items():
        said = events[number].attributes
        if said["event_type"] == "problem":
            counts.update(count_label("negated", said["polarity"] == "NEG", row.polarity == "NEG"))
        if "day" in said:
            day = int(said["day"])
            on_time = row.day is not None and abs(row.day - day) <= max(1, abs(day) / 4)
            counts.update(timed=1, on_time=on_time)
            if abs(day) > 1:
                counts.update(far=1, far_on_time=on_time)
    return counts
