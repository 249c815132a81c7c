"""The specialists to their folder and back.

The weights are each classifier's `<task>.numbers`, `.weights` and `.bias`, and the terms' hashes.
"""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.folder import WEIGHTS, ModelFolder, write_manifest
from tdg_spark.parsers.specialists.linear import Linear
from tdg_spark.parsers.specialists.parser import SpecialistParser
from tdg_spark.parsers.specialists.settings import Recipe
from tdg_spark.parsers.specialists.syntax import Pipeline
from tdg_spark.parsers.specialists.terms import Terms

_ARRAYS = ("numbers", "weights", "bias")


def save_model(path: Path, parser: SpecialistParser) -> None:
    tensors = {"terms.hashes": parser.terms.hashes, "terms.kinds": parser.terms.kinds}
    for task, classifier in parser.classifiers.items():
        tensors |= {f"{task}.{name}": getattr(classifier, name) for name in _ARRAYS}
    (path / WEIGHTS).write_bytes(save(tensors))
    settings = {
        "recipe": parser.recipe.model_dump(),
        "is_i2b2": parser.is_i2b2,
        "pipeline": parser.pipeline.name,
        "semantic_types": parser.terms.types,
        "classifiers": {
            task: {"classes": classifier.classes, "reversed": classifier.reversed}
            for task, classifier in parser.classifiers.items()
        },
    }
    write_manifest(path, parser.recipe.name, "specialists", settings)


def load_model(folder: ModelFolder) -> SpecialistParser:
    manifest = folder.manifest
    try:
        tensors = load_file(folder.path / WEIGHTS)
    except SafetensorError:
        raise TdgError(f"{folder.path / WEIGHTS} is damaged: copy it again.") from None
    classifiers = {
        task: Linear(**described | {name: tensors[f"{task}.{name}"] for name in _ARRAYS})
        for task, described in manifest["classifiers"].items()
    }
    types = tuple(manifest["semantic_types"])
    terms = Terms(tensors["terms.hashes"], tensors["terms.kinds"], types)
    pipeline = Pipeline(folder.pipeline(), manifest["pipeline"])
    recipe = Recipe.model_validate(manifest["recipe"])
    return SpecialistParser(classifiers, recipe, pipeline, terms, manifest["is_i2b2"])
