"""One segmentation at every scale."""

import functools
import math
import os
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from felzen import _core
from felzen._catalogue import preset
from felzen._errors import FileError, InvalidInput
from felzen._files import PathLike
from felzen._frameworks import framework_of
from felzen._image import Image
from felzen._inputs import Array, ChannelAxis, Range, read_images
from felzen._placement import SHARED
from felzen._segment import warn_caller

_VERSION = 1
_ARRAYS = ("leaves", "linkage", "merges", "start_label")


class MergeTree:
    """An image's finest segments, and the order in which they merge. Its arrays are NumPy's.

    `merge_tree` and `MergeTree.load` make one. It pickles.
    """

    def __init__(self, core: _core.Hierarchy) -> None:
        self._core = core

    @property
    def leaves(self) -> NDArray[np.int32]:
        """Each pixel's finest segment, from 0, or -1 where masked. It is read-only."""
        return self._core.leaves

    @functools.cached_property
    def linkage(self) -> NDArray[np.float64]:
        """The merges as `scipy.cluster.hierarchy` takes them. Their heights never fall.

        Areas that a mask keeps apart are joined in the last rows, which `cut` leaves out.
        """
        return self._core.linkage()

    def cut(self, *, segments: int | None = None, cost: float | None = None) -> NDArray[np.int32]:
        """The labels that `merge_to=segments` or `merge_cost=cost` gives. Pass one of the two."""
        if (segments is None) == (cost is None):
            raise InvalidInput("pass either segments or cost")
        if segments is not None and not (0 < segments < 2**31 and segments == int(segments)):
            raise InvalidInput(f"segments must be a whole number from 1 up, not {segments}")
        labels, count = self._core.cut(int(segments or 0), math.inf if cost is None else cost)
        if segments not in (None, count):
            warnings.warn(
                f"this tree has no cut into {segments}, so there are {count}", stacklevel=2
            )
        return labels

    def boundary_strength(self) -> NDArray[np.float32]:
        """For each pixel, the greatest cost at which it joins its right or its lower neighbour."""
        return self._core.boundary_strength()

    def save(self, path: PathLike) -> None:
        """Writes the .npz file that `felzen segment --tree` writes, whole or not at all."""
        target = Path(path).resolve()
        with tempfile.TemporaryDirectory(prefix=".felzen-partial-", dir=target.parent) as folder:
            np.savez_compressed(f"{folder}/tree.npz", version=_VERSION, **self.__getstate__())
            os.replace(f"{folder}/tree.npz", target)

    @classmethod
    def load(cls, path: PathLike) -> "MergeTree":
        """Reads such a file. Raises `FileError` for any other."""
        tree = cls.__new__(cls)
        try:
            with open(path, "rb") as file, np.load(file) as stored:
                if stored["version"] != _VERSION:
                    raise ValueError("it was written by a newer felzen")
                tree.__setstate__({name: stored[name] for name in _ARRAYS})
        except (
            OSError,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise FileError(f"{path}: cannot be read as a merge tree: {error}") from error
        return tree

    def __getstate__(self) -> dict[str, Any]:
        values = self.leaves, self.linkage, self._core.merges, self._core.start_label
        return dict(zip(_ARRAYS, values, strict=True))

    def __setstate__(self, state: dict[str, Any]) -> None:
        leaves, linkage, merges, start_label = (state[name] for name in _ARRAYS)
        self._core = _core.Hierarchy(leaves, linkage, int(merges), int(start_label))


def merge_tree(
    image: Array | Image,
    *,
    mask: Array | None = None,
    channel_axis: ChannelAxis = "auto",
    alpha: bool = False,
    bgr: bool = False,
    range: Range = None,
    device: str = "auto",
    threads: int = 0,
    **options: float | str,
) -> MergeTree:
    """Segments one image finely, and records every merge down to a single region.

    Args:
        **options: As for `segment`, except that they start from the preset "objects". `merge`
            chooses the rule, and `MergeTree.cut` takes the place of its threshold.

    >>> image = np.repeat(np.uint8([[0, 40, 255]]), 50, 1)
    >>> tree = felzen.merge_tree(image, sigma=0)
    >>> tree.cut(segments=2)[0, ::50].tolist(), tree.linkage[:, :2].tolist()
    ([0, 0, 1], [[0.0, 1.0], [2.0, 3.0]])
    """
    for name in options:
        if name.startswith("merge_") and name != "merge_descriptor":
            raise InvalidInput(f"{name} has no effect on a whole tree: use its cut()")
    if options.get("merge") == "none":
        raise InvalidInput('a tree needs a way of merging, not merge="none"')
    parsed = _core.Options(preset("objects", **options))
    framework = framework_of(image)
    images = read_images(framework, image, mask, (channel_axis, alpha, bgr, range))
    workspace = SHARED.get(device, threads, framework.gpu, math.prod(images.shape), parsed.method)
    core = workspace.merge_tree(images, parsed, framework.stream)
    if core.warning:
        warn_caller(core.warning)
    return MergeTree(core)
