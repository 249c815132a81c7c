"""Why a run that ended must not look like a success to a scheduler. A dry run foresees it."""

from collections import Counter
from typing import NamedTuple

from tdg_spark.formats.notes.raw_notes import REFUSED
from tdg_spark.lake.parse.selection import Selection

TOO_MANY_REJECTS, LOST_A_FILE, NO_NOTES = "too many rejects", "lost a file", "no notes"


class Shortfall(NamedTuple):
    """`status` is for `parsed/runs`. `cause` is for the user, and quotes nothing."""

    status: str
    cause: str


def source_shortfall(
    selection: Selection, reasons: Counter[str], allow_empty: bool
) -> Shortfall | None:
    """What no share of rejects excuses. `reasons` are those of all the rows that were rejected."""
    commonest = [reason.rstrip(".") for reason, _ in reasons.most_common()]
    if refusal := next((it for it in commonest if it.startswith(REFUSED)), None):
        return Shortfall(LOST_A_FILE, f"A file is refused{refusal.removeprefix(REFUSED)}.")
    if selection.read and reasons.total() == selection.read:
        return Shortfall(TOO_MANY_REJECTS, f"Every note is rejected, most because {commonest[0]}.")
    if selection.is_whole and not (selection.read or selection.erased or allow_empty):
        advice = "check its export, or pass --allow-empty if a night may have none"
        return Shortfall(NO_NOTES, f"The source holds no notes: {advice}.")
    return None


def share_shortfall(share: float, max_share: float) -> Shortfall | None:
    if share <= max_share:
        return None
    limit = f"--max-reject-share {max_share:g}"
    return Shortfall(
        TOO_MANY_REJECTS, f"{share:.2%} of the notes were rejected, which is above {limit}."
    )
