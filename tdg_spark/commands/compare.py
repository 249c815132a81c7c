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
    SplitFlag,
    not_blank,
)
from tdg_spark.commands.predictions import choose, predict
from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import paired_bootstrap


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
    promote: Annotated[
        bool, typer.Option("--promote", help="If the challenger wins, move the alias to it.")
    ] = False,
    alias: AliasFlag = None,
    device: DeviceFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare two models on one split, by a paired bootstrap over its documents.

    The challenger wins if the whole 95% interval of its lead lies above zero.
    """
    if alias and not promote:
        raise typer.BadParameter("it goes with --promote.", param_hint="--alias")
    models = [choose(each, end_to_end) for each in (champion, challenger)]
    version = models[1].folder.uri if models[1] else None
    if promote:
        from tdg_spark.tracking.registry import is_registered

        if not is_registered(version):
            raise TdgError("Only a registered challenger, such as models:/tdg/2, can be promoted.")

    from tdg_spark.lake.queries import corpus_documents
    from tdg_spark.lake.session import start_spark
    from tdg_spark.lake.tables import Lake

    assert name is not None
    source = Lake(start_spark(), lake)
    gold = list(corpus_documents(source, name, split))
    (old_id, old), (new_id, new) = (
        predict(source, name, split, gold, model, end_to_end, device) for model in models
    )
    found = paired_bootstrap(gold, old, new, metric)
    promoted = None
    if promote and version and found.wins:
        from tdg_spark.tracking.registry import set_alias

        held = champion.partition("@")[2] if champion.startswith("models:") else None
        promoted = set_alias(version, alias or held or "champion")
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
