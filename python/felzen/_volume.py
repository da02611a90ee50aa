"""Volumes, which the binding takes as one tall image of all their slices."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from felzen import _core
from felzen._errors import InvalidInput
from felzen._frameworks import NUMPY, framework_of
from felzen._inputs import Layout, on_host, read_images, read_labels
from felzen._placement import choose_device
from felzen._signatures import Images


class VolumeRegions(NamedTuple):
    """`Regions` for a volume."""

    label: NDArray[np.int32]
    area: NDArray[np.int64]  #: In voxels.
    x_min: NDArray[np.int32]
    y_min: NDArray[np.int32]
    x_max: NDArray[np.int32]
    y_max: NDArray[np.int32]
    centroid_x: NDArray[np.float64]
    centroid_y: NDArray[np.float64]
    mean: NDArray[np.float64]
    std: NDArray[np.float64]
    min: NDArray[np.float64]
    max: NDArray[np.float64]
    perimeter: NDArray[np.int64]  #: In faces of voxels.
    z_min: NDArray[np.int32]
    z_max: NDArray[np.int32]
    centroid_z: NDArray[np.float64]


def _stacked(array: Any, axes: str, lengths: Sequence[int] = ()) -> tuple[Any, list[int]]:
    """As (Z * Y, X) or (Z * Y, X, C), with the lengths of z, y and x. They must be any given."""
    if sorted(axes) not in (list("xyz"), list("cxyz")):
        raise InvalidInput(f"axes must order z, y, x and perhaps c, as in 'zyx', not {axes!r}")
    if array.ndim != len(axes):
        raise InvalidInput(f"the shape {tuple(array.shape)} does not have the axes {axes!r}")
    array = framework_of(array).permute(array, [axes.index(a) for a in "zyxc" if a in axes])
    depth, height, width, *channels = array.shape
    if lengths and [*lengths] != [depth, height, width]:
        raise InvalidInput("a volume's mask and labels must have its shape")
    return array.reshape(depth * height, width, *channels), [depth, height, width]


def _read(volume: Any, axes: str, mask: Any, layout: Layout) -> tuple[_core.Images, list[int]]:
    if layout[0] != "auto":
        raise InvalidInput("channel_axis has no effect with axes: name that axis c")
    slices, lengths = _stacked(volume, axes)
    if mask is not None:
        mask = _stacked(mask, axes.replace("c", ""), lengths)[0]
    layout = (-1 if "c" in axes else "auto", *layout[1:])
    return read_images(framework_of(volume), slices, mask, layout), lengths


def segment_volume(
    volume: Any,
    axes: str,
    spacing: Sequence[float] | None,
    mask: Any,
    layout: Layout,
    options: dict[str, Any],
    device: str,
    threads: int,
) -> tuple[Images, str]:
    """Also returns any warning."""
    framework, spatial = framework_of(volume), axes.replace("c", "")
    images, lengths = _read(volume, axes, mask, layout)
    if spacing is not None and len(spacing) != 3:
        raise InvalidInput("spacing must have three numbers")
    sides = [1 if spacing is None else spacing[spatial.index(axis)] for axis in "zyx"]
    neighbours = options.pop("connectivity")
    # 8 is what a call has that says nothing.
    neighbours = 6 if neighbours == _core.defaults["connectivity"] else neighbours
    parsed = _core.Options(options)
    device = choose_device(device, threads, framework.gpu, math.prod(lengths), parsed.method)
    output, writable = framework.empty(lengths, "int32")
    warning = _core.segment_volume(
        images, sides, parsed, neighbours, writable, device, threads, framework.stream
    )
    labels = framework.finish(output)
    return framework.permute(labels, ["zyx".index(axis) for axis in spatial]), warning


def volume_statistics(
    volume: Any, labels: Any, axes: str, mask: Any, layout: Layout, threads: int
) -> VolumeRegions:
    images, lengths = _read(on_host(volume), axes, on_host(mask), layout)
    slices = _stacked(on_host(labels), axes.replace("c", ""), lengths)[0]
    table = _core.volume_statistics(images, read_labels(NUMPY, slices), lengths[0], threads)
    return VolumeRegions(*table)


def volume_adjacency(labels: Any, axes: str, threads: int) -> tuple[NDArray[Any], ...]:
    slices, lengths = _stacked(on_host(labels), axes)
    return _core.volume_adjacency(read_labels(NUMPY, slices), lengths[0], threads)
