import json

import pytest


@pytest.fixture(scope="module")
def first_lake(tmp_path_factory):
    """Where a file builds a lake once, for each of its tests to copy."""
    return tmp_path_factory.mktemp("first") / "lake"


@pytest.fixture(scope="session")
def source():
    """Write notes, given as id: (patient, text), and give the flag that reads them."""

    def write(path, notes):
        records = (
            {"note_id": name, "patient_id": patient, "note_date": "2024-05-02", "text": text}
            for name, (patient, text) in notes.items()
        )
        path.write_text("\n".join(map(json.dumps, records)))
        return "--notes", path

    return write
