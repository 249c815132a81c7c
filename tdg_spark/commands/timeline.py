"""`tdg timeline`."""

from typing import Annotated

import typer

from tdg_spark.commands.flags import AllFlag, LakeFlag
from tdg_spark.commands.terminal import print_timeline


def timeline(
    lake: LakeFlag,
    patient: Annotated[str, typer.Option(help="The patient's id.")],
    everything: AllFlag = False,
) -> None:
    """Print a patient's events from a lake, by date."""
    from tdg_spark.lake.queries import patient_events
    from tdg_spark.lake.session import start_spark
    from tdg_spark.lake.tables import Lake

    rows = patient_events(Lake(start_spark(), lake), patient)
    print_timeline((row.asDict() for row in rows), everything)
