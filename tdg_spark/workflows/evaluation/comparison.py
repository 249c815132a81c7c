"""Comparing a challenger with a champion, and promoting it if it wins."""

from typing import TYPE_CHECKING, NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import Comparison, paired_bootstrap
from tdg_spark.parsers.loading import Model

if TYPE_CHECKING:
    from tdg_spark.workflows.evaluation.scoring import GoldSplit


class Outcome(NamedTuple):
    """The two models' ids, their scores, and the URI of the alias that was moved, if any."""

    champion: str
    challenger: str
    scores: Comparison
    promoted: str | None


def compare_models(
    gold: "GoldSplit",
    champion: Model | None,
    challenger: Model | None,
    metric: str,
    end_to_end: bool,
    device: str | None,
    alias: str | None,
) -> Outcome:
    """An `alias` is moved to the challenger if that wins. None stands for the rules."""
    old_id, old = gold.predict(champion, end_to_end, device)
    new_id, new = gold.predict(challenger, end_to_end, device)
    scores, promoted = paired_bootstrap(gold.documents, old, new, metric), None
    if alias and challenger and challenger.folder.uri and scores.wins:
        from tdg_spark.tracking.registry import set_alias

        promoted = set_alias(challenger.folder.uri, alias)
    return Outcome(old_id, new_id, scores, promoted)


def alias_to_move(champion: str, version: str | None, given: str | None) -> str:
    """Unless one is named, only the alias of the very model that was beaten may move."""
    from tdg_spark.tracking.registry import is_registered

    if version is None or not is_registered(version):
        raise TdgError("Only a registered challenger, such as models:/tdg/2, can be promoted.")
    name, _, held = champion.partition("@")
    if alias := given or (held if name == version.rpartition("/")[0] else None):
        return alias
    raise TdgError("The champion is no alias of the challenger's model: name one with --alias.")
