"""Image and label files, through the reader and writer of the felzen command."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from felzen import _core
from felzen._errors import Error, InvalidInput
from felzen._frameworks import NUMPY, framework_of
from felzen._image import Image
from felzen._inputs import Array, read_images, read_labels, read_labels_on_host

PathLike: TypeAlias = str | os.PathLike[str]


def require_files() -> None:
    if not hasattr(_core, "read_image"):
        raise Error(
            "this build of felzen works on arrays only. For files, install the wheel that "
            "tools/wheel makes, or install again with FELZEN_CLI=ON in the environment"
        )


def read_image(
    path: PathLike,
    *,
    page: int | None = None,
    channel_axis: int | None = None,
    level: int = 0,
    bands: Sequence[int] = (),
) -> Image:
    """Reads a file as `felzen segment` does, so that segmenting it gives the same labels.

    Args:
        path: A file in any format that the command reads. Its content decides the format.
        page: Which page or frame to read, from 0. A file with several needs it.
        channel_axis: The axis of a .npy array that holds its channels, where that is not evident.
        level: Of a slide or another pyramid, where 0 is the largest.
        bands: Take only these, counted from 1.

    Raises:
        FileError: If the file is missing, damaged or ambiguous.
    """
    require_files()
    samples, alpha, bgr, mask, ends, georeferencing = _core.read_image(
        path, page, channel_axis, level, bands
    )
    keep = None if mask is None else mask[..., 0] != 0
    if alpha:
        samples, opaque = samples[..., :-1], samples[..., -1] != 0
        keep = opaque if keep is None else keep & opaque
    if bgr:
        samples = samples[..., ::-1]
    if samples.shape[2] == 1:
        samples = samples[..., 0]
    return Image(samples, None if keep is None or keep.all() else keep, ends, georeferencing)


def write_labels(path: PathLike, labels: Array, *, like: Image | None = None) -> None:
    """Writes labels as `felzen segment` does. The file appears whole or not at all.

    Args:
        path: Its extension chooses the format: .npy, .png, .tif or .tiff.
        labels: Integers of shape (H, W) in host memory, with -1 where masked.
        like: The image that was segmented. A TIFF gets its georeferencing.

    Raises:
        FileError: If the file cannot be written, or a label does not fit its format.
    """
    require_files()
    if like and tuple(labels.shape) != like.samples.shape[:2]:
        raise InvalidInput(
            f"the labels have the shape {tuple(labels.shape)}, "
            f"but the image has {like.samples.shape[:2]}"
        )
    _core.write_labels(path, read_labels(NUMPY, labels), like.georeferencing if like else None)


def write_polygons(
    path: PathLike, labels: Array, image: Array | Image, *, simplify: float = 0
) -> None:
    """Writes each segment's outline and statistics as `felzen segment --polygons` does.

    Args:
        path: Its extension chooses the format: .geojson, .gpkg, .fgb or .shp.
        labels: Integers of shape (H, W), with -1 where masked.
        image: What was segmented, in host memory. An `Image` also gives its map coordinates.
        simplify: How many pixels an outline may stray, to do with fewer points.
    """
    require_files()
    images = read_images(framework_of(image), image, None, ("auto", False, False, None))
    place = image.georeferencing if isinstance(image, Image) else None
    _core.write_polygons(path, read_labels_on_host(labels), images, place, simplify)
