"""`tdg compact`."""

from typing import Annotated

import typer

from tdg_spark.commands.flags import WAIT_MINUTES, LakeFlag, WaitFlag


def compact(
    lake: LakeFlag,
    keep_days: Annotated[
        int, typer.Option(min=0, max=36_500, help="Delete the files of versions older than this.")
    ] = 7,
    by_patient: Annotated[
        bool,
        typer.Option("--by-patient", help="Rewrite every file, to gather each patient's rows."),
    ] = False,
    wait_minutes: WaitFlag = WAIT_MINUTES,
) -> None:
    """Merge a lake's small files, and delete those of old versions and killed runs."""
    from tdg_spark.lake.maintenance.compact import compact_tables
    from tdg_spark.lake.spark.session import start_spark
    from tdg_spark.lake.store.locks import locked_for_all_tables
    from tdg_spark.lake.store.tables import Lake

    target = Lake(start_spark(), lake)
    tables = target.existing_tables()
    with locked_for_all_tables(target, wait_minutes) as lock:
        for name, before, after in compact_tables(target, lock, tables, keep_days, by_patient):
            print(f"{name}: {before} files, now {after}", flush=True)
    print(f"Deleted the files that no version of the last {keep_days} days needs")
