"""Trees, proposals, steady video, bands, strips and volumes through each interface."""

import itertools
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from interfaces import Measure, Workload, optional_module, warm_ms
from numpy.typing import NDArray
from PIL import Image


@dataclass
class Feature:
    """Its inputs are those that subjects.cpp makes. A command's time is what it reports itself."""

    name: str
    on: Workload
    library: Measure

    def measures(self) -> dict[str, Measure]:
        ways = {"C++": self.library, "video" if self.name == "steady" else "segment": self.command}
        if optional_module("felzen") and self.name != "strips":
            ways["Python"] = self.python
        return ways

    def peer(self) -> Callable[[], object] | None:
        return None

    def array(self) -> NDArray[np.uint8]:
        pixels = self.on.pixels
        if self.name == "bands":
            return np.dstack([np.roll(pixels, -shift, 1) for shift in range(4)])
        if self.name not in ["volume", "supervoxels"]:
            return pixels
        height, width = pixels.shape[0] // 4, pixels.shape[1] // 4
        middle = np.pad(pixels[height:, width:, 0], (0, 16), "wrap")
        return np.stack([middle[z : z + height, z : z + width] for z in range(16)])

    def frames(self) -> list[NDArray[np.uint8]]:
        return [self.on.pixels, np.roll(self.on.pixels, -2, 1)]

    def command(self) -> float:
        folder = self.on.scratch / self.name
        folder.mkdir(exist_ok=True)
        if self.name == "steady":
            for index, frame in enumerate(4 * self.frames()):
                Image.fromarray(frame).save(folder / f"{index}.ppm")
            stages = self.on.run("video", folder, "--smoothing", 0.5)["ms"]
            return float(
                sum(stages[name]["median"] for name in ["input", "segment", "look", "track"])
            )
        if self.name == "proposals":
            return self.propose(folder / "boxes.csv")
        file = folder / ("in.tif" if self.name == "strips" else "in.npy")
        if self.name == "strips":
            Image.fromarray(self.on.pixels).save(file)
        else:
            np.save(file, self.array())
        flags: dict[str, list[object]] = {
            "tree": ["--preset", "objects", "--tree", folder / "tree.npz"],
            "bands": ["--channel-axis", -1],
            # Just too little for the worst case in memory.
            "strips": ["--memory", f"{24 + self.on.pixels.size // 40_000}M"],
            "volume": ["--axes", "zyx"],
            "supervoxels": ["--axes", "zyx", "--method", "slic"],
        }
        report = self.on.run("segment", file, "-o", folder / "l.npy", *flags[self.name])
        return float(report["ms"]["segment"])

    def propose(self, boxes: Path) -> float:
        words: list[str | Path] = [self.on.build / "felzen", "propose", self.on.file, "-o", boxes]
        words += ["--device", self.on.device, "--threads", "1"]
        done = subprocess.run(words, capture_output=True, text=True, check=True)
        return float(re.findall(r"in ([\d.]+) ms", done.stderr)[0])

    def python(self) -> float:
        felzen, array = optional_module("felzen"), self.array()
        where: dict[str, Any] = {"device": self.on.device, "threads": 1}
        if self.name == "steady":
            video = felzen.VideoSegmenter(smoothing=0.5, in_flight=1, **where)
            results = video.map(itertools.cycle(self.frames()))
            return min(warm_ms(lambda: next(results)))
        calls: dict[str, Callable[[], object]] = {
            "tree": lambda: felzen.merge_tree(array, **where),
            "proposals": lambda: felzen.selective_search(array, **where),
            "bands": lambda: felzen.segment(array, channel_axis=-1, **where),
            "volume": lambda: felzen.segment(array, axes="zyx", **where),
            "supervoxels": lambda: felzen.slic(array, axes="zyx", **where),
        }
        return min(warm_ms(calls[self.name]))
