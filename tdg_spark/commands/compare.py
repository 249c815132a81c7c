"""`tdg compare`."""

import json
from typing import Annotated, Literal

import typer

from tdg_spark.commands.flags import (
    AliasFlag,
    DeviceFlag,
    EndToEndFlag,
    JsonFlag,
    LakeFlag,
    NameFlag,
    RerankFlag,
    SplitFlag,
    TaggerFlag,
    not_blank,
)
from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import paired_bootstrap
from tdg_spark.workflows.evaluation.predictions import choose, predict


def compare(
    lake: LakeFlag,
    name: NameFlag,
    challenger: Annotated[
        str, typer.Option(help="A model folder, an MLflow URI, or `rules`.", callback=not_blank)
    ],
    champion: Annotated[
        str, typer.Option(help="The model to beat.", callback=not_blank)
    ] = "models:/tdg@champion",
    split: SplitFlag = "dev",
    metric: Annotated[
        Literal["macro_f1", "micro_f1", "link_f1", "closure_f1", "span_f1"], typer.Option()
    ] = "macro_f1",
    end_to_end: EndToEndFlag = False,
    tagger: TaggerFlag = None,
    rerank: RerankFlag = None,
    promote: Annotated[
        bool, typer.Option("--promote", help="If the challenger wins, move the alias to it.")
    ] = False,
    alias: AliasFlag = None,
    device: DeviceFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare two models on one split, by a paired bootstrap over its documents.

    The challenger wins if the whole 95% interval of its lead lies above zero. --tagger and
    --rerank are for the challenger.
    """
    if alias and not promote:
        raise typer.BadParameter("it goes with --promote.", param_hint="--alias")
    if metric == "span_f1" and not end_to_end:
        raise typer.BadParameter("span_f1 goes with --end-to-end.", param_hint="--metric")
    models = [choose(champion, end_to_end), choose(challenger, end_to_end, tagger, rerank)]
    version = models[1].folder.uri if models[1] else None
    if promote:
        alias = _alias_to_move(champion, version, alias)

    from tdg_spark.lake.corpus.queries import corpus_documents
    from tdg_spark.lake.spark.session import start_spark
    from tdg_spark.lake.store.tables import Lake

    assert name is not None
    source = Lake(start_spark(), lake)
    gold = list(corpus_documents(source, name, split))
    (old_id, old), (new_id, new) = (
        predict(source, name, split, gold, model, end_to_end, device) for model in models
    )
    found = paired_bootstrap(gold, old, new, metric)
    promoted = None
    if alias and version and found.wins:
        from tdg_spark.tracking.registry import set_alias

        promoted = set_alias(version, alias)
    if as_json:
        head = {"corpus": name, "split": split, "metric": metric}
        head |= {"champion": old_id, "challenger": new_id, "promoted": promoted}
        print(json.dumps({**head, **found._asdict()}, indent=2))
        return
    print(f"{metric} on {name} {split}, {found.documents} documents")
    print(f"  champion    {found.champion_score:.3f}  {old_id}")
    print(f"  challenger  {found.challenger_score:.3f}  {new_id}")
    low, high = found.interval
    print(f"Lead {found.lead:+.3f}, 95% interval {low:+.3f} to {high:+.3f}, p {found.p_value:.3f}")
    verdict = "The challenger wins." if found.wins else "The challenger is not shown to be better."
    print(f"{verdict} {promoted} is now {version}." if promoted else verdict)


def _alias_to_move(champion: str, version: str | None, given: str | None) -> str:
    """Unless one is named, only the alias of the very model that was beaten may move."""
    from tdg_spark.tracking.registry import is_registered

    if version is None or not is_registered(version):
        raise TdgError("Only a registered challenger, such as models:/tdg/2, can be promoted.")
    name, _, held = champion.partition("@")
    if alias := given or (held if name == version.rpartition("/")[0] else None):
        return alias
    raise TdgError("The champion is no alias of the challenger's model: name one with --alias.")
