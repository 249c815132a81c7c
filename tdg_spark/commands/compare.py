"""`tdg compare`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from tdg_spark.commands.flags import (
    AliasFlag,
    DeviceFlag,
    EndToEndFlag,
    JsonFlag,
    LakeFlag,
    NameFlag,
    OverwriteFlag,
    RerankFlag,
    SplitFlag,
    TaggerFlag,
    not_blank,
)
from tdg_spark.commands.prediction_files import (
    FilesFormat,
    check_writable,
    read_system,
    usual_format,
)
from tdg_spark.parsers.folder import MANIFEST
from tdg_spark.workflows.evaluation.comparison import alias_to_move, compare_predictions, verdict_on
from tdg_spark.workflows.evaluation.predictions import RULES, choose_or_rules
from tdg_spark.workflows.exporting import export_documents


def compare(
    lake: LakeFlag,
    name: NameFlag,
    challenger: Annotated[
        str,
        typer.Option(
            help="A model folder, an MLflow URI, `rules`, or with --format a system's files.",
            callback=not_blank,
        ),
    ],
    champion: Annotated[
        str, typer.Option(help="The model to beat.", callback=not_blank)
    ] = "models:/tdg@champion",
    split: SplitFlag = "dev",
    metric: Annotated[
        Literal["macro_f1", "micro_f1", "link_f1", "closure_f1", "span_f1", "typed_f1"],
        typer.Option(),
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
    files_format: Annotated[
        FilesFormat | None,
        typer.Option(
            "--format", case_sensitive=False, help="Of a side's files, and of --predictions."
        ),
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Write the predictions here, in champion/ and challenger/.")
    ] = None,
    overwrite: OverwriteFlag = False,
) -> None:
    """Compare two models on one split, by a paired bootstrap over its documents.

    The challenger wins if the whole 95% interval of its lead lies above zero, and is worse if it
    lies below. --tagger and --rerank are for the challenger.
    """
    if alias and not promote:
        raise typer.BadParameter("it goes with --promote.", param_hint="--alias")
    files = {it for it in (champion, challenger) if files_format and _holds_files(Path(it))}
    if metric in ("span_f1", "typed_f1") and not (end_to_end or files >= {champion, challenger}):
        raise typer.BadParameter(f"{metric} goes with --end-to-end.", param_hint="--metric")
    if challenger in files and (tagger or rerank):
        raise typer.BadParameter("files take no --tagger or --rerank.", param_hint="--challenger")
    if predictions:
        check_writable(predictions, files_format, overwrite)
    old = None if champion in files else choose_or_rules(champion, end_to_end)
    new = None if challenger in files else choose_or_rules(challenger, end_to_end, tagger, rerank)
    version = new.folder.uri if new else None
    if promote:
        alias = alias_to_move(champion, version, alias)

    from tdg_spark.workflows.evaluation.scoring import GoldSplit

    assert name is not None
    gold, sides = GoldSplit(lake, name, split), []
    files_format = files_format or usual_format(gold.documents)
    for side, given, model in ("champion", champion, old), ("challenger", challenger, new):
        if given in files:
            sides.append(read_system(gold.documents, Path(given), files_format))
        else:
            sides.append(gold.predict(model, end_to_end, device))
        if predictions:
            export_documents(sides[-1][1], files_format.value, predictions / side, "system", False)
    old_id, new_id, found, promoted = compare_predictions(
        gold.documents, sides[0], sides[1], metric, version, alias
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
    verdict = verdict_on(found)
    print(f"{verdict} {promoted} is now {version}." if promoted else verdict)


def _holds_files(path: Path) -> bool:
    """A bare name that stands for a model is never taken for a folder."""
    is_name = str(path) in (*RULES, "starter")
    return not is_name and path.exists() and not (path / MANIFEST).exists()
