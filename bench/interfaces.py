"""One method or stage through each interface, and through scikit-image."""

import importlib
import importlib.util
import json
import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PRESETS = ["objects", "grains"]
MERGES = ["distance", "msrm"]
TABLES = {
    "statistics": "--stats",
    "adjacency": "--adjacency",
    "polygons": "--polygons",
    "rle": "--coco",
}
STYLES = ["boundaries", "mean", "random", "overlay"]
FEATURES = ["tree", "proposals", "steady", "bands", "strips", "volume", "supervoxels"]
Measure = Callable[[], float]


def output_of(*command: object, environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=True, env=environment)
    return done.stdout


def optional_module(name: str) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def fitted(photo: Path, size: str) -> NDArray[np.uint8]:
    width, height = map(int, size.split("x"))
    whole = np.asarray(Image.open(photo).convert("RGB"))
    extra = ((0, max(0, height - whole.shape[0])), (0, max(0, width - whole.shape[1])), (0, 0))
    return np.ascontiguousarray(np.pad(whole, extra, "symmetric")[:height, :width])


def warm_ms(call: Callable[[], object]) -> list[float]:
    once = timeit.timeit(call, number=1)
    return [1000 * run for run in timeit.repeat(call, number=1, repeat=max(1, int(0.3 / once)))]


@dataclass
class Workload:
    """A photograph as an array, and as a file."""

    build: Path
    device: str
    pixels: NDArray[np.uint8]
    scratch: Path

    def __post_init__(self) -> None:
        self.file = self.scratch / "0.ppm"
        self.size = f"{self.pixels.shape[1]}x{self.pixels.shape[0]}"
        Image.fromarray(self.pixels).save(self.file)

    def copies(self, ms_each: float) -> Path:
        """A folder of enough copies to take a second."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for index in range(int(np.clip(1000 / ms_each, 2, 2000))):
            os.link(self.file, folder / f"{index}.ppm")
        return folder

    def run(self, *arguments: object) -> Any:
        shared = ("--device", self.device, "--threads", 1, "--json")
        return json.loads(output_of(self.build / "felzen", *arguments, *shared))


@dataclass
class Method:
    """Each measure gives the milliseconds per image, less decoding and writing."""

    name: str
    on: Workload
    decode_ms: float = 0
    library_ms: float = 1

    def measures(self) -> dict[str, Measure]:
        ways = {
            "C++": self.library,
            "segment": self.segment,
            "batch": self.batch,
            "video": self.video,
        }
        if optional_module("felzen"):
            ways["Python"] = self.python
        return dict(ways)

    def peer(self) -> Callable[[], object] | None:
        theirs = importlib.import_module("skimage.segmentation")
        return {
            "fh": lambda: theirs.felzenszwalb(self.on.pixels, 300),
            "slic": lambda: theirs.slic(self.on.pixels, 1024, sigma=0.8),
        }.get(self.name)

    def kind(self) -> str:
        return "preset" if self.name in PRESETS else "merge" if self.name in MERGES else "method"

    def run(self, *arguments: object) -> Any:
        return self.on.run(*arguments, f"--{self.kind()}", self.name)

    def library(self) -> float:
        quickly = ("--no-opencv", "--seconds", 0.3)
        rows = self.run("bench", self.on.file, "--sizes", self.on.size, *quickly)
        with_transfers = [row for row in rows if "transfers" in row["engine"]]
        self.library_ms = float((with_transfers or rows)[0]["median_ms"])
        return self.library_ms

    def segment(self) -> float:
        """The whole process, less one that only starts."""
        times = []
        for _ in range(9 if self.library_ms < 30 else 1):
            start = time.perf_counter()
            output_of(self.on.build / "felzen", "--version")
            middle = time.perf_counter()
            ms = self.run("segment", self.on.file, "-o", self.on.scratch / "l.tif")["ms"]
            whole = 1000 * (time.perf_counter() - 2 * middle + start)
            times.append(whole - ms["decode"] - ms["encode"])
        return float(np.median(times))

    def batch(self) -> float:
        with tempfile.TemporaryDirectory() as output:
            report = self.run(
                "batch", self.on.copies(self.library_ms), "-o", output, "--format", "tif"
            )
        self.decode_ms = report["ms"]["decode"]["mean"]
        files = self.decode_ms + report["ms"]["write"]["mean"]
        return float(1000 / report["images_per_second"] - files)

    def video(self) -> float:
        """With stable ids. Stages share the core here, so the time to decode is `batch`'s."""
        return float(
            1000 / self.run("video", self.on.copies(self.library_ms))["fps"] - self.decode_ms
        )

    def python(self) -> float:
        felzen = optional_module("felzen")
        options = felzen.preset(self.name) if self.name in PRESETS else {self.kind(): self.name}
        segment = felzen.Segmenter(device=self.on.device, threads=1, **options)
        return float(np.median(warm_ms(lambda: segment(self.on.pixels))))


@dataclass
class Stage:
    """A table or a picture of FH's labels, at its least time. A command's includes writing it."""

    name: str
    on: Workload
    library: Measure

    def __post_init__(self) -> None:
        self.on.run("segment", self.on.file, "-o", self.on.scratch / "l.npy")
        self.labels = np.load(self.on.scratch / "l.npy")

    def measures(self) -> dict[str, Measure]:
        ways = {"C++": self.library, "segment": self.segment}
        if optional_module("felzen"):
            ways["Python"] = self.python
        return ways

    def peer(self) -> Callable[[], object] | None:
        theirs, pixels, labels = importlib.import_module("skimage"), self.on.pixels, self.labels + 1
        columns = ["label", "area", "bbox", "centroid", "intensity_mean"]
        return {
            "statistics": lambda: theirs.measure.regionprops_table(labels, pixels, columns),
            "boundaries": lambda: theirs.segmentation.mark_boundaries(pixels, labels),
            "random": lambda: theirs.color.label2rgb(labels),
        }.get(self.name)

    def segment(self) -> float:
        if self.name in TABLES:
            ending = {"polygons": "geojson", "rle": "json"}.get(self.name, "csv")
            output = [TABLES[self.name], self.on.scratch / f"table.{ending}"]
        else:
            output = ["--style", self.name, "--preview", self.on.scratch / "picture.jpg"]
        return float(self.on.run("segment", self.on.file, *output)["ms"]["encode"])

    def python(self) -> float:
        felzen, pixels = optional_module("felzen"), self.on.pixels
        if self.name in ["polygons", "rle"]:
            return min(warm_ms(lambda: getattr(felzen, self.name)(self.labels)))
        call, *arguments = {
            "statistics": (felzen.statistics, pixels, self.labels),
            "adjacency": (felzen.adjacency, self.labels),
        }.get(self.name, (felzen.render, pixels, self.labels, self.name))
        return min(warm_ms(lambda: call(*arguments, device=self.on.device, threads=1)))
