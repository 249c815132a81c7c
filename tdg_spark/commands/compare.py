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
from tdg_spark.workflows.evaluation.comparison import alias_to_move, compare_models
from tdg_spark.workflows.evaluation.predictions import choose_or_rules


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
    old, new = (
        choose_or_rules(champion, end_to_end),
        choose_or_rules(challenger, end_to_end, tagger, rerank),
    )
    version = new.folder.uri if new else None
    if promote:
        alias = alias_to_move(champion, version, alias)

    from tdg_spark.workflows.evaluation.scoring import GoldSplit

    assert name is not None
    old_id, new_id, found, promoted = compare_models(
        GoldSplit(lake, name, split), old, new, metric, end_to_end, device, alias
    )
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
