"""What the tests of `felzen video` share."""

import functools
import json
import subprocess
import time
from pathlib import Path

import numpy as np
import tifffile

PATTERN = ("-f", "lavfi", "-i", "testsrc2=size=160x96:rate=30000/1001")
# One segment has no outlines, so `-o -` gives the frames as felzen sees them.
AS_SEEN = ("-o", "-", "--k", "1e9")


def ffmpeg(*arguments, **keywords):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, **keywords).stdout


@functools.cache
def keep_times():
    """The option that neither drops nor repeats frames. FFmpeg 5.1 renamed it."""
    return ("-fps_mode" if b"-fps_mode" in ffmpeg("-h", "long") else "-vsync", "passthrough")


def make_clip(name="clip.mp4", frames=24):
    ffmpeg(*PATTERN, "-frames:v", frames, "-pix_fmt", "yuv420p", "-movflags", "faststart", name)
    return name


def probe(name):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", name]
    return json.loads(subprocess.check_output(command))["streams"][0]


def frame_count(name):
    return int(probe(name)["nb_read_frames"])


def as_frames(raw, width, height):
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def frames_of(name, width, height):
    raw = ffmpeg("-i", name, *keep_times(), "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return as_frames(raw, width, height)


def labels_in(folder):
    return [tifffile.imread(path) for path in sorted(Path(folder).glob("[0-9]*.tif"))]


def partition(labels):
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse].reshape(labels.shape)


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
