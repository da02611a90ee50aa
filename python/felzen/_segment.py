"""Images to labels."""

import inspect
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from types import EllipsisType
from typing import Any, TypeAlias

from felzen import _core
from felzen._errors import InvalidInput, RangeWarning
from felzen._frameworks import companion, framework_of
from felzen._inputs import Array, ChannelAxis, Convention, Layout, Masks, Range, read_images
from felzen._placement import SHARED, Workspaces
from felzen._reading import split_reading
from felzen._signatures import Images, labels_images, method_labels_images
from felzen._volume import segment_volume

Scales: TypeAlias = float | Sequence[float] | Array

#: The C++ library's own, by argument.
DEFAULTS = _core.defaults
_PLAIN = frozenset({int, float, str})


def make_options(**options: float | str) -> _core.Options:
    return _core.Options(options)


def changed_options(old: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """On a change of method, the options that only the old one takes are dropped."""
    before = old.get("method", DEFAULTS["method"])
    after = changes.get("method", before)
    obsolete = {name for name in old if _core.takes(before, name) and not _core.takes(after, name)}
    return {name: value for name, value in old.items() if name not in obsolete} | dict(changes)


def make_variants(options: Mapping[str, Any]) -> tuple[_core.Variants, bool]:
    """Also tells whether any option is a list, which gives the labels a further axis."""
    lists = {
        name: [float(number) for number in value]
        for name, value in options.items()
        if type(value) not in _PLAIN
        and (isinstance(value, list | tuple | range) or getattr(value, "ndim", None))
    }
    return _core.Variants({**options, **lists}), bool(lists)


def one_for_each(
    images: Sequence[Array], mask: Any, what: str, of: str = "images"
) -> Sequence[Any]:
    if not isinstance(mask, list | tuple):
        return [mask] * len(images)
    if len(mask) != len(images):
        raise InvalidInput(f"there are {len(images)} {of}, but {len(mask)} {what}")
    return mask


def warn_caller(message: str) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == "felzen":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RangeWarning, stacklevel=level)


def run(
    image: Any,
    mask: Any,
    layout: Layout,
    variants: _core.Variants,
    several: bool,
    workspaces: Workspaces,
    device: str,
    threads: int,
    warn: Callable[[str], None] = warn_caller,
    markers: Any = None,
) -> Any:
    listed = isinstance(image, list | tuple)
    arrays, masks = (image, one_for_each(image, mask, "masks")) if listed else ((image,), (mask,))
    marks = one_for_each(image, markers, "arrays of markers") if listed else (markers,)
    if not arrays:
        return []
    first = framework_of(arrays[0])
    inputs: list[_core.Images] = []
    outputs, lent, pixels = [], [], 0
    for array, its_mask, its_markers in zip(arrays, masks, marks, strict=True):
        framework = companion(first, array, "each image") if inputs else first
        images = read_images(framework, array, its_mask, layout, its_markers)
        shape = images.shape
        pixels += math.prod(shape)
        if several:
            shape.insert(-2, len(variants))
        output, writable = framework.empty(shape, "int32")
        inputs.append(images)
        outputs.append((framework, output))
        lent.append(writable)
    workspace = workspaces.get(device, threads, first.gpu, pixels, variants.method)
    if warning := workspace.segment(inputs, lent, variants, first.stream):
        warn(warning)
    labels = [framework.finish(output) for framework, output in outputs]
    return labels if listed else labels[0]


@labels_images  # type: ignore[arg-type]  # mypy fears an `image` among the parameters.
def segment(
    image: Images,
    k: Scales = DEFAULTS["k"],
    sigma: Scales = DEFAULTS["sigma"],
    min_size: Scales = DEFAULTS["min_size"],
    *,
    connectivity: int = DEFAULTS["connectivity"],
    start_label: int = DEFAULTS["start_label"],
    convention: Convention = DEFAULTS["convention"],
    method: str = DEFAULTS["method"],
    mask: Masks = None,
    markers: Masks = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    range: Range = None,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    device: str = "auto",
    threads: int = 0,
    **parameters: Scales | str,
) -> Images:
    """Segments an image, a stack or a list of images.

    Args:
        image: A NumPy, PyTorch, CuPy or JAX array with any strides: (H, W), (H, W, C) or
            (N, H, W, C). Or a list of them, whose sizes may differ.
        k: The scale, in the 0..255 units of an 8-bit image. Higher gives fewer, larger segments.
            This and any other number may be a list. The labels then gain one axis before (H, W),
            with every combination. Lists for `k` and `min_size` pair up instead.
        sigma: Gaussian blur in pixels. Higher gives smoother outlines.
        min_size: Segments of fewer pixels join a neighbour.
        connectivity: Neighbours per pixel, 8 or 4.
        start_label: The first label, 0 or 1.
        convention: Whose blur radius and border to use.
        method: One of `methods()`. Each also has a function of its own, such as `slic`.
        mask: Zero, False or NaN leaves a pixel out. (H, W), (N, H, W), or a list for a list.
        markers: Scribbles, shaped as `mask` is: 1 on the background, 2 on the object and 0
            elsewhere. The segments then merge into the background, labelled 0, and the object.
        channel_axis: "auto" takes a last axis of at most 4 entries, and refuses other shapes.
            -1 is channels last, -3 channels first. None reads three axes as a stack of grey images.
        alpha: The last channel is alpha, and masks a pixel where it is zero. Otherwise every
            channel is a colour, a fourth one too.
        bgr: The channels are in OpenCV's order.
        range: The sample values that count as 0 and 255; percentiles of each image, such as
            ("1%", "99%"); or "auto" for its least and greatest sample, without stray ones. By
            default 0..255 for uint8, 0..65535 for uint16, and 0..1 for floats and bool.
        axes: Makes the array one volume, with these axes, such as "zyx" or "czyx". It takes the
            methods fh and slic, and a `connectivity` of 6, its default, or 26.
        spacing: The size of a voxel along its spatial axes, in their order.
        device: "cpu", "cuda" or "cuda:N". "auto" follows a GPU array, and sends a host job to
            the first GPU only from a megapixel up, and never from a worker process.
        threads: CPU threads. 0 takes every core.
        **parameters: The method's own, and those of merging, such as `merge_to`.

    Returns:
        int32 labels, of the input's library and on its device; a list for a list. They count up
        by first appearance, are -1 where masked, and are the same on every device.

    Raises:
        InvalidInput: For a bad option or one without effect, an ambiguous shape, NaN, or samples
            whose range is not evident, such as 12-bit data in uint16.

    >>> image = np.array([[0, 0, 40, 40, 255, 255]], np.uint8)
    >>> felzen.segment(image, k=10, sigma=0, min_size=1)
    array([[0, 0, 1, 1, 2, 2]], dtype=int32)
    >>> felzen.segment(image, k=[10, 100], sigma=0, min_size=1)[:, 0]
    array([[0, 0, 1, 1, 2, 2],
           [0, 0, 0, 0, 1, 1]], dtype=int32)
    >>> felzen.segment(image, k=10, sigma=0, min_size=1, mask=image != 40)
    array([[ 0,  0, -1, -1,  1,  1]], dtype=int32)
    >>> felzen.segment(np.zeros((8, 3, 32, 48), np.uint8), channel_axis=-3).shape
    (8, 32, 48)
    """
    options = {
        "k": k,
        "sigma": sigma,
        "min_size": min_size,
        "connectivity": connectivity,
        "start_label": start_label,
        "convention": convention,
        "method": method,
        **parameters,
    }
    layout = (channel_axis, alpha, bgr, range)
    if axes is not None:
        if markers is not None:
            raise InvalidInput("markers are for images, not for volumes")
        volume_labels: Images
        volume_labels, warning = segment_volume(
            image, axes, spacing, mask, layout, options, device, threads
        )
        if warning:
            warn_caller(warning)
        return volume_labels
    if spacing is not None:
        raise InvalidInput("spacing has no effect without axes")
    labels: Images = run(
        image, mask, layout, *make_variants(options), SHARED, device, threads, markers=markers
    )
    return labels


class Segmenter:
    """`segment` with fixed options, and a workspace that it keeps whatever the image's size.

    Threads may share one: each gets its own workspace. It survives a fork, and pickles.

    Args:
        device, threads: As for `segment`.
        **options: Any other keywords of `segment`.

    >>> segmenter = felzen.Segmenter(k=10, sigma=0, min_size=1)
    >>> segmenter(np.array([[0, 0, 255]], np.uint8))
    array([[0, 0, 1]], dtype=int32)
    """

    def __init__(self, *, device: str = "auto", threads: int = 0, **options: Any) -> None:
        self._workspaces = Workspaces()
        self._configure({"device": device, "threads": threads, **options})

    def _configure(self, keywords: dict[str, Any]) -> None:
        reading, options = split_reading(keywords)
        device, threads = options.pop("device"), options.pop("threads")
        _core.device_name(str(device))
        # One attribute, so that a call on another thread sees the old options or the new.
        self._parsed = reading, *make_variants(options), device, threads
        self._keywords = keywords

    @method_labels_images
    def segment(
        self,
        image: Images,
        *,
        mask: Masks | EllipsisType = ...,
        markers: Masks | EllipsisType = ...,
        channel_axis: ChannelAxis | EllipsisType = ...,
        alpha: bool | EllipsisType = ...,
        bgr: bool | EllipsisType = ...,
        range: Range | EllipsisType = ...,
    ) -> Images:
        """See `felzen.segment`. Keywords override the segmenter's own for this call."""
        own, variants, several, device, threads = self._parsed
        reading = own.overridden(mask, markers, channel_axis, alpha, bgr, range)
        labels: Images = run(
            image,
            reading.mask,
            reading.layout,
            variants,
            several,
            self._workspaces,
            device,
            threads,
            markers=reading.markers,
        )
        return labels

    __call__ = segment

    def set_options(self, **options: Any) -> None:
        """Changes the given options, and keeps the others and the workspace."""
        self._configure(changed_options(self._keywords, options))

    def __getstate__(self) -> dict[str, Any]:
        return dict(self._keywords)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Segmenter.__init__(self, **state)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.__getstate__().items())
        return f"felzen.Segmenter({arguments})"
