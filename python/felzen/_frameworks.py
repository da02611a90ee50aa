"""The little that differs between NumPy, PyTorch, CuPy and JAX."""

import sys
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from felzen import _core
from felzen._errors import InvalidInput
from felzen._image import Image

OutputType = Literal["int32", "uint8"]

_DLPACK_HOST = (1, 3)  # CPU, and pinned.
_DLPACK_CUDA = (2, 13)  # Device, and managed.


class Framework:
    """An array library on one device. This class is NumPy, and the others override it.

    felzen works on `stream`, in order with the library's own work, and waits before it returns.
    """

    def __init__(self, functions: Any = np, gpu: int | None = None) -> None:
        self.functions = functions
        self.gpu = gpu

    @property
    def stream(self) -> int:
        """The calling thread's current `cudaStream_t`."""
        return 0

    def lend(self, array: Any) -> object:
        """The same memory, as the binding takes it."""
        if type(array) is not np.ndarray and np.ma.is_masked(array):
            raise InvalidInput("pass a masked array's data, and its valid pixels as mask=")
        return array if array.flags.aligned else array.copy()

    def convert(self, array: Any, dtype: str) -> Any:
        """An array with that type, in C order."""
        return array.astype(dtype, order="C", copy=False)

    def empty(self, shape: Sequence[int], dtype: OutputType) -> tuple[Any, object]:
        """An output: what `finish` takes once it is filled, and what the binding takes."""
        array = np.empty(shape, dtype)
        return array, array

    def finish(self, output: Any) -> Any:
        """A filled output as an array of this library."""
        return output

    def to_host(self, array: Any) -> Any:
        """As a NumPy array."""
        return np.asarray(array)

    def permute(self, array: Any, order: Sequence[int]) -> Any:
        return array.transpose(order)


class _Torch(Framework):
    @property
    def stream(self) -> int:
        return 0 if self.gpu is None else self.functions.cuda.current_stream(self.gpu).cuda_stream

    def lend(self, array: Any) -> object:
        # Unlike `__dlpack__`, this does not need the tensor's GPU to be the current one.
        return self.functions.utils.dlpack.to_dlpack(array.detach().resolve_neg())

    def convert(self, array: Any, dtype: str) -> Any:
        return array.detach().to(getattr(self.functions, dtype)).contiguous()

    def empty(self, shape: Sequence[int], dtype: OutputType) -> tuple[Any, object]:
        torch = self.functions
        device = "cpu" if self.gpu is None else f"cuda:{self.gpu}"
        tensor = torch.empty(shape, dtype=getattr(torch, dtype), device=device)
        return tensor, torch.utils.dlpack.to_dlpack(tensor)

    def to_host(self, array: Any) -> Any:
        return array.detach().cpu().numpy()

    def permute(self, array: Any, order: Sequence[int]) -> Any:
        return array.permute(order)


class _CuPy(Framework):
    @property
    def stream(self) -> int:
        with self.functions.cuda.Device(self.gpu):
            return int(self.functions.cuda.get_current_stream().ptr)

    def lend(self, array: Any) -> object:
        return array.__dlpack__(stream=-1)  # No wait: felzen uses CuPy's stream.

    def convert(self, array: Any, dtype: str) -> Any:
        with array.device:
            return super().convert(array, dtype)

    def empty(self, shape: Sequence[int], dtype: OutputType) -> tuple[Any, object]:
        with self.functions.cuda.Device(self.gpu):
            array = self.functions.empty(shape, dtype)
            return array, self.lend(array)

    def to_host(self, array: Any) -> Any:
        return array.get()


class _ArrayApi(Framework):
    """JAX, and any library that follows the array API standard. Its arrays may be immutable."""

    def lend(self, array: Any) -> object:
        # In DLPack, 1 is the legacy default stream, which CUDA calls 0.
        return array.__dlpack__(stream=None if self.gpu is None else 1)

    def convert(self, array: Any, dtype: str) -> Any:
        return self.functions.astype(array, getattr(self.functions, dtype), copy=False)

    def empty(self, shape: Sequence[int], dtype: OutputType) -> tuple[Any, object]:
        if self.gpu is None:
            return super().empty(shape, dtype)
        output = _core.empty_on_gpu(shape, dtype == "int32", self.gpu)
        return output, output

    def finish(self, output: Any) -> Any:
        return self.functions.from_dlpack(output)


NUMPY = Framework()


def framework_of(array: Any) -> Framework:
    """Imports nothing: whoever holds a tensor has imported its library."""
    if isinstance(array, np.ndarray | Image):
        return NUMPY
    torch = sys.modules.get("torch")
    if torch and isinstance(array, torch.Tensor):
        if array.is_cuda:
            return _Torch(torch, array.get_device())
        if not array.is_cpu:
            raise InvalidInput(f"a tensor must be on the CPU or a CUDA GPU, not on {array.device}")
        return _Torch(torch)
    cupy = sys.modules.get("cupy")
    if cupy and isinstance(array, cupy.ndarray):
        return _CuPy(cupy, array.device.id)
    if not (hasattr(array, "__dlpack_device__") and hasattr(array, "__array_namespace__")):
        raise TypeError(
            f"expected a NumPy, PyTorch, CuPy or JAX array, not {type(array).__name__}: "
            "numpy.asarray or numpy.from_dlpack converts most others"
        )
    kind, index = array.__dlpack_device__()
    if kind not in _DLPACK_HOST + _DLPACK_CUDA:
        raise InvalidInput("an array must be in host or CUDA memory")
    return _ArrayApi(array.__array_namespace__(), index if kind in _DLPACK_CUDA else None)


def companion(framework: Framework, array: Any, what: str) -> Framework:
    """The framework of a further array in the same call. On a GPU, all must share one stream."""
    own = framework_of(array)
    if own.gpu != framework.gpu or (own.gpu is not None and type(own) is not type(framework)):
        raise InvalidInput(
            f"{what} must be on the same device as the first array and, on a GPU, "
            "from the same library"
        )
    return own
