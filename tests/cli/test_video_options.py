"""An option of `video` either has an effect or is an error."""

import os
from pathlib import Path

import pytest
from PIL import Image
from video_support import PATTERN, ffmpeg, make_clip, probe


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("clip.mp4 -o out.mp4 --fps 10", "--fps is for images"),
        ("clip.mp4 -o out.mp4 --format png", "--labels"),
        ("clip.mp4 -o out.mp4 --overwrite", "--labels"),
        ("clip.mp4 -o out.mp4 --no-stable-ids", "--labels"),
        ("clip.mp4 -o out.mp4 --start-label 1", "--labels"),
        ("clip.mp4 -o out.mp4 --pixel-format gray", "--size"),
        ("clip.mp4 -o out.mp4 --timeout 5", "URLs"),
        ("clip.mp4 --labels l --style mean", "-o or --show"),
        ("%d.png -o out.mp4 --size 8x8", "raw frames"),
        ("%d.png -o out.mp4 --pixel-format gray", "raw frames"),
        ("%d.png -o out.mp4 --timeout 5", "URLs"),
        ("- -o out.mp4 --size 8x8 --pixel-format grey", "-pix_fmts"),
    ],
)
def test_an_option_without_effect_is_refused(felzen, photos, line, named):
    make_clip(frames=2)
    Image.fromarray(photos()).save("1.png")
    done = felzen.run("video", *line.split(), input=b"")
    assert done.returncode == 2
    assert named in done.stderr.decode()
    assert sorted(os.listdir()) == ["1.png", "clip.mp4"]


@pytest.mark.parametrize("name", ["bare.h264", "bare.mjpeg"])
def test_fps_sets_the_rate_of_a_stream_without_a_container(felzen, name):
    ffmpeg(*PATTERN, "-frames:v", 10, name)
    felzen("video", name, "--fps", 5, "-o", "out.mp4")
    stream = probe("out.mp4")
    assert (stream["avg_frame_rate"], float(stream["duration"])) == ("5/1", 2)


def test_size_does_not_turn_a_container_into_raw_frames(felzen):
    clip = make_clip()
    assert "does not resize" in felzen.error("video", clip, "--size", "8x8", "-o", "out.mp4")
    assert not Path("out.mp4").exists()
    for name in ("frames.rgb", "frames.yuv", "frames.raw", "frames"):
        Path(name).write_bytes(bytes(2 * 8 * 8 * 3))
        assert felzen.json("video", name, "--size", "8x8")["frames"] == 2


def test_a_sound_format_is_no_output(felzen):
    clip = make_clip()
    assert "names no video format" in felzen.error("video", clip, "-o", "out.mp3")
