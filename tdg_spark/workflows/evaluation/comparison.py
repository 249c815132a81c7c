"""Comparing a challenger with a champion, and promoting it if it wins."""

from collections.abc import Sequence
from typing import NamedTuple

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import Comparison, paired_bootstrap


class Outcome(NamedTuple):
    """The two models' ids, their scores, and the URI of the alias that was moved, if any."""

    champion: str
    challenger: str
    scores: Comparison
    promoted: str | None


def compare_predictions(
    gold: Sequence[Document],
    champion: tuple[str, Sequence[Document]],
    challenger: tuple[str, Sequence[Document]],
    metric: str,
    version: str | None,
    alias: str | None,
) -> Outcome:
    """A side is a name with its predictions. If the challenger wins, `alias` goes to `version`."""
    scores, promoted = paired_bootstrap(gold, champion[1], challenger[1], metric), None
    if alias and version and scores.wins:
        from tdg_spark.tracking.registry import set_alias

        promoted = set_alias(version, alias)
    return Outcome(champion[0], challenger[0], scores, promoted)


def verdict_on(scores: Comparison) -> str:
    """By whether the whole interval of the challenger's lead lies above zero, or below it."""
    if scores.wins:
        return "The challenger wins."
    if scores.interval[1] < 0:
        return "The challenger is worse."
    return "The challenger is not shown to be better or worse."


def alias_to_move(champion: str, version: str | None, given: str | None) -> str:
    """Unless one is named, only the alias of the very model that was beaten may move."""
    from tdg_spark.tracking.registry import is_registered

    if version is None or not is_registered(version):
        raise TdgError("Only a registered challenger, such as models:/tdg/2, can be promoted.")
    name, _, held = champion.partition("@")
    if alias := given or (held if name == version.rpartition("/")[0] else None):
        return alias
    raise TdgError("The champion is no alias of the challenger's model: name one with --alias.")
