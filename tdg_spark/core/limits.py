"""How large an input may be. docs/parsing.md says why, and what becomes of a larger one."""

from typing import NamedTuple

from tdg_spark.core.errors import TdgError


class OverLimit(TdgError):
    """The message names the limit and quotes nothing, so it can serve as a reject's reason."""


class Limit(NamedTuple):
    """The `most` that is accepted. `template` words the reason for refusing more."""

    most: int
    template: str

    @property
    def reason(self) -> str:
        return self.template.format(f"the limit of {self.most:,}")

    def check(self, size: int) -> None:
        if size > self.most:
            raise OverLimit(self.reason)


NOTE_CHARS = Limit(1_000_000, "text is longer than {} characters")
NOTE_SPANS = Limit(50_000, "the note has more events and times than {} spans")
ID_CHARS = Limit(4_096, "an id is longer than {} characters")
KEPT_CHARS = Limit(1_000, "a value of --keep-column is longer than {} characters")
RECORD_CHARS = Limit(32_000_000, "the row or line is longer than {} characters")
WORKBOOK_BYTES = Limit(500_000_000, "the workbook unpacks to more than {} bytes: save it as CSV")
DOCUMENT_SPANS = Limit(20_000, "the document has more events and times than {} spans")
DOCUMENT_LINKS = Limit(100_000, "the document has more than {} links")
CORPUS_FILE_BYTES = Limit(64_000_000, "the XML or text file is larger than {} bytes")
