"""Callers' arrays as the binding takes them. Only types that felzen cannot read are copied."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np

from felzen import _core
from felzen._errors import InvalidInput
from felzen._frameworks import NUMPY, Framework, companion, framework_of
from felzen._image import Image


class Array(Protocol):
    """A NumPy, PyTorch, CuPy or JAX array."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def dtype(self) -> Any: ...


Masks: TypeAlias = Array | Sequence[Array | None] | None
ChannelAxis: TypeAlias = int | Literal["auto"] | None
Range: TypeAlias = tuple[float, float] | tuple[str, str] | str | None
Convention: TypeAlias = Literal["original", "scikit_image", "opencv"]
Style: TypeAlias = Literal["boundaries", "mean", "random", "overlay"]
Layout: TypeAlias = tuple[ChannelAxis, bool, bool, Range]

_READ_IN_PLACE = (
    "bool",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "uint32",
    "int32",
    "int64",
    "float32",
    "float64",
)
_INT32_RANGE = range(-(2**31), 2**31)


@functools.cache
def type_name(dtype: object) -> str:
    """NumPy's name for any library's type."""
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).rpartition(".")[2]


@functools.cache
def _conversion(dtype: object) -> str | None:
    name = type_name(dtype)
    if name in _READ_IN_PLACE:
        return None if getattr(dtype, "isnative", True) else name
    if name in ("uint64", "float128"):
        return "float64"
    if name.startswith(("float", "bfloat")):
        return "float32"
    raise InvalidInput(f"samples must be real numbers, not {name}")


def range_for_binding(ends: Any) -> Any:
    """A pair of percentiles as the binding reads it. Any other range stays as it is."""
    if isinstance(ends, tuple | list) and all(isinstance(end, str) for end in ends):
        return ":".join(ends)
    return ends


def _with_what_the_file_says(image: Image, mask: Any, layout: Layout) -> tuple[Array, Any, Layout]:
    if layout[:3] != ("auto", False, False):
        raise InvalidInput("channel_axis, alpha and bgr are for arrays: an Image knows its own")
    if mask is None:
        mask = image.mask
    elif image.mask is not None:
        if (mask := np.asarray(mask)).shape != image.mask.shape:
            raise InvalidInput(f"the mask must have the shape {image.mask.shape}, not {mask.shape}")
        mask = np.where(image.mask, mask, False)
    ends = image.range if layout[3] is None else layout[3]
    return image.samples, mask, (-1 if image.samples.ndim == 3 else "auto", False, False, ends)


def read_images(
    framework: Framework,
    image: Array | Image,
    mask: Any,
    layout: Layout,
    markers: Any = None,
) -> _core.Images:
    """An image or a stack, with the arrays that go with it pixel by pixel."""
    if isinstance(image, Image):
        image, mask, layout = _with_what_the_file_says(image, mask, layout)
    if dtype := _conversion(image.dtype):
        image = framework.convert(image, dtype)
    if mask is not None:
        own = companion(framework, mask, "the mask")
        if type_name(mask.dtype) not in ("bool", "uint8"):
            mask = (mask != 0) & (mask == mask)  # NaN masks, as it does in a file.
        mask = own.lend(mask)
    if markers is not None:
        own = companion(framework, markers, "markers")
        if bool(((markers != 0) & (markers != 1) & (markers != 2)).any()):
            raise InvalidInput("markers must be 0 (none), 1 (background) or 2 (object)")
        markers = own.lend(own.convert(markers, "uint8"))
    samples = framework.lend(image)
    channel_axis, alpha, bgr, ends = layout
    try:
        return _core.Images(
            samples, mask, markers, channel_axis, alpha, bgr, range_for_binding(ends)
        )
    except TypeError as error:
        raise TypeError(
            "channel_axis must be an integer, 'auto' or None; alpha and bgr True or False; "
            "and range (low, high), ('1%', '99%'), 'auto' or None"
        ) from error


def as_int32(framework: Framework, array: Any, what: str) -> Any:
    """Packed 32-bit integers. Refuses values that would wrap."""
    name = type_name(array.dtype)
    if not name.startswith(("int", "uint")):
        raise InvalidInput(f"{what} must be integers, not {name}")
    if name in ("uint32", "int64", "uint64") and 0 not in array.shape:
        for value in (int(array.min()), int(array.max())):
            if value not in _INT32_RANGE:
                raise InvalidInput(f"{what} must fit 32-bit signed integers, unlike {value}")
    return framework.convert(array, "int32")


def read_labels(framework: Framework, labels: Array, stack: bool = False) -> object:
    own = companion(framework, labels, "labels")
    if labels.ndim != 2 + stack:
        wanted = "(N, H, W)" if stack else "(H, W)"
        raise InvalidInput(f"labels must have the shape {wanted}, not {tuple(labels.shape)}")
    return own.lend(as_int32(own, labels, "labels"))


def on_host(array: Any) -> Any:
    return array if array is None else framework_of(array).to_host(array)


def read_labels_on_host(labels: Array) -> object:
    return read_labels(NUMPY, on_host(labels))
