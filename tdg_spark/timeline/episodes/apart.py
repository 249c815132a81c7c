"""What keeps two drafts apart, whatever a ranker makes of them."""

import re
from collections.abc import Sequence, Set
from itertools import product

from tdg_spark.text.times.vocabulary import MONTH_NAME
from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.courses import PAUSE, is_said_to_recur, is_seen_now
from tdg_spark.timeline.episodes.date_windows import END, START, days
from tdg_spark.timeline.episodes.features import around
from tdg_spark.timeline.episodes.natures import Nature, has, is_just, words_of
from tdg_spark.timeline.episodes.occurrences import MISDATED_BY
from tdg_spark.timeline.episodes.told import Told
from tdg_spark.timeline.episodes.vaguer import Ancestors

_CONTRARIES = [
    re.compile(it)
    for it in (r"\b(hypo|hyper)", r"\b(positive|negative)\b", r"\btype (\w+)", r"\b(upper|lower)\b")
]
_DATE = rf"(?:\d+[/-]\d|(?:19|20)\d\d\b|(?:\d\d? )?(?:{MONTH_NAME})\b)"
_DATE_FOLLOWS = re.compile(rf"(?i)(?: (?!and |but |then |after )[a-z]+){{0,4}}?[ ,:(-]+{_DATE}")
_DATE_LEADS = re.compile(rf"(?i){_DATE}[\d/ ]*[,:-]? (?:[a-z]+ ){{0,4}}$")
_MONTH, _SILENCE, _YEAR = days(31), days(120), days(366)


def may_join(told: Told, host: Told, ancestors: Ancestors) -> bool:
    """Two concepts are one thing only if one is a vaguer word for the other."""
    if told.thing.key != host.thing.key:
        pairs = [(told, host)] if told.thing.event_type == "test" else [(told, host), (host, told)]
        if not any(_may_mean(one, other, ancestors) for one, other in pairs):
            return False
    return not are_apart(told, host)


def are_apart(one: Told, other: Told) -> bool:
    """By their sides, their sites, words that are each other's contrary, or plain dates."""
    names = [" ".join(it.names) for it in (one, other)]
    said: list[Sequence[Set[str | None]]] = [
        [{it.thing.side} - {None} for it in (one, other)],
        [it.sites for it in (one, other)],
        [words_of("lineage", it) for it in names],
        *([set(pattern.findall(it)) for it in names] for pattern in _CONTRARIES),
    ]
    if any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in said):
        return True
    if one.thing.key != other.thing.key and any(is_just("never vaguer", it) for it in names):
        return True
    if _are_dated_apart(one, other, START) or _are_dated_apart(one, other, END):
        return True
    earlier, later = sorted((one, other), key=lambda it: it.day)
    return any(_tells_of_another(it, later, earlier) for it in later.claims)


def _may_mean(vaguer: Told, exact: Told, ancestors: Ancestors) -> bool:
    """A hierarchy also puts a complication under a chronic illness, and a drug under another."""
    ours, theirs = vaguer.thing, exact.thing
    if {ours.event_type, theirs.event_type} & {"test", "medication"}:
        is_vague = not ours.concept_name or has("drug class", ours.concept_name)
        return is_vague and (vaguer.is_within(exact) or vaguer.clips(exact))
    if not (ours.concept_name and theirs.concept_name):
        is_alike = not vaguer.words.isdisjoint(exact.words) or vaguer.clips(exact)
        are_procedures = ours.event_type == theirs.event_type == "procedure"
        return is_alike or are_procedures or vaguer.abbreviates(exact)
    if vaguer.is_within(exact) and not vaguer.heads.isdisjoint(exact.heads):
        return True
    is_above = vaguer.is_above(exact, ancestors)
    return is_above and (ours.nature is not Nature.CHRONIC or vaguer.heads <= exact.heads)


def _are_dated_apart(one: Told, other: Told, point: int) -> bool:
    """Whether each has a date past doubt, and the two are too far apart for a slip."""
    natures = {one.thing.nature, other.thing.nature}
    if natures & {Nature.CHRONIC, Nature.ONCE}:
        return False
    slip = 0 if natures == {Nature.OCCURRENCE} else MISDATED_BY.days
    if not slip and one.thing.key == other.thing.key and not one.notes.isdisjoint(other.notes):
        return True  # As with two doses of a vaccine, which one note gives different days.
    ours, theirs = ([it for it in each.claims if _is_plain(it, point)] for each in (one, other))
    are_far = [
        abs(a.dates[point].days_to(b.dates[point]))
        > slip * (a.mention.note_id != b.mention.note_id)
        for a, b in product(ours, theirs)
    ]
    return bool(are_far) and all(are_far)


def _is_plain(claim: Claim, point: int) -> bool:
    """Whether the date is first-hand, or so near its phrase that it cannot be another's."""
    before, after = around(claim)
    is_beside = bool(_DATE_FOLLOWS.match(after) or _DATE_LEADS.search(before))
    if point == START:
        return claim.is_witness or (claim.is_stated and is_beside)
    return (
        claim.is_stop and is_beside and not claim.original and claim.dates.ended.last < claim.noted
    )


def _tells_of_another(claim: Claim, later: Told, earlier: Told) -> bool:
    """Whether its note sees it afresh, when the earlier one is over or cannot have gone on."""
    episode, nature = earlier.draft.episode, earlier.thing.nature
    since = later.day - earlier.day
    if nature is Nature.CHRONIC or since <= days(2):
        return False
    if is_said_to_recur(claim) and since > _MONTH:
        return True
    are_both_witnessed = claim.is_witness and any(it.is_witness for it in earlier.claims)
    if nature not in (Nature.BOUT, Nature.DRUG):
        return are_both_witnessed
    is_seen = claim.is_witness or is_seen_now(claim, nature)
    if (
        episode.ended
        and _is_plain(claim, START)
        and episode.dates.ended.days_to(claim.dates.began) > PAUSE.days
    ):
        return True
    if episode.ended and is_seen:
        return later.day - episode.dates.ended.last > PAUSE
    silence = claim.noted - max(it.noted for it in earlier.claims)
    if nature is Nature.DRUG:
        is_taken = is_seen or claim.is_current or _is_recent_stop(claim)
        return claim.is_short_course and is_taken and silence > _YEAR + _SILENCE
    is_passing = has("passing", f"{claim.name} {earlier.thing.concept_name}")
    if is_passing and are_both_witnessed:
        return since > _MONTH
    return is_passing and (is_seen or _is_recent_stop(claim)) and silence > _SILENCE


def _is_recent_stop(claim: Claim) -> bool:
    return claim.is_stop and claim.is_soon_after(claim.dates.ended)
