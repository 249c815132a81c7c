"""The other files of a FHIR export, in which an attachment's `url` is looked for."""

import posixpath
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePosixPath
from typing import ClassVar, NamedTuple
from urllib.parse import unquote, urlsplit

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import RECORD_CHARS
from tdg_spark.formats.notes.attachments import MEDIA_TYPES, media_type
from tdg_spark.formats.notes.fhir_dates import last_updated
from tdg_spark.formats.notes.fhir_json import Resource, items, load_object, string
from tdg_spark.formats.notes.lines import Overlong, split_lines

_OpenFile = Callable[[str], Iterable[bytes]]
_NDJSON = {".ndjson", ".jsonl", ".json"}


class Binary(NamedTuple):
    """`data` is base64. It is not kept for a type that cannot be read."""

    content_type: str | None
    data: str | None


class Export:
    """The files `names`, as seen from the one being read. No other name is ever opened.

    Exports that are given the very same `names` object share one index, so that a task reads
    the Binary resources once, however many files of documents it has.
    """

    _latest: ClassVar["_Index | None"] = None

    def __init__(self, open_file: _OpenFile, names: Sequence[str], current: str) -> None:
        self._open, self._names, self._current = open_file, names, current

    def binary(self, binary_id: str) -> Binary | None:
        """From this file, or from one of Binary resources: the nearest folder, then the latest."""
        return self._index().binary(self._open, binary_id, self._current)

    def file(self, url: str) -> bytes | None:
        """The file at a URL's path, counted from this file's folder or any folder above it."""
        try:
            path = unquote(urlsplit(url.strip().replace("\\", "/")).path).lstrip("/")
        except ValueError:
            return None
        for folder in PurePosixPath(self._current).parents:
            name = posixpath.normpath(folder / path)
            if name in self._index().files:
                return self._read(name)
        return None

    def _read(self, name: str) -> bytes:
        content = bytearray()
        for chunk in self._open(name):
            content += chunk
            if len(content) > RECORD_CHARS.most:
                raise TdgError(f"the attachment's file is over {RECORD_CHARS.most:,} bytes")
        return bytes(content)

    def _index(self) -> "_Index":
        if Export._latest is None or Export._latest.names is not self._names:
            Export._latest = _Index(self._names)
        return Export._latest


class _Index:
    """Binary resources by id, in a temporary database that has no name on the disk."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.files = names, set(names)
        self._read: set[str] | None = None
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "CREATE TABLE binaries (file, shared, id, version, content_type, data);"
            "CREATE INDEX by_id ON binaries (id);"
        )

    def binary(self, open_file: _OpenFile, binary_id: str, current: str) -> Binary | None:
        if self._read is None:
            listed = (name for name in self.names if _NDJSON & _suffixes(name))
            self._read = {name for name in listed if self._add(open_file, name, shared=True)}
        if current not in self._read:
            self._add(open_file, current, shared=False)
            self._read.add(current)
        rivals = self._database.execute(
            "SELECT file, version, rowid FROM binaries WHERE id = ? AND (shared OR file = ?)",
            (_storable(binary_id), current),
        ).fetchall()
        if not rivals:
            return None
        *_, row = max(rivals, key=lambda it: (_nearness(it[0], current), it[1] or "", it[0], it[2]))
        query = "SELECT content_type, data FROM binaries WHERE rowid = ?"
        return Binary(*self._database.execute(query, (row,)).fetchone())

    def _add(self, open_file: _OpenFile, name: str, shared: bool) -> bool:
        """A bulk export has one type a file, so a shared file is one that starts with a Binary."""
        resources = _resources(open_file, name)
        first = next(resources, {})
        if shared and first.get("resourceType") != "Binary":
            return False
        rows = (
            (name, shared, *map(_storable, (string(it, "id"), last_updated(it), *as_binary(it))))
            for it in chain([first], resources)
            if it.get("resourceType") == "Binary"
        )
        with self._database:
            self._database.executemany("INSERT INTO binaries VALUES (?, ?, ?, ?, ?, ?)", rows)
        return True


def as_binary(resource: Resource) -> Binary:
    content_type = string(resource, "contentType")
    is_readable = not content_type or media_type(content_type) in MEDIA_TYPES
    return Binary(content_type, string(resource, "data") if is_readable else None)


def _resources(open_file: _OpenFile, name: str) -> Iterator[Resource]:
    """As far as the file can be read. Its own turn in the run reports its faults."""
    try:
        pieces, _ = webencodings.iter_decode(open_file(name), "utf-8", errors="replace")
        for line in split_lines(pieces):
            if not isinstance(line, Overlong) and (record := load_object(line)):
                entries = [entry.get("resource") for entry in items(record, "entry")]
                yield from (it for it in entries or [record] if isinstance(it, dict))
    except TdgError:
        return


def _suffixes(name: str) -> set[str]:
    return set(PurePosixPath(name.lower()).suffixes[-2:])


def _nearness(name: str, current: str) -> tuple[int, int]:
    folders = [PurePosixPath(each).parent for each in (name, current)]
    return len(PurePosixPath(posixpath.commonpath(folders)).parts), -len(folders[0].parts)


def _storable(text: str | None) -> str | None:
    """JSON can spell half a character, which SQLite refuses."""
    return text and text.encode(errors="replace").decode()
