"""Tables and pictures of labels, computed on the device that holds them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from felzen._frameworks import framework_of
from felzen._image import Image
from felzen._inputs import Array, ChannelAxis, Range, Style, read_images, read_labels
from felzen._placement import SHARED
from felzen._signatures import paints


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


class Adjacency(NamedTuple):
    """NumPy columns with one row per pair of touching segments, sorted, with `a < b`."""

    a: NDArray[np.int32]
    b: NDArray[np.int32]
    length: NDArray[np.int64]  #: Their pairs of 4-neighbours.


def statistics(
    image: Array | Image,
    labels: Array,
    *,
    mask: Array | None = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    device: str = "auto",
    threads: int = 0,
) -> Regions:
    """Measures each segment of one image. Negative labels and masked pixels are left out.

    Labels need not be consecutive. The keywords are those of `segment`.

    >>> image = np.array([[10, 20, 90]], np.uint8)
    >>> regions = felzen.statistics(image, np.array([[0, 0, 1]]))
    >>> regions.area.tolist(), regions.mean.tolist()
    ([2, 1], [[15.0], [90.0]])
    """
    framework = framework_of(image)
    images = read_images(framework, image, mask, (channel_axis, alpha, bgr, None))
    lent = read_labels(framework, labels)
    workspace = SHARED.get(device, threads, framework.gpu, math.prod(images.shape))
    return Regions(*workspace.statistics(images, lent, framework.stream))


def adjacency(labels: Array, *, device: str = "auto", threads: int = 0) -> Adjacency:
    """Finds the segments that touch. Negative labels are left out.

    >>> pairs = felzen.adjacency(np.array([[0, 1, 2], [0, 1, 1]]))
    >>> pairs.a.tolist(), pairs.b.tolist(), pairs.length.tolist()
    ([0, 1], [1, 2], [2, 2])
    """
    framework = framework_of(labels)
    lent = read_labels(framework, labels)
    workspace = SHARED.get(device, threads, framework.gpu, math.prod(labels.shape))
    return Adjacency(*workspace.adjacency(lent, framework.stream))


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
