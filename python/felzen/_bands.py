"""A range for each band."""

from collections.abc import Sequence

import numpy as np

from felzen import _core
from felzen._frameworks import framework_of
from felzen._image import Image
from felzen._inputs import Array, ChannelAxis, Range, range_for_binding, read_images


def scale_bands(
    image: Array | Image,
    ranges: Sequence[Range] = ("auto",),
    *,
    mask: Array | None = None,
    channel_axis: ChannelAxis = "auto",
) -> Image:
    """Gives each band of an image in host memory a range of its own, as `--per-band` does.

    Args:
        ranges: A `range` for each band, or one for all, which is then found for each band alone.

    >>> scale_bands(np.int16([[[0, 100], [10, 5000]]])).samples.tolist()
    [[[0.0, 0.0], [255.0, 255.0]]]
    """
    images = read_images(framework_of(image), image, mask, (channel_axis, False, False, None))
    planes = _core.band_levels(images, [range_for_binding(ends) for ends in ranges])
    keep = ~np.isnan(planes[0])
    place = image.georeferencing if isinstance(image, Image) else None
    return Image(np.moveaxis(planes, 0, -1), None if keep.all() else keep, (0, 255), place)
