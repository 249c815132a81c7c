"""A draft, as it is compared with others."""

from functools import cached_property

from tdg_spark.concepts.wording import name_key, sites
from tdg_spark.timeline.episodes import features
from tdg_spark.timeline.episodes.drafts import Draft
from tdg_spark.timeline.episodes.features import between, sample
from tdg_spark.timeline.episodes.ranker import Features, days_apart, of
from tdg_spark.timeline.episodes.vaguer import Ancestors

_LEAST_CHARS = 3
_SMALL = frozenset(name_key("left right bilateral l r of the in on to and with for").split())


class Told:
    """Its `wordings`, `words` and `heads` are stems. The one of more `weight` is the host."""

    def __init__(self, draft: Draft, place: int) -> None:
        thing = draft.thing
        self.draft, self.thing, self.claims = draft, thing, sample(draft.claims)
        self.place, self.weight = place, (len(draft.claims), -place)
        own = [it.name for it in self.claims if not it.borrowed] or [self.claims[0].name]
        self.names = list(dict.fromkeys(own))
        self.wordings = [it for name in self.names if (it := _stems(name))] or [frozenset()]
        self.words = _stems(thing.concept_name).union(*self.wordings)
        self.notes = {it.mention.note_id for it in self.claims}
        self.day = draft.day

    @cached_property
    def features(self) -> Features:
        recalled = between(self.day, self.claims[0].noted)
        return features.of_draft(self.draft) | days_apart("recalled after", recalled)

    @cached_property
    def as_host(self) -> Features:
        return of("host", self.features)

    @cached_property
    def sites(self) -> frozenset[str]:
        return self.thing.sites or sites(self.names[0])

    @cached_property
    def initials(self) -> set[str]:
        names = [it.split() for it in (*self.names, self.thing.concept_name)]
        runs = (words[at:] for words in names for at in range(len(words) - 1))
        return {"".join(word[0] for word in run if word not in ("of", "the")) for run in runs}

    @cached_property
    def heads(self) -> frozenset[str]:
        return frozenset().union(*(_stems(name.rpartition(" ")[2]) for name in self.names))

    def is_above(self, other: "Told", ancestors: Ancestors) -> bool:
        return self.thing.key in ancestors.get(other.thing.key, ())

    def is_within(self, other: "Told") -> bool:
        """Whether the other has every word of one of its wordings."""
        return any(words and words <= other.words for words in self.wordings)

    def clips(self, other: "Told") -> bool:
        """As "osteo" does "osteomyelitis". A word that a vocabulary knows is no clipping."""
        ours = () if self.thing.concept_name else self.heads - other.words
        return any(
            len(it) >= _LEAST_CHARS and word.startswith(it) for it in ours for word in other.words
        )

    def abbreviates(self, other: "Told") -> bool:
        shouted = (
            word for it in self.claims for word in it.mention.phrase.split() if word.isupper()
        )
        return any(it.lower() in other.initials for it in shouted)


def _stems(name: str) -> frozenset[str]:
    return frozenset(it for it in name_key(name).split() if it not in _SMALL)
