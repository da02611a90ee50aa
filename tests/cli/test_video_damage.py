"""A damaged input is an error, and a healthy one is not."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from video_support import PATTERN, ffmpeg, probe

ENCODINGS = {
    "y4m": ("-pix_fmt", "yuv420p"),
    "gif": (),
    "hevc": ("-pix_fmt", "yuv420p", "-x265-params", "log-level=none"),
    "h264": ("-pix_fmt", "yuv420p"),
    "mjpeg": (),
    "avi": ("-c:v", "mjpeg"),
}


def encode(extension):
    name = f"whole.{extension}"
    ffmpeg(*PATTERN, "-frames:v", 12, "-vf", "noise=alls=20:allf=t", *ENCODINGS[extension], name)
    return Path(name).read_bytes()


def packets(name):
    if name.endswith("mjpeg"):
        whole = Path(name).read_bytes()
        return [found.span() for found in re.finditer(b"\xff\xd8.*?\xff\xd9", whole, re.DOTALL)]
    command = ["ffprobe", "-v", "error", "-show_entries", "packet=pos,size", "-of", "json", name]
    found = json.loads(subprocess.check_output(command))["packets"]
    return [(int(packet["pos"]), int(packet["pos"]) + int(packet["size"])) for packet in found]


@pytest.mark.parametrize("name", ["whole.mp4", "whole.mkv"])
def test_a_truncated_file_is_an_error_that_keeps_its_frames(felzen, name):
    ffmpeg(*PATTERN, "-frames:v", 200, "-movflags", "faststart", name)
    os.truncate(name, os.path.getsize(name) * 2 // 3)
    assert "truncated or corrupt" in felzen.error("video", name, "-o", "out.mp4")
    assert 50 < int(probe("out.mp4")["nb_read_frames"]) < 200


@pytest.mark.parametrize("extension", ENCODINGS)
def test_a_cut_inside_any_frame_is_found(felzen, extension):
    whole = encode(extension)
    assert felzen.json("video", f"whole.{extension}")["frames"] == 12
    assert felzen.json("video", "-", input=whole)["frames"] == 12
    for start, end in packets(f"whole.{extension}")[2::3]:
        cut = whole[: (start + end) // 2]
        Path(f"cut.{extension}").write_bytes(cut)
        assert "truncated or corrupt" in felzen.error("video", f"cut.{extension}", "--json")
        assert "truncated or corrupt" in felzen.error("video", "-", "--json", input=cut)


@pytest.mark.parametrize("name", ["whole.ts", "whole.m2ts", "whole.ogv"])
def test_a_cut_inside_a_packet_of_the_container_is_found(felzen, name):
    if name.endswith("ogv") and b"libtheora" not in ffmpeg("-encoders"):
        pytest.skip("this FFmpeg cannot write Theora")
    ffmpeg(*PATTERN, "-frames:v", 40, name)
    assert felzen.json("video", name)["frames"] == 40
    for _ in range(3):
        os.truncate(name, os.path.getsize(name) - 1001)
        assert "truncated or corrupt" in felzen.error("video", name, "--json")


@pytest.mark.parametrize("extension", ["mjpeg", "avi"])
def test_damaged_mjpeg_is_found(felzen, extension):
    whole = encode(extension)
    for start, end in packets(f"whole.{extension}")[1::2]:
        middle = (start + end) // 2
        damaged = whole[:middle] + bytes(range(1, 201)) + whole[middle + 200 :]
        Path(f"bad.{extension}").write_bytes(damaged)
        assert "truncated or corrupt" in felzen.error("video", f"bad.{extension}", "--json")


def test_flaws_that_cost_no_pixels_pass(felzen):
    gif, jpeg = encode("gif"), encode("mjpeg")
    for name, content in {
        "padded.gif": gif + bytes(100),
        "padded.hevc": encode("hevc") + bytes(100),
        "webcam.mjpeg": jpeg.replace(b"\xff\xd8", b"\xff\xd8\xff\xe0\x00\x04\x00\x00"),
    }.items():
        Path(name).write_bytes(content)
        assert felzen.json("video", name)["frames"] == 12
