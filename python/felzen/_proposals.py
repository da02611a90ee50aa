"""Selective search."""

import math
import operator
from collections.abc import Sequence
from typing import Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from felzen import _core
from felzen._errors import InvalidInput
from felzen._frameworks import framework_of
from felzen._image import Image
from felzen._inputs import Array, ChannelAxis, Layout, Range, read_images
from felzen._placement import SHARED
from felzen._shapes import RunLengths

Mode: TypeAlias = Literal["single", "fast", "quality"]
Ranking: TypeAlias = Literal["learned", "random"]
Boxes: TypeAlias = NDArray[np.int32]


class Masks(Sequence[NDArray[np.bool_]]):
    """Each proposal's region as an (H, W) array, which is made when it is asked for."""

    def __init__(self, core: _core.Proposals, size: list[int]) -> None:
        self._core, self._size, self._count = core, size, len(core.areas())

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> NDArray[np.bool_]: ...
    @overload
    def __getitem__(self, index: slice) -> list[NDArray[np.bool_]]: ...
    def __getitem__(self, index: int | slice) -> NDArray[np.bool_] | list[NDArray[np.bool_]]:
        if isinstance(index, slice):
            return [self._core.mask(i) for i in range(self._count)[index]]
        return self._core.mask(range(self._count)[index])

    def rle(self) -> list[RunLengths]:
        """All of them in COCO's run-length encoding."""
        return [{"size": [*self._size], "counts": counts} for _, counts in self._core.run_lengths()]


def search(
    image: Array | Image,
    mask: Array | None,
    layout: Layout,
    mode: str,
    *,
    ranking: str = "learned",
    seed: int = 0,
    max_boxes: int = 0,
    sigma: float = 0.8,
    scales: Sequence[float] = (),
    min_size: int = -1,
    masks: bool = False,
    device: str = "auto",
    threads: int = 0,
) -> tuple[_core.Proposals, list[int]]:
    """Also returns the image's height and width."""
    if operator.index(seed) not in range(2**32):
        raise InvalidInput(f"seed must be from 0 to 4294967295, not {seed}")
    framework = framework_of(image)
    images = read_images(framework, image, mask, layout)
    workspace = SHARED.get(device, threads, framework.gpu, math.prod(images.shape), "fh")
    found = workspace.propose(
        images, mode, ranking, seed, max_boxes, sigma, scales, min_size, masks, framework.stream
    )
    return found, images.shape


@overload
def selective_search(
    image: Array | Image,
    mode: Mode = ...,
    *,
    max_boxes: int | None = ...,
    ranking: Ranking = ...,
    seed: int = ...,
    masks: Literal[False] = ...,
    mask: Array | None = ...,
    channel_axis: ChannelAxis = ...,
    alpha: bool = ...,
    bgr: bool = ...,
    range: Range = ...,
    device: str = ...,
    threads: int = ...,
) -> Boxes: ...
@overload
def selective_search(
    image: Array | Image,
    mode: Mode = ...,
    *,
    max_boxes: int | None = ...,
    ranking: Ranking = ...,
    seed: int = ...,
    masks: Literal[True],
    mask: Array | None = ...,
    channel_axis: ChannelAxis = ...,
    alpha: bool = ...,
    bgr: bool = ...,
    range: Range = ...,
    device: str = ...,
    threads: int = ...,
) -> tuple[Boxes, Masks]: ...
def selective_search(
    image: Array | Image,
    mode: Mode = "fast",
    *,
    max_boxes: int | None = None,
    ranking: Ranking = "learned",
    seed: int = 0,
    masks: bool = False,
    mask: Array | None = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    range: Range = None,
    device: str = "auto",
    threads: int = 0,
) -> Boxes | tuple[Boxes, Masks]:
    """Proposes boxes around the objects in one image (Uijlings and others, 2013).

    Args:
        mode: The paper's settings. "quality" gives more boxes than "fast", in more time.
        max_boxes: Keep only this many of the best.
        ranking: By a score that was fitted to people's regions, or at random as in the paper.
        seed: Another seed gives another order.
        masks: Also return each box's region. The other keywords are those of `segment`.

    Returns:
        A NumPy array with a row x_min, y_min, x_max, y_max for each box, best first. Both ends
        are inside the box.

    >>> image = np.zeros((60, 80), np.uint8)
    >>> image[10:40, 20:70] = 200
    >>> felzen.selective_search(image, max_boxes=2).shape
    (2, 4)
    """
    found, size = search(
        image,
        mask,
        (channel_axis, alpha, bgr, range),
        mode,
        ranking=ranking,
        seed=seed,
        max_boxes=max_boxes or 0,
        masks=masks,
        device=device,
        threads=threads,
    )
    return (found.boxes(), Masks(found, size)) if masks else found.boxes()
