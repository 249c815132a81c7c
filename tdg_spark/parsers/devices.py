"""The torch device that a model runs on, and the size of its batches there."""

from tdg_spark.core.errors import TdgError


def token_budget_for(device_type: str) -> int:
    return 32768 if device_type == "cuda" else 2048


def choose_device(device: str | None) -> str:
    """The device that is named; with None, the GPU if there is one."""
    import torch

    if str(device).startswith("cuda") and not torch.cuda.is_available():
        raise TdgError(f"Torch sees no GPU for the device {device}.")
    return device or ("cuda" if torch.cuda.is_available() else "cpu")
