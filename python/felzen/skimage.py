"""Drop-in replacements for functions of `skimage.segmentation`."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from felzen._errors import InvalidInput
from felzen._segment import segment

__all__ = ["felzenszwalb", "slic"]

#: scikit-image compares grey values in 0..1, and felzen their lightness in 0..100.
_LIGHTNESS_OF_WHITE = 100
#: Likewise for RGB that is not converted to Lab.
_LEVEL_OF_WHITE = 255


def felzenszwalb(
    image: ArrayLike,
    scale: float = 1,
    sigma: float = 0.8,
    min_size: int = 20,
    *,
    channel_axis: int | None = -1,
) -> NDArray[np.intp]:
    """`skimage.segmentation.felzenszwalb`, with its defaults, scaling, blur and return type.

    Labels can differ from scikit-image's where two weights lie within float32 rounding of each
    other or of a threshold, and where equal weights compete in the `min_size` pass.

    Args:
        image: (M, N) or (M, N, C). Integers are divided by their type's maximum, and floats are
            taken as they are. Every channel is a colour.
        scale: The paper's k. Higher gives fewer, larger segments.
        sigma: Gaussian blur in pixels.
        min_size: Segments of fewer pixels join a neighbour.
        channel_axis: The axis of the channels, or None for a grey image.

    Returns:
        (M, N) labels that count up from 0 by first appearance.

    >>> from felzen.skimage import felzenszwalb
    >>> felzenszwalb(np.array([[0, 0.3], [0.7, 1]]), scale=0, sigma=0, min_size=2)
    array([[0, 0],
           [1, 1]])
    """
    samples = np.asarray(image)
    if samples.ndim > (2 if channel_axis is None else 3):
        raise InvalidInput(
            "felzenszwalb works only on 2-D images, with or without channels, "
            f"not on the shape {samples.shape} with channel_axis={channel_axis}"
        )
    if channel_axis not in (None, -1):
        samples = np.moveaxis(samples, channel_axis, -1)
    samples = np.atleast_3d(samples)
    if samples.shape[2] > 3:
        warnings.warn(
            f"Got image with third dimension of {samples.shape[2]}. It is read as a 2-D image "
            "with that many channels, which may not be intended.",
            RuntimeWarning,
            stacklevel=2,
        )
    samples, white = _as_scikit_image_scales(samples)
    labels = segment(
        samples,
        scale,
        sigma,
        max(0, int(min_size)),
        convention="scikit_image",
        channel_axis=-1,
        range=(0, white),
    )
    return np.asarray(labels, np.intp)


def _as_scikit_image_scales(samples: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """The samples, and the value that `skimage.img_as_float` maps to 1."""
    if samples.dtype.kind not in "iu":
        return samples, 1
    white = np.iinfo(samples.dtype).max
    return np.maximum(samples, -white) if samples.dtype.kind == "i" else samples, float(white)


def slic(
    image: ArrayLike,
    n_segments: float = 100,
    compactness: float = 10.0,
    max_num_iter: int = 10,
    sigma: float = 0,
    spacing: ArrayLike | None = None,
    convert2lab: bool | None = None,
    enforce_connectivity: bool = True,
    min_size_factor: float = 0.5,
    max_size_factor: float = 3,
    slic_zero: bool = False,
    start_label: int = 1,
    mask: ArrayLike | None = None,
    *,
    channel_axis: int | None = -1,
) -> NDArray[np.intp]:
    """`skimage.segmentation.slic` for images and volumes.

    The superpixels are like scikit-image's in number and quality, but not the same: the grid of
    centres differs, and so does the neighbour that a small piece joins.

    Args:
        image: (M, N, C) or (Z, M, N, C), without C for `channel_axis=None`. Its least and
            greatest unmasked sample count as black and white.
        n_segments: About how many superpixels to make.
        compactness: Higher gives squarer shapes. Grey images need about a hundredth of the value
            for RGB, as in scikit-image.
        max_num_iter: Rounds of k-means.
        sigma: Gaussian blur in pixels.
        spacing: The size of a voxel, or of a pixel, along each axis.
        convert2lab: False compares RGB as it is, with a `compactness` as for grey.
        enforce_connectivity: False leaves each cluster one label, however many pieces it has.
        min_size_factor: Pieces below this share of the mean size join a neighbour.
        start_label: The first label, 0 or 1.
        mask: False leaves a pixel out, with the label `start_label - 1`.
        channel_axis: The axis of the channels, or None for a grey image.

    Raises:
        ValueError: For a sigma per axis, or a `max_size_factor` or `slic_zero` that departs
            from its default.

    >>> from felzen.skimage import slic
    >>> slic(np.zeros((4, 8, 3)), n_segments=2)[0]
    array([1, 1, 1, 1, 2, 2, 2, 2])
    """
    samples = np.asarray(image)
    if samples.ndim == 2 and channel_axis is not None:
        raise InvalidInput("a 2-D array has no channel axis: pass channel_axis=None for grey")
    if channel_axis is not None:
        samples = np.moveaxis(samples, channel_axis, -1)
    rank = samples.ndim - (channel_axis is not None)
    if rank not in (2, 3):
        raise InvalidInput(f"slic works only on 2-D and 3-D images, not on {samples.shape}")
    channels = 1 if channel_axis is None else samples.shape[-1]
    if convert2lab and channel_axis is not None and channels != 3:
        raise InvalidInput("convert2lab needs an RGB image")
    unsupported = {
        "a sigma per axis": np.ndim(sigma) != 0,
        "another max_size_factor": enforce_connectivity and max_size_factor != 3,
        "slic_zero": slic_zero,
    }
    if asked := [name for name, is_asked in unsupported.items() if is_asked]:
        raise InvalidInput(f"felzen's slic does not support {', '.join(asked)}: use scikit-image's")
    as_rgb = channels not in (1, 3) or (
        channels == 3 and convert2lab is not None and not convert2lab
    )
    unit = _LEVEL_OF_WHITE if as_rgb else _LIGHTNESS_OF_WHITE if channels == 1 else 1
    keep = None if mask is None else np.asarray(mask)
    sides = [1.0] * rank if spacing is None else np.asarray(spacing, float).tolist()[-rank:]
    layout: dict[str, Any] = {"channel_axis": -1}
    shape = samples.shape[:rank]
    if rank == 3 or sides != [1, 1]:
        depth = shape if rank == 3 else (1, *shape)
        samples = samples.reshape(*depth, channels)
        keep = keep if keep is None or rank == 3 else keep[None]
        layout = {"axes": "zyxc", "spacing": [min(sides), *sides][-3:]}
    labels = segment(
        samples,
        sigma=sigma / min(sides),
        start_label=start_label,
        convention="scikit_image",
        method="slic",
        mask=keep,
        range=("0%", "100%"),
        segments=round(n_segments),
        compactness=compactness * unit,
        iterations=max_num_iter,
        colour_space="rgb" if as_rgb else "lab",
        connected="on" if enforce_connectivity else "off",
        min_size_factor=min_size_factor if enforce_connectivity else "auto",
        **layout,
    ).reshape(shape)
    return np.asarray(labels if mask is None else np.maximum(labels, start_label - 1), np.intp)
