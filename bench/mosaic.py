"""Times `felzen segment --memory` on a mosaic of photographs, beside a small one in memory."""

import argparse
import itertools
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

TILE = 512
CELL = 3 * TILE


def write_mosaic(path: Path, photos: list[NDArray[np.uint8]], side: int) -> None:
    def tiles() -> Iterator[NDArray[np.uint8]]:
        for y, x in itertools.product(range(0, side, TILE), repeat=2):
            row, column = y // CELL, x // CELL
            photo = photos[(row + column) % len(photos)]
            top = (row * 37 + column * 101) % (photo.shape[0] - CELL + 1) + y % CELL
            left = (row * 59 + column * 83) % (photo.shape[1] - CELL + 1) + x % CELL
            yield photo[top : top + TILE, left : left + TILE]

    tifffile.imwrite(
        path, tiles(), shape=(side, side, 3), dtype="uint8", tile=(TILE, TILE), bigtiff=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help=f"at least {CELL} pixels each way")
    parser.add_argument("--felzen", default="build/felzen")
    parser.add_argument("--side", type=int, default=49152)
    parser.add_argument("--memory", default="4G")
    arguments = parser.parse_args()
    photos = [np.asarray(Image.open(path).convert("RGB")) for path in arguments.photos]
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "mosaic.tif")
        for side, memory in ((CELL * len(photos), "1000G"), (arguments.side, arguments.memory)):
            write_mosaic(image, photos, side)
            command = [arguments.felzen, "segment", str(image), "-o", f"{folder}/labels.tif"]
            start = time.perf_counter()
            done = subprocess.run(
                ["time", "-f", "%M %U %S", *command, "--memory", memory, "--json"],
                capture_output=True,
                check=True,
            )
            seconds = time.perf_counter() - start
            peak, user, system = map(float, done.stderr.split()[-3:])
            print(
                f"{side**2 / 1e6:.0f} megapixels: {seconds:.1f} s, {peak * 1024e-9:.2f} GB,",
                f"{seconds * 1e9 / side**2:.0f} ns per pixel,",
                f"{(user + system) * 1e9 / side**2:.0f} of CPU time,",
                json.loads(done.stdout),
                flush=True,
            )


if __name__ == "__main__":
    main()
