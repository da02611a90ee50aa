"""Measures what `felzen video --smoothing` does to flicker on the first 200 frames of a clip.

usage: flicker.py FELZEN CLIP
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def outlines(labels: NDArray[np.int32]) -> NDArray[np.bool_]:
    corner = labels[:-1, :-1]
    return np.asarray((corner != labels[1:, :-1]) | (corner != labels[:-1, 1:]))


def main(felzen: str, clip: str) -> None:
    print("| Smoothing | Pixels that change id | Outline pixels that vanish | Segments |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        start = Path(scratch, "start.mkv")
        cut = ["-i", clip, "-frames:v", "200", "-an", "-c", "copy", str(start)]
        subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *cut], check=True)
        for smoothing in ("0", "0.25", "0.5", "0.9"):
            options = ["--labels", scratch, "--format", "npy", "--smoothing", smoothing]
            subprocess.run([felzen, "video", str(start), *options], check=True, capture_output=True)
            frames = (np.load(path) for path in sorted(Path(scratch).glob("*.npy")))
            rows = [
                ((a != b).mean(), 1 - outlines(b)[outlines(a)].mean(), len(np.unique(b)))
                for a, b in itertools.pairwise(frames)
            ]
            ids, lines, segments = np.mean(rows, axis=0)
            print(f"| {smoothing} | {ids:.1%} | {lines:.1%} | {segments:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
