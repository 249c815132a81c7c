"""python -m labels.blend FIRST TUNED: move a tuned model a tenth of the way back to its start.

The blend keeps most of what tuning taught, and less of its noise (Wortsman et al. 2022).
"""

import sys
from pathlib import Path

from safetensors.torch import load_file, save_file

_TUNED_SHARE = 0.9


def blend(first: Path, tuned: Path) -> None:
    """Rewrite the weights in the folder `tuned`."""
    old, new = (load_file(folder / "weights.safetensors") for folder in (first, tuned))
    blended = {
        name: ((1 - _TUNED_SHARE) * old[name].float() + _TUNED_SHARE * value.float()).half()
        for name, value in new.items()
    }
    save_file(blended, tuned / "weights.safetensors")


if __name__ == "__main__":
    blend(*map(Path, sys.argv[1:]))
