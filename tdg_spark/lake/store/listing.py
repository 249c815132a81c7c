"""Files under a path or URI, listed and opened through Arrow's filesystems."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

import pyarrow as pa
from pyarrow import fs

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import CORPUS_FILE_BYTES
from tdg_spark.formats.notes.note_files import CODECS, format_of
from tdg_spark.lake.store.tables import absolute, is_uri

_CHUNK_BYTES = 1 << 20
_MARKERS = ("_SUCCESS", "_committed_", "_started_", "_metadata", "_common_metadata", "Thumbs.db")
_HIDDEN = re.compile(r"(?:^|/)(?:\.|~\$|_temporary/|__MACOSX/)")
_DAMAGED = "the file cannot be opened, or is damaged"
_HADOOP_SCHEMES = {"s3a": "s3", "s3n": "s3"}


@dataclass(frozen=True)
class Listing:
    """Files by their names within a folder."""

    filesystem: fs.FileSystem
    folder: str
    names: list[str]

    def without_names(self) -> "Listing":
        """Enough to read from, and small enough to send to every task."""
        return Listing(self.filesystem, self.folder, [])

    def chunks(self, name: str) -> Iterable[bytes]:
        """A file's bytes, decompressed if its name says so. They can be taken more than once."""
        return _Chunks(self.filesystem, f"{self.folder}/{name}")

    @contextmanager
    def seekable(self, name: str) -> Iterator[pa.NativeFile]:
        try:
            with self.filesystem.open_input_file(f"{self.folder}/{name}") as file:
                yield file
        except OSError:
            raise TdgError(_DAMAGED) from None

    def read(self, name: str) -> bytes:
        """A corpus's file, unless it is over the limit once decompressed."""
        content = bytearray()
        for chunk in self.chunks(name):
            CORPUS_FILE_BYTES.check(len(content) + len(chunk))
            content += chunk
        return bytes(content)

    def formats(self) -> set[str]:
        return {format_of(name) for name in self.names}


@dataclass(frozen=True)
class _Chunks:
    filesystem: fs.FileSystem
    path: str

    def __iter__(self) -> Iterator[bytes]:
        codec = CODECS.get(PurePosixPath(self.path).suffix.lower())
        try:
            with self.filesystem.open_input_stream(self.path, compression=codec) as stream:
                yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
        except OSError:
            raise TdgError(_DAMAGED) from None


def list_files(location: str) -> Listing | None:
    """A file, or the files under a folder less hidden ones and job markers; None if neither."""
    try:
        filesystem, path = open_filesystem(absolute(location))
        found = filesystem.get_file_info(path)
        if found.type == fs.FileType.NotFound:
            return None
        if found.is_file:
            return Listing(filesystem, path.rpartition("/")[0], [found.base_name])
        below = filesystem.get_file_info(fs.FileSelector(path, recursive=True))
    except (OSError, pa.ArrowInvalid) as error:
        raise TdgError(f"Cannot list {location}: {error}") from None
    files = (file for file in below if file.is_file and not file.base_name.startswith(_MARKERS))
    names = (file.path[len(path) :].lstrip("/") for file in files)
    return Listing(filesystem, path, sorted(name for name in names if not _HIDDEN.search(name)))


def open_filesystem(location: str) -> tuple[fs.FileSystem, str]:
    if not is_uri(location):
        return fs.LocalFileSystem(), location
    scheme, _, rest = location.partition(":")
    filesystem, path = fs.FileSystem.from_uri(f"{_HADOOP_SCHEMES.get(scheme, scheme)}:{rest}")
    return filesystem, path
