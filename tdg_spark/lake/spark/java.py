"""What Spark needs beyond pip: a Java, Delta's jars, and for S3 Hadoop's connector."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from tdg_spark.core.errors import TdgError

_OLDEST_JAVA = 17
_HADOOP, _AWS_SDK = "3.5.0", "2.35.4"
"""The Hadoop in the pinned pyspark, and the SDK that its connector is built with."""
_SDK_PARTS = ("s3", "s3-transfer-manager", "sts", "apache-client", "netty-nio-client")
"""What the connector uses of the SDK's bundle, which is so large that it slows every JVM."""


@dataclass(frozen=True)
class Jars:
    """Maven packages, the main one first, and the groups to keep of all that they depend on.

    The other groups are in Spark already, and second copies would clash.
    """

    name: str
    packages: tuple[str, ...]
    groups: tuple[str, ...]

    def are_in(self, folder: Path) -> bool:
        return any(folder.glob(f"*{self._main}"))

    def files(self, folder: Path) -> list[Path]:
        """Those that were put in a folder by `fetch` or `copy`, the main one last."""
        found = (jar for jar in sorted(folder.glob("*.jar")) if jar.name.startswith(self.groups))
        return sorted(found, key=lambda jar: jar.name.endswith(self._main))

    def fetch(self, folder: Path, repository: str | None = None) -> None:
        """Resolve them with Spark's own resolver, and put them in a folder."""
        check_java()
        print(f"Fetching {self.packages[0]} into {folder}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            _resolve(self.packages, Path(scratch), repository)
            if not self.are_in(resolved := Path(scratch, "jars")):
                raise TdgError(
                    f"{self.name}'s jars could not be fetched: run `tdg setup --repository URL` "
                    "with a Maven mirror, or bring them with `tdg bundle`."
                )
            self.copy(resolved, folder)

    def copy(self, source: Path, folder: Path) -> None:
        """Replace any other release. The main jar goes last, so that it vouches for the rest."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for old in reversed(self.files(folder)):
                old.unlink()
            for jar in self.files(source):
                shutil.copyfile(jar, folder / f"{jar.name}.part").replace(folder / jar.name)
        except PermissionError:
            raise TdgError(
                f"{folder} is not writable: have its owner run `tdg setup`, or use spark-submit "
                f"with `--packages {self.packages[0]}`."
            ) from None

    @property
    def _main(self) -> str:
        _, artifact, release = self.packages[0].split(":")
        return f"{artifact}-{release}.jar"


def delta_package() -> str:
    """The Maven coordinates that match the installed pyspark and delta-spark."""
    spark = ".".join(version("pyspark").split(".")[:2])
    return f"io.delta:delta-spark_{spark}_2.13:{version('delta-spark')}"


def delta_jars() -> Jars:
    return Jars("Delta", (delta_package(),), ("io.delta_", "io.unitycatalog_"))


def s3_jars() -> Jars:
    if not (spark_jars() / f"hadoop-client-api-{_HADOOP}.jar").exists():
        raise TdgError(
            f"The Spark in {spark_jars().parent} is not built on Hadoop {_HADOOP}: "
            "leave out --s3, and use the hadoop-aws of its own Hadoop."
        )
    packages = (
        f"org.apache.hadoop:hadoop-aws:{_HADOOP}",
        *(f"software.amazon.awssdk:{part}:{_AWS_SDK}" for part in _SDK_PARTS),
    )
    groups = "org.apache.hadoop_hadoop-aws", "software.amazon.", "org.reactivestreams_"
    return Jars("S3", packages, (*groups, "org.wildfly.openssl_"))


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


def _resolve(packages: tuple[str, ...], scratch: Path, repository: str | None) -> None:
    """Leave the packages' jars in `jars` under `scratch`, if all can be had."""
    (script := scratch / "nothing.py").touch()
    command = [str(spark_jars().parent / "bin" / "spark-submit"), "--master", "local"]
    command += ["--packages", ",".join(packages), "--conf", f"spark.jars.ivy={scratch}"]
    command += ["--exclude-packages", "software.amazon.awssdk:bundle"]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable}
    if repository:
        environment["DEFAULT_ARTIFACT_REPOSITORY"] = repository
    subprocess.run([*command, str(script)], env=environment, capture_output=True, check=False)
