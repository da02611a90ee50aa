"""Times `felzen video`, `batch` and `segment` as whole processes, and names the slowest stage.

usage: pipelines.py FELZEN CLIP PHOTOS [DEVICE]

CLIP is any video, which is scaled to 1080p and 4K. PHOTOS is a folder of small JPEG files.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# What users run today: the same files in, the same files out.
PEER = """
import sys, pathlib, numpy, PIL.Image, skimage.segmentation
for name in sys.argv[2:]:
    image = numpy.asarray(PIL.Image.open(name))
    labels = skimage.segmentation.felzenszwalb(image, scale=300, sigma=0.8, min_size=20)
    out = pathlib.Path(sys.argv[1], pathlib.Path(name).name + ".png")
    PIL.Image.fromarray(labels.astype("uint16")).save(out, compress_level=1)
"""

Command = list[str | Path]


def seconds_for(*commands: Command) -> float:
    """Runs the commands at the same time."""
    start = time.perf_counter()
    running = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    if any(process.wait() for process in running):
        sys.exit(f"failed: {commands[0][:3]}")
    return time.perf_counter() - start


def report_of(command: Command) -> dict[str, Any]:
    done = subprocess.run([*command, "--json"], capture_output=True, check=True)
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def slowest_stage(report: dict[str, Any]) -> str:
    means = {name: ms["mean"] for name, ms in report["ms"].items() if name != "total"}
    name = max(means, key=means.__getitem__)
    return f"slowest stage: {name}, {means[name]:.2f} ms"


def time_video(felzen: Command, clip: str, scratch: Path) -> None:
    for size, frames in (("1920x1080", 240), ("3840x2160", 60)):
        scaled = scratch / f"{size}.mp4"
        encode = ["-s", size, "-frames:v", str(frames), "-an", "-preset", "veryfast"]
        seconds_for(["ffmpeg", "-nostdin", "-i", clip, *encode, "-pix_fmt", "yuv420p", scaled])
        report = report_of([felzen[0], "video", scaled, *felzen[1:]])
        print(f"{size} H.264 to labels in memory: {report['fps']:.1f} fps; {slowest_stage(report)}")


def time_batch(felzen: Command, photos: list[Path], scratch: Path) -> None:
    cores = len(os.sched_getaffinity(0))
    (scratch / "in").mkdir()
    for index in range(250 * cores):
        shutil.copy(photos[index % len(photos)], scratch / "in" / f"{index}.jpg")
    files = sorted((scratch / "in").iterdir())
    start = time.perf_counter()
    report = report_of([felzen[0], "batch", scratch / "in", "-o", scratch / "out", *felzen[1:]])
    ours = len(files) / (time.perf_counter() - start)
    print(f"batch: {ours:.0f} images/s; {slowest_stage(report)}")
    loops: list[Command] = [
        [sys.executable, "-c", PEER, scratch, *files[i::cores]] for i in range(cores)
    ]
    theirs = len(files) / seconds_for(*loops)
    print(
        f"scikit-image in {cores} processes: {theirs:.1f} images/s; felzen is {ours / theirs:.1f}x"
    )


def time_start_up(felzen: Command, photo: Path, scratch: Path) -> None:
    def median_ms(command: Command) -> float:
        return 1000 * statistics.median(seconds_for(command) for _ in range(9))

    ours = median_ms([felzen[0], "segment", photo, "-o", scratch / "one.png", *felzen[1:]])
    theirs = median_ms([sys.executable, "-c", PEER, scratch, photo])
    print(f"one image, whole process: {ours:.1f} ms")
    print(f"scikit-image script: {theirs:.0f} ms; felzen is {theirs / ours:.1f}x")


def main(program: str, clip: str, folder: str, device: str = "auto") -> None:
    felzen: Command = [program, "--device", device]
    photos = sorted(Path(folder).glob("*.jpg"))
    with tempfile.TemporaryDirectory() as name:
        time_video(felzen, clip, Path(name))
        time_batch(felzen, photos, Path(name))
        time_start_up(felzen, photos[0], Path(name))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
