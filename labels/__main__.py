"""python -m labels pack DRAFT LABELS, or unpack LABELS DRAFT. TDG_CORPORA names the notes."""

import argparse
import json
import os
import sys
from pathlib import Path

from labels.sources import BadLabels, read_texts
from labels.standoff import pack, unpack


def main() -> None:
    parser = argparse.ArgumentParser("python -m labels", description=__doc__)
    parser.add_argument("action", choices=["pack", "unpack"])
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    flags = parser.parse_args()
    if not (texts := read_texts(Path(os.environ.get("TDG_CORPORA", "")))):
        sys.exit("Set TDG_CORPORA to the folder of public corpora: see labels/README.md.")
    content = flags.source.read_text(encoding="utf-8-sig")
    try:
        if flags.action == "pack":
            notes = [json.dumps(record, separators=(",", ":")) for record in pack(content, texts)]
        else:
            notes = [unpack(json.loads(line), texts) for line in content.splitlines()]
    except BadLabels as error:
        sys.exit(str(error))
    if not notes:
        sys.exit(f"{flags.source} holds no notes.")
    flags.target.write_text("\n".join(notes) + "\n", encoding="utf-8")
    print(f"Wrote {len(notes)} notes to {flags.target}")


main()
