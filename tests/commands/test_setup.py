import pytest


def one_sentence(done):
    assert done.returncode == 1
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("Fetching")]
    return line


def test_missing_java(shell, tmp_path):
    flags = ("--notes", "examples/notes.csv", "--lake", tmp_path)
    done = shell("tdg", "parse", *flags, check=False, JAVA_HOME=tmp_path)
    assert one_sentence(done).endswith("install Java 17 or newer and point JAVA_HOME at it.")


@pytest.mark.parametrize(("version", "named"), [("1.8.0_392", "Java 8"), ("11.0.2", "Java 11")])
def test_old_java(shell, tmp_path, version, named):
    java = tmp_path / "bin/java"
    java.parent.mkdir()
    java.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    java.chmod(0o755)
    assert f"{named} is too old" in one_sentence(
        shell("tdg", "setup", check=False, JAVA_HOME=tmp_path)
    )
