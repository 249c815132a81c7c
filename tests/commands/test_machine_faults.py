"""A fault of the machine ends a command with its cause, and not with the advice to retry."""

import os
import sys
from pathlib import Path

import pytest

from tdg_spark.commands.output.failures import fail
from tdg_spark.core.machine_faults import machine_fault
from tdg_spark.core.redaction import redacted_errors

FULL = "tdg: A disk is full: free some space"


def exit_of(action):
    with pytest.raises(Exception) as caught:
        action()
    with pytest.raises(SystemExit) as stop:
        fail(caught.value)
    return stop.value.code


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("org.apache.hadoop.fs.FSError: java.io.IOException: No space left on device", "full"),
        ("org.apache.hadoop.hdfs.protocol.DSQuotaExceededException: The quota of /", "full"),
        ("java.io.FileNotFoundException: /lake/a.parquet (Permission denied)", "read-only"),
        ("java.nio.file.FileSystemException: /lake/a: Read-only file system", "read-only"),
        ("java.nio.file.AccessDeniedException: s3a://lake/a: 403", "read-only"),
        ("java.lang.OutOfMemoryError: Java heap space", "machine is out of memory"),
        ("OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB", "GPU is out of memory"),
        ("RuntimeError: The GPU is out of memory", "GPU is out of memory"),
        ("AcceleratorError: CUDA error: an illegal memory access", "driver"),
        ("org.apache.spark.SparkNumberFormatException: 'Permission denied by family'", "None"),
        ("KeyError: 'No space left on device'", "None"),
    ],
)
def test_a_fault_is_told_by_its_type_and_message(heading, cause):
    assert cause in str(machine_fault(heading))


def test_a_full_disk_in_python_java_and_a_task(spark):
    def write(*_):
        with redacted_errors():
            Path("/dev/full").write_text("A cough.")

    assert exit_of(write).startswith(FULL)
    assert exit_of(lambda: spark._jvm.java.io.FileOutputStream("/dev/full").write(1)).startswith(
        FULL
    )
    assert exit_of(lambda: spark.sparkContext.parallelize([1], 1).foreach(write)).startswith(FULL)
    assert exit_of(spark.sql("SELECT CAST('No space left on device' AS INT)").collect) == 5


def test_a_read_only_table_is_named_before_any_work(shell, tmp_path):
    (log := tmp_path / "parsed/spans/_delta_log").mkdir(parents=True)
    log.chmod(0o555)
    script = (
        "import sys; from tdg_spark.lake.store import locks, tables\n"
        "with locks.locked(tables.Lake(None, sys.argv[1]), 'parsed', 0): pass"
    )
    as_a_user = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    done = shell(*as_a_user, sys.executable, "-c", script, tmp_path, check=False)
    assert f"TdgError: {log} is read-only" in done.stderr
