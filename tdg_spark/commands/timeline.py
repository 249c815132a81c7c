"""`tdg timeline`."""

from typing import Annotated

import typer

from tdg_spark.commands.flags import AllFlag, LakeFlag, OtherFlag
from tdg_spark.commands.output.terminal import print_timeline
from tdg_spark.core.errors import TdgError

PatientFlag = Annotated[str, typer.Option("--patient", help="The patient's id.")]


def timeline(
    lake: LakeFlag, patient: PatientFlag, everything: AllFlag = False, other: OtherFlag = None
) -> None:
    """Print a patient's events from a lake, by date."""
    from tdg_spark.lake.store.patient_lookup import lookup_patient

    if not (rows := lookup_patient(lake, "timeline", patient)):
        raise TdgError(f"{lake} holds no events for that patient.")
    print_timeline(rows, everything, other)
