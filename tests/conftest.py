import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import settings

import tdg_spark

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("TDG_CORPORA"):
        pytest.skip("TDG_CORPORA does not name the folder of public corpora")
    return Path(os.environ["TDG_CORPORA"])


@pytest.fixture(scope="session")
def starter():
    return tdg_spark.load(device="cpu")


@pytest.fixture(scope="session")
def spark():
    from tdg_spark.lake.session import start_spark

    session = start_spark()
    yield session
    session.stop()


@pytest.fixture
def tdg(monkeypatch, capsys):
    """Run `tdg` in this process. Returns its output, or with `fails` its message."""
    from tdg_spark.commands.app import main

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["tdg", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        output = capsys.readouterr()
        assert bool(stop.value.code) == fails, (stop.value.code, output)
        return f"{stop.value.code}{output.err}" if fails else output.out

    return run


@pytest.fixture(scope="session")
def shell(root):
    """Run a program of this environment, as if the environment were activated."""

    def run(*command, cwd=root, check=True, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        inherited = {key: value for key, value in os.environ.items() if "PYSPARK" not in key}
        environment = inherited | {"PATH": path} | {k: str(v) for k, v in variables.items()}
        done = subprocess.run(
            list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    return run


@pytest.fixture(scope="session")
def rows():
    """A table's rows as delta-rs reads them."""
    from deltalake import DeltaTable

    return lambda lake, name: pa.table(DeltaTable(str(lake / name)).scan()).to_pylist()


@pytest.fixture(scope="session")
def read_corpus():
    """A corpus's readings and rejects, with no Spark."""
    from tdg_spark.formats.corpora import CorpusOptions, find_units, read_unit

    def read(folder, corpus_format, **options):
        names = sorted(
            str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()
        )
        return [
            result
            for unit in find_units(names, corpus_format)
            for result in read_unit(
                unit,
                lambda name: (folder / name).read_bytes(),
                CorpusOptions(corpus_format, **options),
            )
        ]

    return read
