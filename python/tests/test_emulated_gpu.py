"""GPU arrays on the emulated CUDA runtime, with stand-ins for CuPy and JAX.

The emulator faults when the host touches GPU memory, and runs a stream's work only when something
waits for that stream. The stand-ins upload on a stream of their own, so work on any other stream
reads rubbish.
"""

import contextlib
import ctypes
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen
from felzen import _core

if "FELZEN_EMULATED_CORE" not in os.environ:
    pytest.skip("python/test runs these on the emulated GPU", allow_module_level=True)

runtime = ctypes.CDLL(os.environ["FELZEN_EMULATED_CORE"])
runtime.emulated_stream.restype = ctypes.c_void_p
runtime.emulated_copy.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_size_t, ctypes.c_void_p]
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
STREAM = runtime.emulated_stream()


class TensorHead(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("rest_of_type", ctypes.c_uint8 * 3),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
    )


class GpuArray:
    def __init__(self, memory):
        self.memory = memory
        capsule = memory.__dlpack__()
        head = TensorHead.from_address(capsule_pointer(capsule, b"dltensor"))
        self.address, self.ndim, self.shape = head.data, head.ndim, tuple(head.shape[: head.ndim])
        self.dtype = np.dtype(np.uint8 if head.code else np.int32)

    @classmethod
    def empty(cls, shape, dtype):
        return cls(_core.empty_on_gpu(shape, np.dtype(dtype) == np.int32, 0))

    @classmethod
    def upload(cls, array):
        self, packed = cls.empty(array.shape, array.dtype), np.ascontiguousarray(array)
        assert runtime.emulated_copy(self.address, packed.ctypes.data, array.nbytes, STREAM) == 0
        return self

    def download(self):
        array = np.empty(self.shape, self.dtype)
        assert runtime.emulated_copy(array.ctypes.data, self.address, array.nbytes, STREAM) == 0
        return array

    def astype(self, dtype, **_):
        assert self.dtype == dtype
        return self


class Device(contextlib.nullcontext):
    id = 0


class CuPyArray(GpuArray):
    device = Device()

    def __dlpack__(self, *, stream):
        assert stream == -1
        return self.memory.__dlpack__()


class JaxArray(GpuArray):
    def __dlpack__(self, *, stream):
        assert stream == 1
        self.download()  # Stands for making that stream wait.
        return self.memory.__dlpack__()

    def __dlpack_device__(self):
        return 2, 0

    def __array_namespace__(self):
        return SimpleNamespace(from_dlpack=JaxArray, astype=JaxArray.astype, int32=np.int32)


@pytest.fixture(autouse=True)
def cupy(monkeypatch):
    cuda = SimpleNamespace(Device=Device, get_current_stream=lambda: SimpleNamespace(ptr=STREAM))
    module = SimpleNamespace(ndarray=CuPyArray, empty=CuPyArray.empty, cuda=cuda)
    monkeypatch.setitem(sys.modules, "cupy", module)


@pytest.fixture(params=[CuPyArray, JaxArray])
def kind(request):
    return request.param


def test_labels_stay_on_the_gpu_and_follow_the_stream(kind, make_image):
    for seed in range(3):
        stack = np.stack([make_image(seed), make_image(seed + 9)])
        mask = (stack[..., 0] > 30).view(np.uint8)
        labels = felzen.segment(kind.upload(stack), [100, 900], mask=kind.upload(mask))
        assert type(labels) is kind
        assert_array_equal(labels.download(), felzen.segment(stack, [100, 900], mask=mask))


def test_tables_and_pictures(kind, image):
    labels = felzen.segment(image)
    for _ in range(2):
        picture = felzen.render(kind.upload(image), kind.upload(labels), "mean")
        assert_array_equal(picture.download(), felzen.render(image, labels, "mean"))
        regions = felzen.statistics(kind.upload(image), kind.upload(labels))
        assert_array_equal(regions.mean, felzen.statistics(image, labels).mean)
        assert_array_equal(felzen.adjacency(kind.upload(labels)), felzen.adjacency(labels))


def test_video(kind, make_image):
    images = [make_image(seed) for seed in range(4)]
    expected = felzen.VideoSegmenter(style="random", device="cpu").map(images)
    frames = list(felzen.VideoSegmenter(style="random").map(map(kind.upload, images)))
    for frame, right in zip(frames, expected, strict=True):
        assert_array_equal(frame.labels.download(), right.labels)
        assert_array_equal(frame.picture.download(), right.picture)


def test_host_arrays_on_the_gpu(image):
    expected = felzen.segment(image[::-1], device="cpu")
    assert_array_equal(felzen.segment(image[::-1], device="cuda"), expected)
    (frame,) = felzen.VideoSegmenter().map([image[::-1]])
    assert_array_equal(frame.labels, expected)
    assert [gpu.device for gpu in felzen.gpus()] == ["cuda:0"]


def test_mixed_devices_and_libraries_are_refused(image):
    on_gpu = CuPyArray.upload(image)
    video = felzen.VideoSegmenter()
    video.submit(on_gpu)
    for call in (
        lambda: felzen.segment(on_gpu, device="cpu"),
        lambda: felzen.segment(on_gpu, mask=image[..., 0]),
        lambda: felzen.segment([on_gpu, JaxArray.upload(image)]),
        lambda: video.submit(image),
    ):
        with pytest.raises(felzen.InvalidInput, match="device"):
            call()


def test_too_little_gpu_memory_is_a_memory_error():
    with pytest.raises(MemoryError, match="GPU memory") as caught:
        JaxArray.empty((2**20, 2**20), np.uint8)
    assert isinstance(caught.value, felzen.OutOfMemory)
    assert caught.value.bytes_needed == 2**40


def test_a_gpu_workspace_is_kept_at_any_size():
    workspaces = felzen._placement.SHARED
    large = (0, None, 10 * 1920 * 1080, "fh")
    assert workspaces.get("cuda", *large) is workspaces.get("cuda", *large)
    assert workspaces.get("cpu", *large) is not workspaces.get("cpu", *large)
