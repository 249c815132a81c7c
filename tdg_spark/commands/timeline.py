"""`tdg timeline`."""

import datetime
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from tdg_spark.commands.flags import AllFlag, LakeFlag
from tdg_spark.commands.output.terminal import print_timeline
from tdg_spark.core.errors import TdgError

PatientFlag = Annotated[str, typer.Option("--patient", help="The patient's id.")]


def timeline(lake: LakeFlag, patient: PatientFlag, everything: AllFlag = False) -> None:
    """Print a patient's events from a lake, by date."""
    from tdg_spark.lake.store.patient_lookup import lookup_patient

    if not (rows := lookup_patient(lake, "timeline", patient)):
        raise TdgError(f"{lake} holds no events for that patient.")
    print_timeline(sorted(rows, key=_as_written), everything)


def _as_written(row: Mapping[str, Any]) -> tuple[datetime.date, str, int]:
    return row["note_date"] or datetime.date.min, row["note_id"], row["start_char"]
