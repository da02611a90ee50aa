"""Which device runs a job, and the workspaces that are kept for the next."""

import functools
import os
import sys
import threading

from felzen import _core
from felzen._errors import InvalidInput

#: Below this, a job on the host is done sooner than CUDA starts.
_WORTH_A_GPU = 1 << 20
#: The module's functions keep the workspace of a 4K frame, and none larger.
KEPT_PIXELS = 1 << 23

_IMPORTING_PROCESS = os.getpid()


def _in_worker_process() -> bool:
    """CUDA fails after a fork, and a context per data-loading worker would fill the GPU."""
    multiprocessing = sys.modules.get("multiprocessing")
    return os.getpid() != _IMPORTING_PROCESS or bool(
        multiprocessing and multiprocessing.parent_process()
    )


@functools.cache
def _best_device() -> str:
    found = _core.list_gpus()
    return f"cuda:{found[0][0]}" if found else "cpu"


def choose_device(device: str, gpu: int | None, pixels: int) -> str:
    """`gpu` is the one that holds the input. `device` may also be a `torch.device`."""
    device = str(device)
    if gpu is not None:
        holder = f"cuda:{gpu}"
        if device not in ("auto", "cuda", holder):
            raise InvalidInput(
                f"the array is on {holder}, but device is {_core.device_name(device)}: "
                "move the array, or leave device out"
            )
        return holder
    if device != "auto":
        return device
    return "cpu" if pixels < _WORTH_A_GPU or _in_worker_process() else _best_device()


class Workspaces(threading.local):
    """Each thread's own workspaces, which go when the thread ends."""

    def __init__(self, kept_pixels: int = _core.max_pixels) -> None:
        self._kept_pixels = kept_pixels
        self._kept: dict[tuple[str, int], _core.Workspace] = {}

    def get(self, device: str, threads: int, gpu: int | None, pixels: int) -> _core.Workspace:
        key = (choose_device(device, gpu, pixels), threads)
        if pixels > self._kept_pixels:
            return _core.Workspace(*key)
        workspace = self._kept.get(key)
        if workspace is None:
            workspace = self._kept[key] = _core.Workspace(*key)
        return workspace

    def clear(self) -> None:
        self._kept.clear()


SHARED = Workspaces(KEPT_PIXELS)


def release_memory() -> None:
    """Frees the workspaces that felzen's functions keep for the calling thread."""
    SHARED.clear()
