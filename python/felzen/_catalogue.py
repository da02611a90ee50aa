"""The methods and GPUs on offer."""

from typing import NamedTuple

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


def gpus() -> list[Gpu]:
    """The usable GPUs: none without a driver, or in a build without CUDA. This starts CUDA."""
    return [Gpu(f"cuda:{row[0]}", *row[1:]) for row in _core.list_gpus()]
