"""A program written against a release keeps working."""

import runpy
from pathlib import Path

import pytest

SURFACE = runpy.run_path(str(Path(__file__).with_name("surface.py")))
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def flag_faults(old, new):
    """Flags and choices may be added, and a flag may stop being required."""
    for flag, was in old.items():
        if (now := new.get(flag)) is None:
            yield f"{flag} is gone"
        elif (
            now["takes_value"] != was["takes_value"]
            or (was["repeatable"] and not now["repeatable"])
            or (not was["required"] and now["default"] != was["default"])
            or (now["choices"] and not set() < set(was["choices"]) <= set(now["choices"]))
        ):
            yield f"{flag} has changed"
    needed = {flag for flag, it in new.items() if it["required"]}
    yield from (f"{it} is needed" for it in needed if not old.get(it, {}).get("required"))


def argument_faults(old, new):
    """An argument may be added if it has a default, and moves none that go by position."""
    was, now = ([it[0] for it in each if it[1] in BY_POSITION] for each in (old, new))
    if now[: len(was)] != was:
        yield "the order has changed"
    by_name = {name: (kind, default) for name, kind, default in new}
    for name, kind, default in old:
        now_kind, now_default = by_name.pop(name, (None, None))
        if now_kind != kind or default not in (None, now_default):
            yield f"{name} is gone or has changed"
    for name, (kind, default) in by_name.items():
        if default is None and not kind.startswith("VAR_"):
            yield f"{name} is needed"


def test_every_command_and_flag_is_still_there(release, root):
    old, new = release.read("surface"), SURFACE["commands"]()
    assert len(old["commands"]) >= 16
    faults = {name: list(flag_faults(it, new[name])) for name, it in old["commands"].items()}
    assert {name: found for name, found in faults.items() if found} == {}
    assert set(old["jobs"]) <= {path.name for path in root.glob("jobs/*.py")}


def test_every_public_name_is_still_there_with_its_arguments_in_order(release):
    old, new = release.read("surface")["names"], SURFACE["names"]()
    assert {"load", "Parser.parse", "TimelineEvent.phrase"} <= old.keys() <= new.keys()
    faults = {name: list(argument_faults(it or [], new[name] or [])) for name, it in old.items()}
    assert {name: found for name, found in faults.items() if found} == {}


def flag(**changes):
    plain = {"takes_value": True, "repeatable": True, "required": False, "default": "a"}
    return plain | {"choices": ["a", "b"]} | changes


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        ({"--x": flag(choices=["a", "b", "c"]), "--y": flag()}, False),
        ({"--y": flag()}, True),
        ({"--x": flag(choices=["a"])}, True),
        ({"--x": flag(default="b")}, True),
        ({"--x": flag(repeatable=False)}, True),
        ({"--x": flag(), "--y": flag(required=True)}, True),
    ],
)
def test_a_broken_flag_would_be_found(new, breaks):
    assert any(flag_faults({"--x": flag()}, new)) == breaks


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        (lambda a, b=1, new=0, *, newer=0, c=2: 0, False),
        (lambda a, new=0, b=1, *, c=2: 0, True),
        (lambda a, *, b=1, c=2: 0, True),
        (lambda a, b=5, *, c=2: 0, True),
        (lambda a, b=1, *, renamed=2: 0, True),
        (lambda a, b=1, *, c=2, needed: 0, True),
    ],
)
def test_a_broken_argument_would_be_found(new, breaks):
    old = SURFACE["arguments"](lambda a, b=1, *, c=2: 0)
    assert any(argument_faults(old, SURFACE["arguments"](new))) == breaks
