"""python -m labels pack DRAFT LABELS, unpack LABELS DRAFT, or corpus FOLDER. Set TDG_CORPORA."""

import argparse
import json
import os
import sys
from pathlib import Path

from labels.corpus import write_corpus
from labels.sources import BadLabels, read_texts
from labels.standoff import pack, unpack


def main() -> None:
    parser = argparse.ArgumentParser("python -m labels", description=__doc__)
    parser.add_argument("action", choices=["pack", "unpack", "corpus"])
    parser.add_argument("source", type=Path, nargs="?")
    parser.add_argument("target", type=Path)
    flags = parser.parse_args()
    corpora = Path(os.environ.get("TDG_CORPORA", ""))
    if (flags.source is None) != (flags.action == "corpus"):
        parser.error("pack and unpack take two files, and corpus one folder")
    if not (texts := read_texts(corpora)):
        sys.exit("Set TDG_CORPORA to the folder of public corpora: see labels/README.md.")
    try:
        if flags.action == "corpus":
            print(f"Wrote {write_corpus(corpora, flags.target)} notes to {flags.target}")
            return
        content = flags.source.read_text(encoding="utf-8-sig")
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
