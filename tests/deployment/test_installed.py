"""spark-submit as the README and the nightly script have it."""

import pytest

pytestmark = pytest.mark.slow
PARSE = "spark-submit", "jobs/parse.py", "--notes", "examples/notes.csv", "--lake"


def test_spark_submit_as_typed(shell, tmp_path):
    done = shell(*PARSE, tmp_path)
    assert "read 5 = parsed 5 + unchanged 0 + rejected 0" in done.stdout
    assert "colectomy" not in done.stdout + done.stderr


def test_the_nightly_script_exits_as_the_job_does(shell, root, tmp_path):
    (tmp_path / "my notes.csv").write_text("note_id,text\n,She has a fever.\n")
    script = root / "examples/scheduling/nightly.sh"
    done = shell(script, "my notes.csv", "lake", cwd=tmp_path, check=False)
    assert done.returncode == 3
    assert "Every note is rejected" in done.stdout + done.stderr


def test_missing_jars_under_spark_submit(shell, tmp_path, bare_spark):
    done = shell(*PARSE, tmp_path / "lake", check=False, SPARK_HOME=bare_spark)
    assert done.returncode == 1
    assert "tdg: Delta's jars are missing: run `tdg setup` once" in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
