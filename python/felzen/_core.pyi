from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, final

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
        options: Options,
        scales: Sequence[float],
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
        self, image: Images, labels: object, stream: int, /
    ) -> tuple[NDArray[Any], ...]: ...
    def adjacency(self, labels: object, stream: int, /) -> tuple[NDArray[Any], ...]: ...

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

# Only builds with the command have Settings, Batch, read_image and write_labels.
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
    path: str | PathLike[str], page: int | None, channel_axis: int | None, /
) -> tuple[Any, ...]: ...
def write_labels(path: str | PathLike[str], labels: object, georeferencing: object, /) -> None: ...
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
