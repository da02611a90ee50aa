"""Stands in for the `selectivesearch` package: `from felzen import selectivesearch`."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from felzen._proposals import search


class Region(TypedDict):
    rect: tuple[int, int, int, int]  #: x_min, y_min, x_max - x_min and y_max - y_min.
    size: int
    labels: list[float]


def selective_search(
    im_orig: NDArray[Any], scale: float = 1.0, sigma: float = 0.8, min_size: int = 50
) -> tuple[NDArray[np.float64], list[Region]]:
    """Groups one segmentation of an RGB image. The regions are similar to the package's.

    Returns:
        The image with its first segments' labels as a fourth channel, and the regions, best first.

    >>> labelled, regions = selective_search(np.zeros((20, 30, 3), np.uint8), scale=500)
    >>> labelled.shape, regions
    ((20, 30, 4), [{'rect': (0, 0, 29, 19), 'size': 600, 'labels': [0.0]}])
    """
    found, _ = search(
        im_orig,
        None,
        ("auto", False, False, None),
        "single",
        sigma=sigma,
        scales=[scale],
        min_size=min_size,
        masks=True,
    )
    regions: list[Region] = [
        {
            "rect": (x, y, right - x, bottom - y),
            "size": size,
            "labels": [*map(float, found.leaves(i))],
        }
        for i, ((x, y, right, bottom), size) in enumerate(
            zip(found.boxes().tolist(), found.areas().tolist(), strict=True)
        )
    ]
    return np.dstack([im_orig, found.first_labels()]).astype(np.float64), regions
