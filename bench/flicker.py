"""Measures how steady the segments of `felzen video` are. Needs OpenCV's Python package.

usage: flicker.py [--size 640x360] [--frames 200] [--smoothing 0 0.5] FELZEN FILE...

A FILE is a clip, whose motion OpenCV's DIS flow estimates, or a JPEG photograph. That becomes a pan
and zoom with sensor noise, stored as H.264, whose motion is known.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: For a frame's number, each pixel's (x, y) in the frame before.
Motion: TypeAlias = Callable[[int], Array]
SETTLING_FRAMES = 10
FAINT_CONTRAST = 1.5


def ffmpeg(*arguments: object, frames: bytes = b"") -> bytes:
    return subprocess.check_output(["ffmpeg", "-v", "error", *map(str, arguments)], input=frames)


def decode(clip: Path, width: int, height: int, count: int) -> Array:
    raw = ffmpeg("-i", clip, "-frames:v", count, "-s", f"{width}x{height}", "-pix_fmt", "rgb24",
                 "-f", "rawvideo", "-")  # fmt: skip
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def places(frames: Array) -> Array:
    return np.moveaxis(np.indices(frames.shape[1:3])[::-1], 0, -1)


def estimated_motion(frames: Array) -> Motion:
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    grey = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]
    return lambda t: places(frames) + flow.calc(grey[t], grey[t - 1], np.empty(0))


def pan(photo: Path, width: int, height: int, count: int, clip: Path) -> tuple[Array, Motion]:
    pixels = cv2.imread(str(photo))[..., ::-1]
    scale = 1.5 * max(width / pixels.shape[1], height / pixels.shape[0])
    pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    steps = np.linspace(0, 1, count)
    zoom = 1.1 - 0.25 * steps
    corner = np.stack([0.4 * width * steps, height * (0.2 + 0.1 * np.sin(6 * steps))], 1)
    noise = np.random.default_rng(0)

    def film(t: int) -> bytes:
        view = np.c_[zoom[t] * np.eye(2), corner[t]]
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        clean = cv2.warpAffine(pixels, view, (width, height), flags=flags)
        return bytes(noise.normal(clean, 3).clip(0, 255).astype(np.uint8))

    ffmpeg("-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-i", "-",
           "-pix_fmt", "yuv420p", clip, frames=b"".join(map(film, range(count))))  # fmt: skip
    frames = decode(clip, width, height, count)
    return frames, lambda t: (places(frames) * zoom[t] + corner[t] - corner[t - 1]) / zoom[t - 1]


def score(frame: Array, ids: Array, last_ids: Array, origins: Array) -> list[float]:
    x, y = np.moveaxis(np.rint(origins).astype(int), -1, 0)
    seen = (x >= 0) & (x < ids.shape[1]) & (y >= 0) & (y < ids.shape[0])
    changed = last_ids[y[seen], x[seen]] != ids[seen]

    blurred = cv2.GaussianBlur(frame.astype(np.float32), (9, 9), 0.8)
    steps = [np.diff(blurred, axis=axis)[np.diff(ids, axis=axis) != 0] for axis in (0, 1)]
    faint = np.linalg.norm(np.concatenate(steps), axis=1) < FAINT_CONTRAST

    _, segment, areas = np.unique(ids.ravel(), return_inverse=True, return_counts=True)
    colours = (frame - frame.mean((0, 1))).reshape(-1, 3)
    between = sum((np.bincount(segment, channel) ** 2 / areas).sum() for channel in colours.T)
    return [changed.mean(), faint.mean(), between / (colours**2).sum(), len(areas)]


def report(felzen: str, name: str, frames: Array, motion: Motion, strengths: list[str]) -> None:
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    for strength in strengths:
        with tempfile.TemporaryDirectory() as folder:
            options = ["--size", size, "--smoothing", strength, "--format", "npy"]
            command = [felzen, "video", "-", *options, "--labels", folder]
            subprocess.run(command, input=frames.tobytes(), check=True, capture_output=True)
            ids = [np.load(path, "r") for path in sorted(Path(folder).iterdir())]
            scored = range(SETTLING_FRAMES, len(frames))
            rows = [score(frames[t], ids[t], ids[t - 1], motion(t)) for t in scored]
        change, faint, explained, count = np.mean(rows, 0)
        print(
            f"| {name} | {strength} | {change:.1%} | {faint:.1%} | {explained:.3f} | {count:.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("felzen")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--size", default="640x360")
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--smoothing", nargs="+", default=["0", "0.5"])
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    print("| Clip | Smoothing | Change | Faint | Explained | Segments |\n" + "|---" * 6 + "|")
    for path in arguments.files:
        if path.suffix.lower() in (".jpg", ".jpeg"):
            with tempfile.NamedTemporaryFile(suffix=".mp4") as clip:
                frames, motion = pan(path, width, height, arguments.frames, Path(clip.name))
        else:
            frames = decode(path, width, height, arguments.frames)
            motion = estimated_motion(frames)
        report(arguments.felzen, path.stem, frames, motion, arguments.smoothing)


if __name__ == "__main__":
    main()
