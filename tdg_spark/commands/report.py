"""`tdg report`."""

from pathlib import Path
from typing import Annotated

import typer

from tdg_spark.commands.flags import LakeFlag, OverwriteFlag
from tdg_spark.commands.timeline import PatientFlag
from tdg_spark.core.errors import TdgError


def report(
    lake: LakeFlag,
    patient: PatientFlag,
    output: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("report.html"),
    overwrite: OverwriteFlag = False,
) -> None:
    """Write a patient's timeline, with its evidence, as one HTML file."""
    from tdg_spark.lake.store.patient_lookup import lookup_patient
    from tdg_spark.report.content import patient_content
    from tdg_spark.report.page import check_destination, write_page

    check_destination(output, overwrite)
    if not (notes := lookup_patient(lake, "notes", patient)):
        raise TdgError(f"{lake} holds no notes for that patient: check --patient.")
    events = lookup_patient(lake, "patient_timeline", patient)
    print(write_page(patient_content(patient, notes, events), output))
