"""The methods, presets and GPUs on offer."""

from typing import Any, NamedTuple

import numpy as np

from felzen import _core


class Parameter(NamedTuple):
    """A keyword argument that one method adds to `segment`."""

    name: str
    help: str
    default: float | str
    least: float
    greatest: float
    whole: bool
    words: tuple[str, ...]  #: The choices, if the value is a word.


class Method(NamedTuple):
    """A value of `method`."""

    name: str
    summary: str
    parameters: dict[str, Parameter]
    scale: str  #: The argument that sets how coarse the result is.
    scale_sweep: list[float]  #: Useful values of it, from fine to coarse.


class Gpu(NamedTuple):
    """A GPU that felzen can run on."""

    device: str  #: Its name as the `device` argument.
    name: str
    compute_capability: int  #: 90 for sm_90.
    multiprocessors: int
    memory_bytes: int


def methods() -> dict[str, Method]:
    """The segmentation methods, by name.

    >>> felzen.methods()["fh"].scale
    'k'
    """
    return {
        name: Method(name, summary, {row[0]: Parameter(*row) for row in rows}, scale, sweep)
        for name, summary, rows, scale, sweep in _core.methods()
    }


def presets() -> dict[str, str]:
    """What each preset is for, by name."""
    return _core.presets()


def preset(name: str, **changes: Any) -> dict[str, Any]:
    """A preset as keyword arguments for `segment`, `Segmenter` and the others.

    Args:
        name: One of `presets()`.
        **changes: Further arguments. They override the preset's, and drop those of its
            parameters that they leave without effect.

    >>> image = np.array([[0] * 50 + [90] * 50 + [255] * 50], np.uint8)
    >>> int(felzen.segment(image, **felzen.preset("objects", merge_to=2)).max())
    1
    """
    known = {key for method in methods().values() for key in method.parameters}
    steps = {key: value for key, value in changes.items() if key in known or key == "method"}
    # A list overrides what its first value would.
    steps = {key: np.ravel(value)[0] if np.ndim(value) else value for key, value in steps.items()}
    guided = changes.get("markers") is not None
    return _core.preset(name, steps, guided) | changes


def gpus() -> list[Gpu]:
    """The usable GPUs: none without a driver, or in a build without CUDA. This starts CUDA."""
    return [Gpu(f"cuda:{row[0]}", *row[1:]) for row in _core.list_gpus()]
