import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image
from video_support import (
    PATTERN,
    ffmpeg,
    frames_of,
    keep_times,
    labels_in,
    make_clip,
    partition,
    probe,
    wait_for,
)


def test_a_file_loses_no_frame_and_keeps_order_and_rate(felzen):
    clip = make_clip()
    outputs = ("-o", "out.mp4", "-o", "-", "--labels", "l", "--style", "mean")
    done = felzen("video", clip, *outputs, "--json", "--in-flight", 3)
    report = json.loads(done.stderr.splitlines()[-1])
    assert (report["frames"], report["drops"]) == (24, 0)
    assert all(0 < ms["median"] <= ms["p99"] for ms in report["ms"].values())
    assert {"decode", "segment", "track", "render", "write", "total"} <= set(report["ms"])
    stream = probe("out.mp4")
    assert (stream["nb_read_frames"], stream["avg_frame_rate"]) == ("24", "30000/1001")

    drawn = np.frombuffer(done.stdout, np.uint8).reshape(24, 96, 160, 3)
    assert np.abs(frames_of("out.mp4", 160, 96).astype(int) - drawn).mean() < 6
    for pixels, labels, picture in zip(
        frames_of(clip, 160, 96), labels_in("l"), drawn, strict=True
    ):
        np.save("frame.npy", pixels)
        single = felzen.labels("frame.npy", "--preview", "p.png", "--style", "mean")
        assert np.array_equal(partition(labels), partition(single))
        assert np.array_equal(picture, np.asarray(Image.open("p.png")))


@pytest.mark.parametrize("name", ["out.mkv", "out.avi", "out.webm", "a:b c.MOV"])
def test_other_containers_and_odd_sizes(felzen, photos, name):
    raw = b"".join(photos(index, 63, 41).tobytes() for index in range(7))
    felzen("video", "-", "--size", "63x41", "--fps", "12", "-o", name, input=raw)
    stream = probe(f"file:{name}")
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (63, 41, "7")
    assert felzen.json("video", name)["frames"] == 7
    assert stream["r_frame_rate"] == "12/1"


def test_a_varying_frame_rate_is_kept(felzen):
    ffmpeg(*PATTERN, "-frames:v", 10, "-vf", "setpts=N*N+N", *keep_times(), "uneven.mp4")
    felzen("video", "uneven.mp4", "-o", "out.mp4")

    def times(name):
        entries = ["-show_entries", "packet=pts_time", "-of", "json"]
        found = json.loads(subprocess.check_output(["ffprobe", "-v", "error", *entries, name]))
        return sorted(packet["pts_time"] for packet in found["packets"])

    assert times("out.mp4") == times("uneven.mp4")


def test_ids_last_through_a_pipe(felzen):
    frames = np.zeros((12, 48, 64), np.uint8)
    frames[:, 15:25, 40:50] = 120
    for index, frame in enumerate(frames):
        frame[2 + 2 * index : 14 + 2 * index, 4:16] = 250
    raw = ("-", "--size", "64x48", "--pixel-format", "gray", "--sigma", 0)
    felzen("video", *raw, "--labels", "l", input=frames.tobytes())
    assert np.array_equal(labels_in("l"), (frames == 250) + 2 * (frames == 120))

    message = felzen.error("video", *raw, "--labels", "cut", input=frames.tobytes()[:-5])
    assert "truncated" in message
    assert len(labels_in("cut")) == 11
    assert "--size" in felzen.error("video", "-", "--json", input=frames.tobytes())


@pytest.fixture
def display(monkeypatch):
    if b"x11grab" not in ffmpeg("-devices"):
        pytest.skip("this FFmpeg cannot read a screen")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield os.environ["DISPLAY"]
        server.terminate()


@pytest.mark.parametrize("source", [("video", "red.mp4"), ("segment", "red.png")])
def test_the_window_shows_frames_and_its_sliders_work(felzen, display, source):
    ffmpeg("-f", "lavfi", "-i", "color=red:size=400x200", "-frames:v", 1, "red.png")
    ffmpeg("-f", "lavfi", "-i", "color=red:size=400x200:rate=2", "-t", 300, "red.mp4")

    def screen():
        grab = ("-f", "x11grab", "-draw_mouse", 0, "-i", display, "-frames:v", 1)
        raw = ffmpeg(*grab, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        return np.frombuffer(raw, np.uint8).reshape(600, 800, 3)

    def red():
        return (screen() // 32 == (7, 0, 0)).all(axis=2)

    with felzen.start(*source, "--show", "--json", stdout=subprocess.PIPE) as process:
        try:
            wait_for(lambda: red().sum() > 20_000, process)
            rows, columns = np.nonzero(red())
            for below in range(6, 70, 6):  # The sliders lie under the picture.
                place = (str(int(columns.mean()) + 100), str(rows.max() + below))
                subprocess.run(["xdotool", "mousemove", *place, "click", "1"], check=True)
            subprocess.run(["xdotool", "key", "q"], check=True)
            report = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    assert process.returncode == 0
    assert report["k"] > 300
    assert report["sigma"] > 0.8


def test_memory_is_flat_over_10000_frames(felzen):
    noise = np.random.default_rng(0).integers(0, 256, 10_000 * 32 * 32 * 3, np.uint8).tobytes()
    arguments = ("video", "-", "--size", "32x32", "-o", "out.avi", "--smoothing", 0.5)
    few, many = (felzen.peak_memory(*arguments, input=noise[: n * 3072]) for n in (1000, 10_000))
    assert probe("out.avi")["nb_read_frames"] == "10000"
    assert many < few + 5
