"""What was recorded stays, however the run ends."""

import contextlib
import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import numpy as np
import pytest
from video_support import (
    frame_count,
    make_clip,
    probe,
    wait_for,
)

CONTAINERS = ["out.mp4", "out.mov", "out.mkv", "out.webm", "out.avi", "out.ts"]
RAW = ("-", "--size", "96x64")


def noise(frames):
    return np.random.default_rng(0).integers(0, 256, (frames, 64, 96, 3), np.uint8).tobytes()


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@contextlib.contextmanager
def recording(felzen, name, frames, **keywords):
    """A run that has written that many frames, and waits for more."""
    arguments = ("video", *RAW, "-o", name, "-o", "-")
    with open("drawn.rgb", "wb") as drawn:
        process = felzen.start(*arguments, stdin=subprocess.PIPE, stdout=drawn, **keywords)
    with process:
        process.stdin.write(noise(frames) + b"part")
        process.stdin.flush()
        wait_for(lambda: os.path.getsize("drawn.rgb") == frames * 96 * 64 * 3, process)
        yield process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_closes_the_file(felzen, number):
    def as_in_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with recording(felzen, "out.mp4", 9, preexec_fn=as_in_a_terminal) as process:
        process.send_signal(number)
        assert process.wait(60) == 130
    stream = probe("out.mp4")
    assert (stream["nb_frames"], stream["nb_read_frames"]) == ("9", "9")
    assert sorted(os.listdir()) == ["drawn.rgb", "out.mp4"]


def test_nohup_keeps_recording(felzen):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with recording(felzen, "out.mp4", 3, preexec_fn=nohup) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(noise(4)[4:], timeout=60)
    assert (process.returncode, frame_count("out.mp4")) == (0, 7)


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_killed_run_leaves_a_playable_file(felzen, name):
    with recording(felzen, name, 20) as process:
        process.kill()
    assert frame_count(name) >= 19


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_full_disk_leaves_whole_frames(felzen, name):
    message = felzen.error("video", *RAW, "-o", name, input=noise(400), preexec_fn=disk_of(60_000))
    assert f"what was recorded is in {name}" in message
    assert os.listdir() == [name]
    assert os.path.getsize(name) > 40_000
    assert felzen.json("video", name)["frames"] == frame_count(name) > 3


def test_an_earlier_file_stays_until_the_new_one_is_closed(felzen):
    earlier = Path(make_clip("out.mp4")).read_bytes()
    os.chmod("out.mp4", 0o600)
    with recording(felzen, "out.mp4", 9, stderr=subprocess.PIPE) as process:
        process.kill()
        assert b"out.partial.mp4" in process.stderr.read()
    full = {"input": noise(400), "preexec_fn": disk_of(60_000)}
    assert "is in out.partial-2.mp4" in felzen.error("video", *RAW, "-o", "out.mp4", **full)
    assert Path("out.mp4").read_bytes() == earlier

    os.symlink("out.mp4", "link.mp4")
    felzen("video", *RAW, "-o", "link.mp4", input=noise(5))
    assert (frame_count("out.mp4"), frame_count("out.partial.mp4")) == (5, 8)
    assert Path("link.mp4").is_symlink()
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path().glob("out*")} == {0o600}
    assert len(list(Path().glob("out*"))) == 3


def test_a_named_pipe_takes_an_mp4(felzen):
    os.mkfifo("out.mp4")
    with felzen.start("video", make_clip(), "-o", "out.mp4") as process:
        subprocess.run(["cp", "out.mp4", "copy.mp4"], timeout=120, check=True)
    assert (process.returncode, frame_count("copy.mp4")) == (0, 24)


def test_bad_names_cost_no_file(felzen):
    clip = make_clip()
    before = Path(clip).read_bytes()
    assert "input" in felzen.error("video", clip, "-o", f"./{clip}")
    assert "out.xyz" in felzen.error("video", clip, "-o", "out.xyz")
    assert "missing.mp4" in felzen.error("video", "missing.mp4", "-o", "out.mp4")
    assert "/dev/video987" in felzen.error("video", "987", "-o", "out.mp4")
    assert "does not exist" in felzen.error("video", clip, "-o", "missing/out.mp4")
    assert "DISPLAY" in felzen.error("video", clip, "--show", env={})

    assert "out.mp4" in felzen.error("video", clip, "-o", "out.mp4", preexec_fn=disk_of(1000))
    assert os.listdir() == [clip]
    assert Path(clip).read_bytes() == before


def test_labels_of_two_clips_never_mix(felzen):
    felzen("video", *RAW, "--labels", "l", "--format", "npy", input=noise(5))
    Path("l/notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path("l").iterdir()}
    assert "--overwrite" in felzen.error("video", *RAW, "--labels", "l", input=noise(2))
    assert "no frames" in felzen.error("video", *RAW, "--labels", "l", "--overwrite", input=b"")
    assert {path: path.read_bytes() for path in Path("l").iterdir()} == before

    felzen("video", *RAW, "--labels", "l", "--overwrite", input=noise(2))
    assert sorted(os.listdir("l")) == ["000000.tif", "000001.tif", "notes.txt"]
    assert "input" in felzen.error("video", "l/000001.tif", "--labels", "l", "--overwrite")
