"""The starter's pass rates on short notes with expectations."""

import runpy

import pytest


@pytest.fixture(scope="module")
def rates(root, starter):
    runner = runpy.run_path(str(root / "benchmarks/real_text/cases.py"))

    def measure(path):
        counts = runner["tally"](runner["run"](starter, path))
        assert len(counts) >= 7
        return {name: good / total for name, (good, total) in counts.items()}

    return measure


@pytest.mark.parametrize(("name", "floor"), [("development", 0.94), ("held_out", 0.85)])
def test_our_cases(rates, root, name, floor):
    found = rates(root / f"tests/cases/{name}.jsonl")
    assert found["all"] >= floor
    assert min(found.values()) >= 0.7, found


@pytest.mark.parametrize("name", ["timeline", "field"])
def test_the_cases_beside_the_corpora(corpora, rates, name):
    path = corpora.parent / f"cases/{name}.jsonl"
    if not path.exists():
        pytest.skip("there is no cases folder beside TDG_CORPORA")
    assert rates(path)["all"] >= 0.94


@pytest.mark.parametrize(
    ("text", "passed"),
    [
        ("She has had gout since 2019.", {"ongoing"}),
        ("She had a biopsy for gout in 2019.", {"end", "not-ongoing"}),
    ],
)
def test_the_checks_of_an_events_end(root, starter, text, passed):
    passes = runpy.run_path(str(root / "benchmarks/real_text/cases.py"))["passes"]
    case = {
        "text": text,
        "target": "biopsy" if "biopsy" in text else "gout",
        "date": "2024-01-01",
        "day": "2019-06-01",
        "days": 365,
    }
    parse, checks = starter.parse(text, case["date"]), ("end", "ongoing", "not-ongoing")
    assert {check for check in checks if passes(case | {"check": check}, parse)} == passed
