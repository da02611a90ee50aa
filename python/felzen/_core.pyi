from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

version: str
built_with_cuda: bool
max_pixels: int
defaults: dict[str, Any]

@final
class Options:
    @property
    def method(self) -> str: ...
    def __init__(self, keywords: dict[str, float | str], /) -> None: ...

@final
class Variants:
    def __init__(self, keywords: dict[str, Any], /) -> None: ...
    def __len__(self) -> int: ...
    @property
    def method(self) -> str: ...

@final
class Hierarchy:
    def __init__(self, leaves: object, linkage: object, merges: int, start: int, /) -> None: ...
    @property
    def start_label(self) -> int: ...
    @property
    def warning(self) -> str: ...
    @property
    def merges(self) -> int: ...
    @property
    def leaves(self) -> NDArray[np.int32]: ...
    def linkage(self) -> NDArray[np.float64]: ...
    def cut(self, regions: int, cost: float, /) -> tuple[NDArray[np.int32], int]: ...
    def boundary_strength(self) -> NDArray[np.float32]: ...

@final
class Proposals:
    def boxes(self) -> NDArray[np.int32]: ...
    def areas(self) -> NDArray[np.int64]: ...
    def mask(self, index: int, /) -> NDArray[np.bool_]: ...
    def leaves(self, index: int, /) -> list[int]: ...
    def first_labels(self) -> NDArray[np.int32]: ...
    def run_lengths(self) -> list[tuple[int, str]]: ...

@final
class Images:
    def __init__(
        self,
        samples: object,
        mask: object,
        markers: object,
        channel_axis: int | str | None,
        alpha: bool,
        bgr: bool,
        range: tuple[float, float] | str | None,
        /,
    ) -> None: ...
    @property
    def shape(self) -> list[int]: ...

@final
class Workspace:
    def __init__(self, device: str, threads: int, /) -> None: ...
    def segment(
        self,
        images: Sequence[Images],
        labels: Sequence[object],
        variants: Variants,
        stream: int,
        /,
    ) -> str: ...
    def segment_graph(
        self, edges: object, labels: object, options: Options, stream: int, /
    ) -> None: ...
    def render(
        self, image: Images, labels: object, style: str, picture: object, stream: int, /
    ) -> None: ...
    def statistics(
        self, images: Images, labels: object, stream: int, /
    ) -> list[tuple[NDArray[Any], ...]]: ...
    def adjacency(
        self, images: Images | None, labels: object, stream: int, /
    ) -> list[tuple[NDArray[Any], ...]]: ...
    def merge_tree(self, image: Images, options: Options, stream: int, /) -> Hierarchy: ...
    def propose(
        self,
        image: Images,
        mode: str,
        ranking: str,
        seed: int,
        max_boxes: int,
        sigma: float,
        scales: Sequence[float],
        min_size: int,
        masks: bool,
        stream: int,
        /,
    ) -> Proposals: ...

@final
class Frame:
    @property
    def index(self) -> int: ...
    @property
    def segments(self) -> int: ...
    @property
    def warning(self) -> str: ...
    @property
    def shape(self) -> tuple[int, int]: ...

@final
class Video:
    def __init__(
        self,
        options: Options,
        stable_ids: bool,
        smoothing: float,
        style: str | None,
        in_flight: int,
        output_on_gpu: bool,
        device: str,
        threads: int,
        /,
    ) -> None: ...
    @property
    def capacity(self) -> int: ...
    @property
    def in_flight(self) -> int: ...
    def set_options(self, options: Options, /) -> None: ...
    def submit(self, frame: Images, stream: int, /) -> None: ...
    def submit_nv12(
        self, luma: object, chroma: object, matrix: str, full_range: bool, stream: int, /
    ) -> None: ...
    def collect(self) -> Frame: ...
    def copy_out(self, frame: Frame, labels: object, picture: object, stream: int, /) -> None: ...

# Only builds with the command have Settings, Batch, read_image and the writers.
@final
class Settings:
    def __init__(
        self,
        options: Options,
        range: tuple[float, float] | str | None,
        page: int | None,
        channel_axis: int | None,
        /,
    ) -> None: ...

@final
class Batch:
    def __init__(
        self,
        settings: Settings,
        folder: Path,
        listed: Sequence[Path],
        output: Path,
        suffix: str,
        resume: bool,
        overwrite: bool,
        /,
    ) -> None: ...
    def files(self) -> list[tuple[Path, Path, Path, str]]: ...
    def parameters(self) -> str: ...
    def stamp(self, path: Path, /) -> int: ...
    def start(self, manifest: str, device: str, threads: int, /) -> None: ...
    def run(self, files: Sequence[object], /) -> list[tuple[str, Path, str]]: ...

def read_image(
    path: str | PathLike[str],
    page: int | None,
    channel_axis: int | None,
    level: int,
    bands: Sequence[int],
    /,
) -> tuple[Any, ...]: ...
def write_labels(path: str | PathLike[str], labels: object, georeferencing: object, /) -> None: ...
def write_polygons(
    path: str | PathLike[str],
    labels: object,
    image: Images,
    georeferencing: object,
    simplify: float,
    /,
) -> None: ...
def polygons(labels: object, simplify: float, /) -> tuple[NDArray[Any], ...]: ...
def run_lengths(labels: object, /) -> list[tuple[int, str]]: ...
def segment_volume(
    slices: Images,
    spacing: Sequence[float],
    options: Options,
    neighbours: int,
    labels: object,
    device: str,
    threads: int,
    stream: int,
    /,
) -> str: ...
def volume_statistics(
    slices: Images, labels: object, depth: int, threads: int, /
) -> list[NDArray[Any]]: ...
def volume_adjacency(labels: object, depth: int, threads: int, /) -> tuple[NDArray[Any], ...]: ...
def band_levels(image: Images, ranges: Sequence[object], /) -> NDArray[np.float32]: ...
def methods() -> list[tuple[str, str, list[tuple[Any, ...]], str, list[float]]]: ...
def takes(method: str, name: str, /) -> bool: ...
def presets() -> dict[str, str]: ...
def preset(
    name: str, changes: dict[str, float | str], markers: bool, /
) -> dict[str, float | str]: ...
def list_gpus() -> list[tuple[int, str, int, int, int]]: ...
def device_name(name: str, /) -> str: ...
def best_device(pixels: float, method: str, threads: int, /) -> str: ...
def empty_on_gpu(shape: Sequence[int], labels: bool, index: int, /) -> object: ...
