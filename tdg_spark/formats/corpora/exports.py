"""Documents to files, laid out so that `tdg convert` reads them back."""

from collections.abc import Iterable
from pathlib import Path

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.brat_schema import META, annotation_conf
from tdg_spark.formats.corpora.brat_writer import write_brat, write_meta
from tdg_spark.formats.corpora.file_names import file_name
from tdg_spark.formats.corpora.i2b2 import write_i2b2
from tdg_spark.formats.corpora.tdg import write_tdg
from tdg_spark.formats.corpora.thyme import write_thyme


def check_output(output: Path, overwrite: bool) -> None:
    """Refuse to write over anything, unless asked."""
    in_use = any(output.iterdir()) if output.is_dir() else output.exists() and output.stat().st_size
    if in_use and not overwrite:
        raise TdgError(f"{output} is not empty: choose another place, or pass --overwrite.")


def write_documents(
    documents: Iterable[Document], export_format: str, output: Path, annotator: str, by_split: bool
) -> int:
    """Write documents and count them. Without `by_split`, TDG's `output` is the one file."""
    count, started, places = 0, set(), set()
    try:
        for document in documents:
            count += 1
            place = output / document.split if by_split and document.split else output
            places.add(place)
            for path, content in _files(document, export_format, place, annotator, by_split):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab" if path in started else "wb") as file:
                    file.write(content)
                if export_format == "tdg":
                    started.add(path)
        for place in places if export_format == "brat" else ():
            (place / "annotation.conf").write_bytes(annotation_conf().encode())
    except OSError as error:
        stopped = f"The export stopped at document {count}, and is not whole"
        raise TdgError(f"Cannot write to {output}: {error.strerror}. {stopped}.") from None
    return count


def _files(
    document: Document, export_format: str, place: Path, annotator: str, by_split: bool
) -> list[tuple[Path, bytes]]:
    name = file_name(document.doc_id)
    if export_format == "anafora":
        layer = "Temporal-Relation" if document.links_annotated else "Temporal-Entity"
        xml = place / name / f"{name}.{layer}.{annotator}.completed.xml"
        # A reader drops one byte-order mark, so a text that starts with one needs two.
        encoding = "utf-8-sig" if (document.text or "").startswith("\ufeff") else "utf-8"
        text = (
            [] if document.text is None else [(xml.parent / name, document.text.encode(encoding))]
        )
        return [(xml, write_thyme(document, name, annotator)), *text]
    if document.text is None:
        raise TdgError(f"The {export_format} format holds the text, which this corpus lacks.")
    if export_format == "brat":
        files = {".txt": document.text, ".ann": write_brat(document), META: write_meta(document)}
        return [(place / f"{name}{suffix}", content.encode()) for suffix, content in files.items()]
    if export_format == "i2b2":
        return [(place / f"{name}.xml", write_i2b2(document).encode())]
    return [(place.with_suffix(".txt") if by_split else place, write_tdg(document).encode())]
