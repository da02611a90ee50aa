"""Tells type checkers that results come in the input's library. At run time this does nothing."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from felzen._image import Image
from felzen._inputs import Array

P = ParamSpec("P")
A = TypeVar("A", bound=Array)
Images: TypeAlias = Array | Sequence[Array]
Labels: TypeAlias = NDArray[np.int32]
Picture: TypeAlias = NDArray[np.uint8]


class Labeller(Protocol[P]):
    @overload
    def __call__(self, image: NDArray[Any] | Image, *a: P.args, **k: P.kwargs) -> Labels: ...
    @overload
    def __call__(self, image: A, *a: P.args, **k: P.kwargs) -> A: ...
    @overload
    def __call__(
        self, image: Sequence[NDArray[Any] | Image], *a: P.args, **k: P.kwargs
    ) -> list[Labels]: ...
    @overload
    def __call__(self, image: Sequence[A], *a: P.args, **k: P.kwargs) -> list[A]: ...


class GraphLabeller(Protocol[P]):
    @overload
    def __call__(self, edges: NDArray[Any], *a: P.args, **k: P.kwargs) -> Labels: ...
    @overload
    def __call__(self, edges: A, *a: P.args, **k: P.kwargs) -> A: ...


class Painter(Protocol[P]):
    @overload
    def __call__(self, image: NDArray[Any] | Image, *a: P.args, **k: P.kwargs) -> Picture: ...
    @overload
    def __call__(self, image: A, *a: P.args, **k: P.kwargs) -> A: ...


def labels_images(function: Callable[Concatenate[Images, P], Images]) -> Labeller[P]:
    return cast("Labeller[P]", function)


def method_labels_images(method: Callable[Concatenate[Any, Images, P], Images]) -> Labeller[P]:
    return cast("Labeller[P]", method)


def labels_graph(function: Callable[Concatenate[Array, P], Array]) -> GraphLabeller[P]:
    return cast("GraphLabeller[P]", function)


def paints(function: Callable[Concatenate[Array, P], Array]) -> Painter[P]:
    return cast("Painter[P]", function)
