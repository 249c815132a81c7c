"""A corpus's files to its documents: which files belong together, and which reader takes them."""

import dataclasses
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import webencodings

from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.brat import read_brat
from tdg_spark.formats.corpora.brat_schema import META
from tdg_spark.formats.corpora.e3c import read_e3c
from tdg_spark.formats.corpora.i2b2 import read_i2b2
from tdg_spark.formats.corpora.markup import load_markup
from tdg_spark.formats.corpora.tdg import read_tdg
from tdg_spark.formats.corpora.thyme import read_thyme
from tdg_spark.formats.corpora.validation import LoadedDocument
from tdg_spark.formats.notes.raw_notes import UNDECODABLE

GRAPH_FORMATS = ("tdg", "markup")
"""Those whose files state the graph itself, which is kept as given."""

_SUFFIXES = {"tdg": (".txt", ".tdg", ""), "markup": (".txt",)}
_SPLITS = {
    "train": "train(?:ing)?",
    "dev": "dev|development|valid|validation",
    "test": "test(?:ing)?",
}
_SPLIT_BY_DIGIT = ("train",) * 8 + ("dev", "test")
_LAYERS = ("temporal-relation", "thyme2", "temporal-entity", "temporal", "timenorm")
"""Anafora schemas, the fullest first. A Temporal-Relation file repeats the Temporal-Entity one."""


class FileGroup(NamedTuple):
    """Files that are read together. `annotations` has several only if none stands out."""

    doc_id: str
    annotations: tuple[str, ...]
    text: str | None = None
    meta: str | None = None


class CorpusOptions(NamedTuple):
    corpus_format: str
    encoding: str = "utf-8"
    mend_line_ends: bool = False


def find_file_groups(names: Sequence[str], corpus_format: str) -> list[FileGroup]:
    """Group files, given by their paths within the corpus."""
    if corpus_format == "thyme":
        return _anafora_units(names)
    if corpus_format == "brat":
        return _brat_units(names)
    suffixes = _SUFFIXES.get(corpus_format, (".xml", ".xmi"))
    paths = [path for path in map(PurePosixPath, names) if path.suffix.lower() in suffixes]
    if len(names) == 1 and corpus_format == "tdg":
        paths = [PurePosixPath(names[0])]
    about = ("readme", "license", "licence", "notice")
    return [FileGroup(path.stem, (str(path),)) for path in paths if path.stem.lower() not in about]


def _brat_units(names: Sequence[str]) -> list[FileGroup]:
    beside = {
        (name[: -len(suffix)], suffix): name
        for name in names
        for suffix in (".ann", ".txt", META)
        if name.lower().endswith(suffix)
    }
    return [
        FileGroup(
            PurePosixPath(stem).name, (name,), beside.get((stem, ".txt")), beside.get((stem, META))
        )
        for (stem, suffix), name in beside.items()
        if suffix == ".ann"
    ]


def _anafora_units(names: Sequence[str]) -> list[FileGroup]:
    layers: dict[PurePosixPath, list[str]] = defaultdict(list)
    for path in map(PurePosixPath, names):
        if path.suffix.lower() == ".xml":
            in_own_folder = path.parent.name and path.name.startswith(f"{path.parent.name}.")
            doc_id = path.parent.name if in_own_folder else path.name.partition(".")[0]
            layers[path.parent / doc_id].append(str(path))
    present, units = set(names), []
    for stem, files in layers.items():
        best = min(map(_preference, files))
        text = next((name for name in (str(stem), f"{stem}.txt") if name in present), None)
        units.append(FileGroup(stem.name, tuple(f for f in files if _preference(f) == best), text))
    return units


def _preference(name: str) -> tuple[bool, bool, bool, int, bool]:
    name = PurePosixPath(name).name.lower()
    layer = next((rank for rank, part in enumerate(_LAYERS) if part in name), len(_LAYERS))
    author = ".gold." not in name, ".system." in name  # A person's corrections beat our export.
    return layer == len(_LAYERS), *author, layer, ".completed." not in name


def read_file_group(
    unit: FileGroup, load: Callable[[str], bytes], options: CorpusOptions, root_name: str = ""
) -> Iterator[LoadedDocument | Reject]:
    """Each document of a unit with its split, or the reason for rejecting it."""
    try:
        for result in _read(unit, load, options):
            if isinstance(result, LoadedDocument):
                document = result.document
                split = _split(PurePosixPath(root_name, unit.annotations[0]), document)
                result = result._replace(document=dataclasses.replace(document, split=split))
            yield result
    except TdgError as error:
        yield Reject(unit.doc_id, str(error))


def _read(
    unit: FileGroup, load: Callable[[str], bytes], options: CorpusOptions
) -> Iterator[LoadedDocument | Reject]:
    def load_text(name: str) -> str:
        try:
            return webencodings.decode(load(name), options.encoding, errors="strict")[0]
        except UnicodeDecodeError:
            raise TdgError(UNDECODABLE) from None

    name, *rivals = unit.annotations
    if rivals:
        raise TdgError("several annotators' files and no gold one: adjudicate, or keep just one")
    if options.corpus_format == "tdg":
        yield from read_tdg(unit.doc_id, load_text(name))
    elif options.corpus_format == "markup":
        yield load_markup(unit.doc_id, load_text(name))
    elif options.corpus_format == "brat":
        if unit.text is None:
            raise TdgError("the .ann file has no .txt file beside it")
        meta = load_text(unit.meta) if unit.meta else None
        yield read_brat(unit.doc_id, load_text(unit.text), load_text(name), meta)
    elif options.corpus_format == "i2b2":
        yield read_i2b2(unit.doc_id, load_text(name))
    elif options.corpus_format == "e3c":
        yield read_e3c(unit.doc_id, load(name))
    else:
        text = load_text(unit.text) if unit.text else None
        file_name = PurePosixPath(name).name
        yield read_thyme(unit.doc_id, file_name, load(name), text, options.mend_line_ends)


def _split(path: PurePosixPath, document: Document) -> str:
    """The innermost folder or file named for a split, or else one drawn by patient.

    A TDG file holds a whole split, so its name need only contain the word: `news_dev.txt`.
    """
    names = [*path.parent.parts, path.stem]
    if document.source_format == "tdg":
        names += re.split(r"[\W_]", path.stem)
    for name in reversed(names):
        for split, spellings in _SPLITS.items():
            if re.fullmatch(rf"(?:{spellings})(?:[-_ ]?(?:set|data))?", name, re.IGNORECASE):
                return split
    digest = hashlib.sha256((document.patient_id or document.doc_id).encode()).hexdigest()
    return _SPLIT_BY_DIGIT[int(digest, 16) % len(_SPLIT_BY_DIGIT)]
