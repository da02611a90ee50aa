"""Which device runs a job, and the workspaces that are kept for the next."""

import os
import sys
import threading

from felzen import _core
from felzen._errors import InvalidInput

#: The module's functions keep the CPU's workspace of a 4K frame, and none larger.
KEPT_PIXELS = 1 << 23

_IMPORTING_PROCESS = os.getpid()


def _in_worker_process() -> bool:
    """CUDA fails after a fork, and a context per data-loading worker would fill the GPU."""
    multiprocessing = sys.modules.get("multiprocessing")
    return os.getpid() != _IMPORTING_PROCESS or bool(
        multiprocessing and multiprocessing.parent_process()
    )


def choose_device(device: str, threads: int, gpu: int | None, pixels: float, method: str) -> str:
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
    return "cpu" if _in_worker_process() else _core.best_device(pixels, method, threads)


class Workspaces(threading.local):
    """Each thread's own workspaces, which go when the thread ends."""

    def __init__(self, kept_pixels: int = _core.max_pixels) -> None:
        self._kept_pixels = kept_pixels
        self._kept: dict[tuple[str, int], _core.Workspace] = {}

    def get(
        self, device: str, threads: int, gpu: int | None, pixels: int, method: str = ""
    ) -> _core.Workspace:
        """`method` is empty for a table or a picture."""
        key = (choose_device(device, threads, gpu, pixels, method), threads)
        # Allocating on a GPU takes longer than segmenting there.
        if key[0] == "cpu" and pixels > self._kept_pixels:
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
