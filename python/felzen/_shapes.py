"""Segments as polygons and as run-length masks."""

import dataclasses
import itertools
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from felzen import _core
from felzen._inputs import Array, read_labels_on_host


class RunLengths(TypedDict):
    """A mask as pycocotools takes it, and as COCO's JSON holds it."""

    size: list[int]
    counts: str


@dataclasses.dataclass(frozen=True, eq=False)
class Polygons:
    """A multipolygon for each label, as flat arrays in GeoArrow's layout.

    `shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, p.points, p.offsets)` takes them,
    and so does anything that reads `__geo_interface__`, such as GeoPandas.
    """

    label: NDArray[np.int32]  #: Of each feature, ascending.
    #: Rows of x and y. Pixel (x, y) reaches from there to (x + 1, y + 1).
    points: NDArray[np.float64]
    #: Where each ring starts in the points, each polygon in the rings, and each feature in those.
    offsets: tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]

    def __len__(self) -> int:
        return len(self.label)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON feature collection."""
        items = self.points.tolist()
        for starts in self.offsets:
            items = [items[begin:end] for begin, end in itertools.pairwise(starts.tolist())]
        features = [
            {
                "type": "Feature",
                "properties": {"label": label},
                "geometry": {"type": "MultiPolygon", "coordinates": polygons},
            }
            for label, polygons in zip(self.label.tolist(), items, strict=True)
        ]
        return {"type": "FeatureCollection", "features": features}


def polygons(labels: Array, *, simplify: float = 0, transform: Any = None) -> Polygons:
    """Traces each segment's outline, with its holes. Negative labels are left out.

    Every feature is valid, and neighbours share their borders without gap or overlap.

    Args:
        labels: Integers of shape (H, W).
        simplify: How many pixels an outline may stray, to do with fewer points.
        transform: From pixels to the map: rasterio's `Affine`, or its first six numbers.

    >>> felzen.polygons(np.array([[7, 7, -1]])).points.tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0], [0.0, 0.0]]
    """
    label, corners, *offsets = _core.polygons(read_labels_on_host(labels), simplify)
    points = corners.astype(np.float64)
    if transform is not None:
        a, b, c, d, e, f = tuple(transform)[:6]
        x, y = points.T
        points = np.stack([a * x + b * y + c, d * x + e * y + f], 1)
    return Polygons(label, points, (offsets[0], offsets[1], offsets[2]))


def rle(labels: Array) -> dict[int, RunLengths]:
    """Each segment's mask in COCO's compressed run-length encoding, by label.

    >>> felzen.rle(np.array([[0, 0, 1]]))[1]
    {'size': [1, 3], 'counts': '21'}
    """
    masks = _core.run_lengths(read_labels_on_host(labels))
    return {label: {"size": [*labels.shape], "counts": counts} for label, counts in masks}
