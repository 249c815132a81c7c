"""What a row of a source is, and what a parse run does with it."""

from enum import StrEnum


class RowStatus(StrEnum):
    """A source gives the first five. A run settles each row as one of the last six.

    A row has a `problem` only if it is REJECTED.
    """

    NOTE = "note"
    WITHDRAWN = "withdrawn"
    """A note that its source has taken back, as entered in error or deleted."""
    REPLACEMENT = "replacement"
    """No note, but the statement that the note `note_id` replaces the note `replaces`."""
    NOT_A_NOTE = "not a note"
    """A FHIR resource of another type."""
    REJECTED = "rejected"
    PENDING = "pending"
    """A new or changed note, which is to be parsed."""
    UNCHANGED = "unchanged"
    STALE = "stale"
    """An earlier version of a note that the lake or the source has. It counts as unchanged."""
    ERASED = "erased"
    """Any row of an erased patient."""
