#!/usr/bin/env python3
"""Scores the preset `objects` on enlarged validation images of BSDS500.

    bench/enlarged.py BSDS500/data [--factors 1 4 7] [--first N]

The factors 4 and 7 give about as many pixels as 1080p and 4K. Labels are reduced again for scoring.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

COSTS = "0.7,1,1.4,2,3,4.5"


def score(felzen: Path, data: Path, split: str, factor: int, first: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("large", "small"):
            Path(scratch, folder).mkdir()
        for path in sorted((data / "images" / split).glob("*.jpg"), key=lambda p: p.stem)[:first]:
            image = Image.open(path)
            size = (image.width * factor, image.height * factor)
            image.resize(size, Image.Resampling.BICUBIC).save(f"{scratch}/large/{path.stem}.ppm")
        batch = [str(felzen), "batch", "large", "-o", "labels", "--preset", "objects"]
        subprocess.run([*batch, "--merge-cost", COSTS], cwd=scratch, check=True)
        for path in Path(scratch, "labels").glob("*.png"):
            labels = np.asarray(Image.open(path))[factor // 2 :: factor, factor // 2 :: factor]
            np.save(f"{scratch}/small/{path.stem}.npy", labels.astype(np.int32))
        scoring = [str(felzen), "eval", f"{scratch}/small", "--first", str(first), "--json"]
        scoring += ["--truth", str(data / "groundTruth" / split)]
        best = json.loads(subprocess.check_output(scoring))["ods"]
    return f"{factor}x: boundary F {best['f']:.3f}, covering {best['covering']:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--factors", type=int, nargs="+", default=[1, 4, 7])
    parser.add_argument("--first", type=int, default=100)
    parser.add_argument("--split", default="val")
    parser.add_argument("--felzen", type=Path, default=Path(__file__).parents[1] / "build/felzen")
    given = parser.parse_args()
    for factor in given.factors:
        print(score(given.felzen.resolve(), given.data, given.split, factor, given.first))


if __name__ == "__main__":
    main()
