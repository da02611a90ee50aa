"""Times SLIC beside fast-slic's AVX2 class on one thread, and can write the peer's labels.

Needs fast-slic and Pillow. `felzen eval FOLDER --truth ...` scores the labels that it writes.
"""

import argparse
import json
import statistics
import tempfile
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from fast_slic.avx2 import SlicAvx2
from interfaces import ROOT, fitted, output_of
from numpy.typing import NDArray
from PIL import Image


def peer(image: NDArray[np.uint8], segments: int) -> Any:
    return SlicAvx2(segments, num_threads=1).iterate(image)


def race(image: NDArray[np.uint8], options: argparse.Namespace) -> tuple[float, float]:
    """The two take turns, and each one's least time counts."""
    with tempfile.NamedTemporaryFile(suffix=".ppm") as file:
        Image.fromarray(image).save(file.name)
        command = [options.felzen, "bench", file.name, "--sizes", options.size, "--json"]
        command += ["--no-opencv", "--device", "cpu", "--threads", 1, "--seconds", 0.3]
        command += ["--method", "slic", "--segments", options.segments]
        ours, theirs = [], []
        for _ in range(3):
            ours.append(json.loads(output_of(*command))[0]["median_ms"])
            runs = timeit.repeat(lambda: peer(image, options.segments), number=1, repeat=3)
            theirs.append(1000 * statistics.median(runs))
    return min(ours), min(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--felzen", type=Path, default=ROOT / "build" / "felzen")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--segments", type=int, default=1024)
    parser.add_argument(
        "--labels", type=Path, metavar="FOLDER", help="write labels, and time nothing"
    )
    options = parser.parse_args()
    for photo in options.photos:
        if options.labels:
            options.labels.mkdir(parents=True, exist_ok=True)
            labels = peer(np.array(Image.open(photo).convert("RGB")), options.segments)
            np.save(options.labels / f"{photo.stem}.npy", labels.astype(np.int32))
        else:
            ours, theirs = race(fitted(photo, options.size), options)
            print(f"{photo.name}: {ours:.1f} ms beside {theirs:.1f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
