"""The product as users start it: each test has its own JVM."""

import shutil
import sys
import sysconfig

import pytest

pytestmark = pytest.mark.slow
SUMMARY = "read 5 = parsed 5 + unchanged 0 + rejected 0"


@pytest.fixture
def checkout(shell, root, tmp_path):
    """A repository with the files that git tracks or would track here."""
    copy = tmp_path / "checkout"
    names = shell("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    for name in filter(lambda name: name and (root / name).exists(), names.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, copy / name, follow_symlinks=False)
    shell("git", "init", "-q", cwd=copy)
    shell("git", "add", "-A", cwd=copy)
    shell(
        "git", "-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-qm", "t", cwd=copy
    )
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(shell, checkout, tmp_path, rows, source):
    package = f"git+{checkout.as_uri()}"
    if source == "wheel":
        shell(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", checkout)
        (package,) = (tmp_path / "dist").glob("*.whl")
    shell(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env/bin"
    shell(scripts / "pip", "install", "--no-deps", package)
    # Borrow this environment's dependencies, which are gigabytes, but not its editable install.
    (site,) = (tmp_path / "env/lib").glob("python*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copy(checkout / "examples/notes.csv", tmp_path)
    shutil.rmtree(checkout)

    where = shell(
        scripts / "python", "-c", "import tdg_spark as t; print(t.__file__)", cwd=tmp_path
    )
    assert where.stdout.startswith(str(site))
    done = shell(scripts / "tdg", "parse", "--notes", "notes.csv", "--lake", "lake", cwd=tmp_path)
    assert SUMMARY in done.stdout
    assert "Parsing: 5/5 notes" in done.stderr
    assert {row["patient_id"] for row in rows(tmp_path / "lake", "parsed/timeline")} == {
        "p1",
        "p2",
        "p3",
    }


def test_executors_need_neither_the_hub_nor_its_cache(shell, tmp_path):
    settings = {
        "spark.executorEnv.HF_HUB_OFFLINE": 1,
        "spark.executorEnv.HF_HOME": tmp_path / "empty",
        "spark.pyspark.python": sys.executable,
        "spark.sql.shuffle.partitions": 2,
        "spark.databricks.delta.snapshotPartitions": 1,
        "spark.ui.enabled": "false",
    }
    launch = [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]
    launch += ["--master", "local-cluster[1,1,1024]"]
    flags = ("--notes", "examples/notes.csv", "--lake", tmp_path / "lake")
    done = shell("spark-submit", *launch, "jobs/parse.py", *flags, SPARK_LOCAL_IP="127.0.0.1")
    assert SUMMARY in done.stdout


def test_convert_under_spark_submit(shell, tmp_path):
    flags = ("--corpus", "examples/thyme", "--format", "thyme", "--lake", tmp_path)
    assert "Corpus thyme: 3 documents" in shell("spark-submit", "jobs/convert.py", *flags).stdout


def test_spark_submit_as_typed(shell, tmp_path):
    done = shell(
        "spark-submit", "jobs/parse.py", "--notes", "examples/notes.csv", "--lake", tmp_path
    )
    assert SUMMARY in done.stdout
    assert "colectomy" not in done.stdout + done.stderr
