"""A nightly parse for Airflow 3. Set the three places, and put this file in the `dags` folder."""

import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow.sdk import dag, task
from airflow.sdk.exceptions import AirflowFailException

CLONE = Path(os.environ.get("TDG_CLONE", "/opt/tdg_spark"))
NOTES = os.environ.get("TDG_NOTES", "/data/notes")
LAKE = os.environ.get("TDG_LAKE", "/data/lake")
NEEDS_A_PERSON = {
    2: "A flag is wrong.",
    3: "A file or too many notes were rejected, or the source was empty: see the log.",
}


@dag(schedule="0 2 * * *", start_date=datetime(2026, 1, 1, tzinfo=UTC), max_active_runs=1)
def tdg_nightly() -> None:
    @task(retries=3, retry_delay=timedelta(minutes=15))
    def parse() -> None:
        """A retry takes up where the last try stopped."""
        path = f"{CLONE}/.venv/bin{os.pathsep}{os.environ['PATH']}"
        script = CLONE / "examples/scheduling/nightly.sh"
        done = subprocess.run([script, NOTES, LAKE], env=os.environ | {"PATH": path})
        if done.returncode in NEEDS_A_PERSON:
            raise AirflowFailException(NEEDS_A_PERSON[done.returncode])
        done.check_returncode()

    parse()


tdg_nightly()
