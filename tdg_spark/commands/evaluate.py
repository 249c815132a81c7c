"""`tdg evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from tdg_spark.commands.flags import (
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
from tdg_spark.workflows.evaluation.predictions import choose_or_rules
from tdg_spark.workflows.exporting import export_documents


def evaluate(
    lake: LakeFlag,
    name: NameFlag,
    split: SplitFlag = "dev",
    model: Annotated[
        str | None,
        typer.Option(
            help="A model folder, an MLflow URI, or `rules` for the baseline. "
            "[default: the starter]",
            callback=not_blank,
        ),
    ] = None,
    end_to_end: EndToEndFlag = False,
    tagger: TaggerFlag = None,
    rerank: RerankFlag = None,
    argmax: Annotated[
        bool, typer.Option("--argmax", help="Decode an NLI model as published, cycles and all.")
    ] = False,
    device: DeviceFlag = None,
    system: Annotated[
        Path | None, typer.Option(exists=True, help="Score these files in place of a model.")
    ] = None,
    predictions: Annotated[Path | None, typer.Option(help="Write the predictions here.")] = None,
    files_format: Annotated[
        FilesFormat | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Of --system and --predictions. "
            "[default: tdg for a TDG corpus, brat for brat or markup, else anafora]",
        ),
    ] = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Score a model, or a system's files, against a split of a corpus."""
    if system and (model or end_to_end or tagger or rerank or argmax):
        raise typer.BadParameter("it takes the place of a model.", param_hint="--system")
    if predictions:
        check_writable(predictions, files_format, overwrite)
    chosen = None if system else choose_or_rules(model, end_to_end, tagger, rerank, argmax)

    from tdg_spark.workflows.evaluation.scoring import GoldSplit

    assert name is not None
    gold = GoldSplit(lake, name, split)
    files_format = files_format or usual_format(gold.documents)
    if system:
        source, predicted = read_system(gold.documents, system, files_format)
    else:
        source, predicted = gold.predict(chosen, end_to_end, device)
    if predictions:
        export_documents(predicted, files_format.value, predictions, "system", by_split=False)
    scores = gold.score(source, predicted, not (system or end_to_end), chosen)
    print(json.dumps(scores, indent=2) if as_json else "\n".join(_lines(scores)))


def _lines(scores: dict[str, Any]) -> list[str]:
    lines = [
        "{model} on {corpus} {split}, with {spans} spans, by the {convention} convention",
        "{documents} documents: {documents_with_links} with links annotated, "
        "{missing_documents} with no prediction; {unknown_documents} predictions for others",
    ]
    lines = [*(line.format(**scores) for line in lines), "", f"{'':24}   F1  95% interval"]
    for name, interval in scores["intervals"].items():
        figures = "{:.3f}  {:.3f} to {:.3f}".format(scores[name], *interval) if interval else "none"
        lines.append(f"{name:24}{figures}")
    for convention, values in scores["conventions"].items():
        if convention != scores["convention"] and scores["documents_with_links"]:
            listed = ", ".join(f"{name} {value:.3f}" for name, value in values.items())
            lines += ["", f"By the {convention} convention: {listed}"]
    for title in ("by_edge_type", "by_label", "details"):
        lines += ["", f"{title:24} gold  predicted  precision  recall     F1"]
        row = "{name:22}{gold:7}{predicted:11}{precision:11.3f}{recall:8.3f}{f1:7.3f}"
        lines += [row.format(name=name, **each) for name, each in scores[title].items()]
    for name, found in scores["calibration"].items():
        lines += ["", f"Confidence of {name}: calibration error {found['error']:.3f}"]
        lines += [
            f"  {level} or more: {it['count']} of {found['count']}, precision {it['precision']:.3f}"
            for level, it in found["at_least"].items()
        ]
    return lines
