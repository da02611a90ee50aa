"""Tables and pictures of labels, computed on the device that holds them."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from felzen._errors import InvalidInput
from felzen._frameworks import framework_of
from felzen._image import Image
from felzen._inputs import Array, ChannelAxis, Masks, Range, Style, read_images, read_labels
from felzen._placement import SHARED
from felzen._segment import one_for_each
from felzen._signatures import paints
from felzen._volume import volume_adjacency, volume_statistics


class Regions(NamedTuple):
    """NumPy columns with one row per segment, by ascending label."""

    label: NDArray[np.int32]
    area: NDArray[np.int64]
    x_min: NDArray[np.int32]  #: The bounding box, with both ends inside it.
    y_min: NDArray[np.int32]
    x_max: NDArray[np.int32]
    y_max: NDArray[np.int32]
    centroid_x: NDArray[np.float64]  #: Pixel centres are at whole numbers.
    centroid_y: NDArray[np.float64]
    mean: NDArray[np.float64]  #: (segments, colours), in the samples' units and R, G, B order.
    std: NDArray[np.float64]  #: These three are shaped as `mean` is.
    min: NDArray[np.float64]
    max: NDArray[np.float64]
    perimeter: NDArray[np.int64]  #: The sides of its pixels that it does not share with itself.


class Adjacency(NamedTuple):
    """NumPy columns with one row per pair of touching segments, sorted, with `a < b`."""

    a: NDArray[np.int32]
    b: NDArray[np.int32]
    length: NDArray[np.int64]  #: Their pairs of 4-neighbours.


class Borders(NamedTuple):
    """`Adjacency` with a further column."""

    a: NDArray[np.int32]
    b: NDArray[np.int32]
    length: NDArray[np.int64]
    contrast: NDArray[np.float64]  #: The mean Euclidean distance of those 4-neighbours' samples.


def _for_each_image(measure: Callable[..., list[Any]], image: Any, labels: Any, mask: Any) -> Any:
    """One table for an image, and a list of them for a stack or a list."""
    if not isinstance(labels, list | tuple):
        if isinstance(image, list | tuple):
            raise InvalidInput("a list of images needs a list of labels")
        tables = measure(image, labels, mask)
        return tables if labels.ndim == 3 else tables[0]
    images = one_for_each(labels, image, "images", "arrays of labels")
    masks = one_for_each(labels, mask, "masks", "arrays of labels")
    return [_for_each_image(measure, *one) for one in zip(images, labels, masks, strict=True)]


def statistics(
    image: Array | Image | Sequence[Array | Image],
    labels: Array | Sequence[Array],
    *,
    mask: Masks = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    axes: str | None = None,
    device: str = "auto",
    threads: int = 0,
) -> Any:
    """Measures each segment, as `Regions`. Negative labels and masked pixels are left out.

    A stack or a list of images gives a list, and a volume gives `VolumeRegions`. Labels need not
    be consecutive. The keywords are those of `segment`.

    >>> image = np.array([[10, 20, 90]], np.uint8)
    >>> regions = felzen.statistics(image, np.array([[0, 0, 1]]))
    >>> regions.area.tolist(), regions.mean.tolist(), regions.std.tolist()
    ([2, 1], [[15.0], [90.0]], [[5.0], [0.0]])
    """
    if axes is not None:
        layout = (channel_axis, alpha, bgr, None)
        return volume_statistics(image, labels, axes, mask, layout, threads)

    def measure(image: Any, labels: Any, mask: Any) -> list[Regions]:
        framework = framework_of(image)
        images = read_images(framework, image, mask, (channel_axis, alpha, bgr, None))
        lent = read_labels(framework, labels, len(images.shape) == 3)
        workspace = SHARED.get(device, threads, framework.gpu, math.prod(images.shape))
        return [Regions(*table) for table in workspace.statistics(images, lent, framework.stream)]

    return _for_each_image(measure, image, labels, mask)


def adjacency(
    labels: Array | Sequence[Array],
    image: Array | Image | Sequence[Array | Image] | None = None,
    *,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    axes: str | None = None,
    device: str = "auto",
    threads: int = 0,
) -> Any:
    """Finds the segments that touch, as `Adjacency` or, with their image, as `Borders`.

    Negative labels are left out. A stack or a list of labels gives a list.

    >>> pairs = felzen.adjacency(np.array([[0, 1, 2], [0, 1, 1]]))
    >>> pairs.a.tolist(), pairs.b.tolist(), pairs.length.tolist()
    ([0, 1], [1, 2], [2, 2])
    >>> felzen.adjacency(np.array([[0, 0, 1]]), np.uint8([[10, 20, 90]])).contrast.tolist()
    [70.0]
    """
    if axes is not None:
        if image is not None:
            raise InvalidInput("a volume's borders have no contrast: leave the image out")
        return Adjacency(*volume_adjacency(labels, axes, threads))

    def measure(image: Any, labels: Any, mask: None) -> list[Any]:
        framework = framework_of(labels if image is None else image)
        layout = (channel_axis, alpha, False, None)
        images = None if image is None else read_images(framework, image, mask, layout)
        lent = read_labels(framework, labels, labels.ndim >= 3)
        workspace = SHARED.get(device, threads, framework.gpu, math.prod(labels.shape))
        tables = workspace.adjacency(images, lent, framework.stream)
        return [Borders(*table) if images else Adjacency(*table[:3]) for table in tables]

    return _for_each_image(measure, image, labels, None)


@paints
def render(
    image: Array,
    labels: Array,
    style: Style = "boundaries",
    *,
    mask: Array | None = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    range: Range = None,
    device: str = "auto",
    threads: int = 0,
) -> Array:
    """Draws one image's labels as (H, W, 3) uint8 RGB, of the image's library and device.

    The styles are outlines, mean colours, random colours, and "overlay", which tints the image
    with those. Masked pixels are black. The keywords are those of `segment`.

    >>> felzen.render(np.array([[10, 20, 90]], np.uint8), np.array([[0, 0, 1]]), "mean")[..., 0]
    array([[15, 15, 90]], dtype=uint8)
    """
    framework = framework_of(image)
    images = read_images(framework, image, mask, (channel_axis, alpha, bgr, range))
    lent = read_labels(framework, labels)
    picture, writable = framework.empty([*images.shape, 3], "uint8")
    workspace = SHARED.get(device, threads, framework.gpu, math.prod(images.shape))
    workspace.render(images, lent, style, writable, framework.stream)
    finished: Array = framework.finish(picture)
    return finished
