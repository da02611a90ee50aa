"""Times every method and stage on every kind of content, and through every interface.

Each row stands beside what it should be compared with, and the worst ratios come last. All runs on
one core. It needs a build with FELZEN_BENCHMARKS, and times Python if felzen is installed.
"""

import argparse
import importlib
import importlib.util
import json
import os
import re
import subprocess
import tempfile
import time
import timeit
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PRESETS = ["objects", "grains"]
Ratios = list[tuple[float, str]]


def output_of(*command: object, environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=True, env=environment)
    return done.stdout


def bytes_per_ms() -> float:
    source = np.ones(1 << 27, np.uint8)
    target = np.empty_like(source)
    seconds = min(timeit.repeat(lambda: np.copyto(target, source), number=1, repeat=5))
    return 2 * source.nbytes / seconds / 1000


def time_library(build: Path, photo: Path, size: str, methods: list[str], device: str) -> Ratios:
    """The floor is reading 3 bytes and writing 4 per pixel. Stages are compared with FH."""
    wanted = f"^{size}/({'|'.join(map(re.escape, methods))}|stage)/".replace(r"\-", "-")
    report = output_of(
        build / "bench" / "felzen_micro",
        f"--benchmark_filter={wanted}",
        "--benchmark_format=json",
        environment=os.environ | {"FELZEN_PHOTO": str(photo), "FELZEN_DEVICE": device},
    )
    times = {row["name"]: row["real_time"] for row in json.loads(report)["benchmarks"]}
    width, height = map(int, size.split("x"))
    floor = 7 * width * height / bytes_per_ms()
    ratios = []
    print(f"\n{'C++':44}{'ms':>11}{'x photo':>9}{'x floor':>9}")
    for name, ms in times.items():
        method = name.split("/")[1].replace("stage", methods[0])
        ratio = ms / times[f"{size}/{method}/photo/default"]
        print(f"{name:44}{ms:11.3f}{ratio:9.2f}{ms / floor:9.0f}", flush=True)
        ratios.append((ratio, name))
    return ratios


@dataclass
class Interfaces:
    """Each method gives the milliseconds per image, less decoding and writing."""

    felzen: Path
    pixels: NDArray[np.uint8]
    method: str
    device: str
    scratch: Path
    decode_ms: float = 0

    def run(self, *arguments: object) -> Any:
        choice = "--preset" if self.method in PRESETS else "--method"
        shared = (choice, self.method, "--device", self.device, "--threads", 1, "--json")
        return json.loads(output_of(self.felzen, *arguments, *shared))

    def library(self, size: str) -> float:
        rows = self.run("bench", self.scratch / "0.ppm", "--sizes", size, "--no-opencv")
        with_transfers = [row for row in rows if "transfers" in row["engine"]]
        return float((with_transfers or rows)[0]["median_ms"])

    def segment(self) -> float:
        """The whole process, less one that only starts."""
        times = []
        for _ in range(5 if self.pixels.size < 10**7 else 1):
            start = time.perf_counter()
            output_of(self.felzen, "--version")
            middle = time.perf_counter()
            ms = self.run("segment", self.scratch / "0.ppm", "-o", self.scratch / "l.tif")["ms"]
            whole = 1000 * (time.perf_counter() - 2 * middle + start)
            times.append(whole - ms["decode"] - ms["encode"])
        return float(np.median(times))

    def batch(self, folder: Path) -> float:
        report = self.run("batch", folder, "-o", self.scratch / self.method, "--format", "tif")
        self.decode_ms = report["ms"]["decode"]["mean"]
        files = self.decode_ms + report["ms"]["write"]["mean"]
        return float(1000 / report["images_per_second"] - files)

    def video(self, folder: Path) -> float:
        """With stable ids. Stages share the core here, so the time to decode is `batch`'s."""
        return float(1000 / self.run("video", folder)["fps"] - self.decode_ms)

    def python(self) -> float:
        felzen = importlib.import_module("felzen")
        options = felzen.preset(self.method) if self.method in PRESETS else {"method": self.method}
        segment = felzen.Segmenter(device=self.device, threads=1, **options)
        timer = timeit.Timer(lambda: segment(self.pixels))
        number, _ = timer.autorange()
        return 1000 * float(np.median(timer.repeat(3, number))) / number


def time_interfaces(build: Path, photo: Path, size: str, methods: list[str], device: str) -> Ratios:
    width, height = map(int, size.split("x"))
    whole = np.asarray(Image.open(photo).convert("RGB"))
    extra = ((0, max(0, height - whole.shape[0])), (0, max(0, width - whole.shape[1])), (0, 0))
    pixels = np.ascontiguousarray(np.pad(whole, extra, "symmetric")[:height, :width])
    ratios = []
    print(
        f"\n{size + ', x C++':24}{'C++ ms':>11}{'segment':>9}{'batch':>9}{'video':>9}{'Python':>9}"
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        Image.fromarray(pixels).save(scratch / "0.ppm")
        folder = scratch / "copies"
        folder.mkdir()
        for index in range(int(np.clip(1e7 / (width * height), 2, 2000))):
            os.link(scratch / "0.ppm", folder / f"{index}.ppm")
        for method in methods:
            through = Interfaces(build / "felzen", pixels, method, device, scratch)
            base = through.library(size)
            times = {
                "segment": through.segment(),
                "batch": through.batch(folder),
                "video": through.video(folder),
            }
            if importlib.util.find_spec("felzen"):
                times["Python"] = through.python()
            print(
                f"{method:24}{base:11.3f}",
                *(f"{ms / base:8.2f}" for ms in times.values()),
                flush=True,
            )
            ratios += [(ms / base, f"{size}/{method}/{way}") for way, ms in times.items()]
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--photo", type=Path, default=ROOT / "docs" / "sample.jpg")
    parser.add_argument(
        "--sizes", nargs="+", default=["32x32", "481x321", "1920x1080", "7680x4320"]
    )
    parser.add_argument("--methods", nargs="+", help="methods and presets; by default all")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    methods = (
        options.methods
        or output_of(options.build / "felzen", "eval", "--list-methods").split() + PRESETS
    )
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    worst: dict[str, Ratios] = {"against a photograph": [], "against C++": []}
    for size in options.sizes:
        for ratios, measure in zip(worst.values(), (time_library, time_interfaces), strict=True):
            ratios += measure(options.build, options.photo, size, methods, options.device)
    for title, ratios in worst.items():
        print(f"\nWorst {title}:")
        for ratio, name in sorted(ratios, reverse=True)[:8]:
            print(f"{ratio:7.2f}  {name}")


if __name__ == "__main__":
    main()
