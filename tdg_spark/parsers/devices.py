"""The torch device that a model runs on, and the size of its batches there.

NVIDIA's driver is asked before torch, so a machine with no GPU never imports torch for this.
"""

import ctypes
import logging
import os
import re
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tdg_spark.core.errors import TdgError

_DRIVER_LIBRARY = "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
_AMD_DRIVER = Path("/dev/kfd")
"""Torch's ROCm builds call AMD's cards `cuda` too."""
_STUB_LIBRARY, _NO_CARD = 34, 100
_SEE = "See docs/gpus.md."


class _Driver(NamedTuple):
    """The newest CUDA that the driver runs, and the error code with which it started, or 0."""

    cuda: tuple[int, int]
    error: int


def token_budget_for(device_type: str) -> int:
    """A GPU's is small enough for 16 processes to share one: docs/gpus.md has the sums."""
    return 8192 if device_type == "cuda" else 2048


def is_device(name: str) -> bool:
    """Whether a user may name it. Torch's numbers have no leading zero, and wrap past 127."""
    return bool(re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", name))


def choose_device(device: str | None) -> str:
    """The device that is named; with None, the GPU if there is one.

    A GPU that torch cannot use is an error if it was named, and otherwise a warning.
    """
    if not device:
        if not _has_gpu():
            return "cpu"
        if obstacle := _obstacle(0):
            _warn(f"{obstacle} Running on the CPU.")
        return "cpu" if obstacle else "cuda"
    kind, _, number = str(device).partition(":")
    if kind == "cuda":
        obstacle = _obstacle(int(number or 0)) if _has_gpu() else "No driver offers one."
        if obstacle:
            raise TdgError(f"Torch sees no GPU for the device {device}. {obstacle}")
    return device


def avoid_cudnn_attention() -> AbstractContextManager[object]:
    """Torch prefers it on newer cards, but it plans anew for each shape, and batches vary."""
    from torch.nn.attention import SDPBackend, sdpa_kernel

    others = SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH
    return sdpa_kernel(list(others))


@cache
def _warn(message: str) -> None:
    logging.getLogger("tdg_spark").warning("Warning: %s", message)


def _has_gpu() -> bool:
    if _driver():
        return True
    if not _AMD_DRIVER.exists():
        return False
    import torch

    return torch.cuda.is_available()


def _driver() -> _Driver | None:
    """NVIDIA's driver, if there is one and CUDA_VISIBLE_DEVICES leaves it a card."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return None
    try:
        library = ctypes.CDLL(_DRIVER_LIBRARY)
    except OSError:
        return None
    if (error := library.cuInit(0)) in (_STUB_LIBRARY, _NO_CARD):
        return None
    version = ctypes.c_int()
    library.cuDriverGetVersion(ctypes.byref(version))
    return _Driver((version.value // 1000, version.value % 1000 // 10), error)


def _obstacle(number: int) -> str | None:
    """Why torch cannot use a GPU, and the cure."""
    import torch

    name, driver = f"torch {torch.__version__}", None if torch.version.hip else _driver()
    if driver and not torch.version.cuda:
        return f"There is a GPU, but {name} was built without CUDA: install one with it. {_SEE}"
    if driver and driver.error:
        return (
            f"The NVIDIA driver does not start (CUDA error {driver.error}): "
            "check it with nvidia-smi, and reboot if it was just upgraded."
        )
    # A driver runs every minor release of its own major one.
    if driver and driver.cuda[0] < int(str(torch.version.cuda).partition(".")[0]):
        major, minor = driver.cuda
        return (
            f"The NVIDIA driver runs CUDA {major}.{minor}, and {name} needs {torch.version.cuda}: "
            f"upgrade the driver, or install a torch built for CUDA {major}. {_SEE}"
        )
    if not torch.cuda.is_available():
        return f"There is a GPU, but {name} cannot start it: check it with nvidia-smi. {_SEE}"
    if number >= (count := torch.cuda.device_count()):
        return f"It sees {count}, numbered from 0."
    if not driver:
        return None
    built, (major, minor) = torch.cuda.get_arch_list(), torch.cuda.get_device_capability(number)
    if built and not any(_runs(target, major, minor) for target in built):
        return (
            f"The {torch.cuda.get_device_name(number)} has compute capability {major}.{minor}, and "
            f"{name} has kernels for {', '.join(built)}: install a torch built for it. {_SEE}"
        )
    return None


def _runs(target: str, major: int, minor: int) -> bool:
    """Machine code (sm_86) runs on later cards of its generation, PTX (compute_86) on all later."""
    built = divmod(int(re.sub(r"\D", "", target)), 10)
    return built <= (major, minor) and (built[0] == major or target.startswith("compute"))
