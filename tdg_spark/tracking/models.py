"""A model named by its folder or by an MLflow URI. A folder does not import MLflow."""

from pathlib import Path

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.folder import ModelFolder, open_folder
from tdg_spark.parsers.loading import Model
from tdg_spark.timeline.rules import read_rules


def open_model(model: str | Path | None) -> ModelFolder:
    if isinstance(model, str) and model.startswith(("models:", "runs:")):
        from tdg_spark.tracking.registry import fetch

        return fetch(model)
    return open_folder(model)


def choose_model(
    model: str | Path | None,
    tagger: str | Path | None = None,
    rerank: int | None = None,
    argmax: bool = False,
    on_spans: bool = False,
    rules: str | Path | None = None,
) -> Model:
    """A model with the tagger that it needs, if any: by default, the starter."""
    site_rules, folder = read_rules(rules), open_model(model)
    if rerank is not None and rerank < 1:
        raise TdgError("--rerank must be 1 or more.")
    if (rerank or argmax) and folder.parser != "nli":
        raise TdgError(f"--rerank and --argmax are for an NLI model; {folder.model_id} is not one.")
    if argmax and not on_spans:
        raise TdgError("--argmax is for gold spans: a timeline needs a graph without cycles.")
    if folder.parser == "onepass" or (on_spans and not rerank):
        if tagger:
            raise TdgError(f"{folder.model_id} has no use for a tagger here: leave out --tagger.")
        return Model(folder, argmax=argmax, rules=site_rules)
    finder = open_model(tagger)
    if finder.parser != "onepass":
        raise TdgError(f"A tagger must be a one-pass model; {finder.model_id} is not one.")
    return Model(folder, finder, rerank, argmax, site_rules)
