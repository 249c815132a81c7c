"""What Spark needs beyond pip: a Java, and Delta's jars."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from tdg_spark.core.errors import TdgError

_OLDEST_JAVA = 17
_JAR_GROUPS = ("io.delta_", "io.unitycatalog_")
"""Delta's other dependencies are in Spark already, and second copies would clash."""


def delta_package() -> str:
    """The Maven coordinates that match the installed pyspark and delta-spark."""
    spark = ".".join(version("pyspark").split(".")[:2])
    return f"io.delta:delta-spark_{spark}_2.13:{version('delta-spark')}"


def check_java() -> None:
    """Check the Java that Spark will pick: JAVA_HOME's, or else the one on PATH."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    advice = f"install Java {_OLDEST_JAVA} or newer and point JAVA_HOME at it."
    if java is None:
        raise TdgError(
            f"There is no Java {f'in JAVA_HOME ({home})' if home else 'on PATH'}: {advice}"
        )
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False)
    found = re.search(r'version "(?:1\.)?(\d+)', banner.stderr + banner.stdout)
    if found is None:
        raise TdgError(f"{java} does not run: {advice}")
    if int(found[1]) < _OLDEST_JAVA:
        raise TdgError(f"Java {found[1]} is too old for Spark: {advice}")


def spark_jars() -> Path:
    """The folder whose jars every Spark started from this environment loads."""
    return Path(_find_spark_home(), "jars")


def has_delta_jars(folder: Path) -> bool:
    _, artifact, release = delta_package().split(":")
    return any(folder.glob(f"*{artifact}-{release}.jar"))


def fetch_delta_jars(folder: Path, repository: str | None = None) -> None:
    """Resolve Delta with Spark's own resolver, and put its jars in a folder."""
    check_java()
    print(f"Fetching {delta_package()} into {folder}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "nothing.py")
        script.touch()
        command = [str(spark_jars().parent / "bin" / "spark-submit"), "--master", "local"]
        command += ["--packages", delta_package(), "--conf", f"spark.jars.ivy={scratch}"]
        environment = os.environ | {"PYSPARK_PYTHON": sys.executable}
        if repository:
            environment["DEFAULT_ARTIFACT_REPOSITORY"] = repository
        subprocess.run([*command, str(script)], env=environment, capture_output=True, check=False)
        resolved = Path(scratch, "jars")
        if not has_delta_jars(resolved):
            raise TdgError(
                "Delta's jars could not be fetched: run `tdg setup --repository URL` with a Maven "
                f"mirror, or run `tdg setup --jars DIR` elsewhere and copy the jars to {folder}."
            )
        _install([jar for jar in resolved.iterdir() if jar.name.startswith(_JAR_GROUPS)], folder)


def _install(jars: list[Path], folder: Path) -> None:
    """Replace any other release. The main jar goes last, so that it vouches for the rest."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in [jar for jar in folder.iterdir() if jar.name.startswith(_JAR_GROUPS)]:
            old.unlink()
        for jar in sorted(jars, key=lambda jar: "delta-spark" in jar.name):
            partial = shutil.copyfile(jar, folder / f"{jar.name}.part")
            partial.replace(folder / jar.name)
    except PermissionError:
        raise TdgError(
            f"{folder} is not writable: have its owner run `tdg setup`, or use spark-submit "
            f"with `--packages {delta_package()}`."
        ) from None
