"""python -m labels.blend MODEL OTHER...: give a model the mean of its and the others' weights.

Runs from one start keep what they all learnt, and less of their noise (Wortsman et al. 2022).
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


def blend(*folders: Path) -> None:
    """Rewrite the weights in the first folder."""
    models = [load_file(folder / "weights.safetensors") for folder in folders]
    stacks = {name: torch.stack([it[name].float() for it in models]) for name in models[0]}
    mean = {name: stack.mean(dim=0).half() for name, stack in stacks.items()}
    save_file(mean, folders[0] / "weights.safetensors")


if __name__ == "__main__":
    blend(*map(Path, sys.argv[1:]))
