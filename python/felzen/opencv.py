"""Stands in for the selective search of `cv2.ximgproc.segmentation`. It needs no OpenCV."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from felzen._errors import InvalidInput
from felzen._inputs import Layout
from felzen._proposals import search


class SelectiveSearchSegmentation:
    """Takes a BGR image, and gives rows of x, y, width and height, best first.

    Where `base_k` and `inc_k` are left out, the scales are the paper's and not OpenCV's.

    >>> search = createSelectiveSearchSegmentation()
    >>> search.setBaseImage(np.zeros((20, 30, 3), np.uint8))
    >>> search.switchToSelectiveSearchFast()
    >>> search.process().tolist()
    [[0, 0, 30, 20]]
    """

    def __init__(self) -> None:
        self._image: NDArray[Any] | None = None
        self._plan: tuple[str, list[float], float] | None = None

    def setBaseImage(self, img: NDArray[Any]) -> None:
        self._image = img.copy()

    def switchToSingleStrategy(self, k: int = 200, sigma: float = 0.8) -> None:
        self._plan = "single", [k], sigma

    def switchToSelectiveSearchFast(
        self, base_k: int | None = None, inc_k: int | None = None, sigma: float = 0.8
    ) -> None:
        self._plan = "fast", _scales(base_k, inc_k, 3), sigma

    def switchToSelectiveSearchQuality(
        self, base_k: int | None = None, inc_k: int | None = None, sigma: float = 0.8
    ) -> None:
        self._plan = "quality", _scales(base_k, inc_k, 5), sigma

    def process(self) -> NDArray[np.int32]:
        if self._image is None or self._plan is None:
            raise InvalidInput("call setBaseImage and one of the switchTo methods first")
        mode, scales, sigma = self._plan
        layout: Layout = ("auto", False, True, None)
        boxes = search(self._image, None, layout, mode, sigma=sigma, scales=scales)[0].boxes()
        boxes[:, 2:] += 1 - boxes[:, :2]
        return boxes


def _scales(base: int | None, step: int | None, count: int) -> list[float]:
    if base is None and step is None:
        return []
    base, step = (150 if value is None else value for value in (base, step))
    return [base + i * step for i in range(count)]


def createSelectiveSearchSegmentation() -> SelectiveSearchSegmentation:
    return SelectiveSearchSegmentation()
