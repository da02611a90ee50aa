import json
import os
import resource
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

PATTERN = ("-f", "lavfi", "-i", "testsrc2=size=160x96:rate=30000/1001")


def ffmpeg(*arguments):
    command = ["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def probe(name):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", name]
    return json.loads(subprocess.check_output(command))["streams"][0]


def frames_of(name, width, height):
    raw = ffmpeg("-i", name, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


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


@pytest.fixture
def clip(felzen):
    ffmpeg(*PATTERN, "-frames:v", 24, "-pix_fmt", "yuv420p", "-movflags", "faststart", "clip.mp4")
    return "clip.mp4"


def test_a_file_loses_no_frame_and_keeps_order_and_rate(felzen, clip):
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
    ffmpeg(*PATTERN, "-frames:v", 10, "-vf", "setpts=N*N+N", "-vsync", "vfr", "uneven.mp4")
    felzen("video", "uneven.mp4", "-o", "out.mp4")

    def times(name):
        entries = ["-show_entries", "frame=pts_time", "-of", "json"]
        found = json.loads(subprocess.check_output(["ffprobe", "-v", "error", *entries, name]))
        return [frame["pts_time"] for frame in found["frames"]]

    assert times("out.mp4") == times("uneven.mp4")


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_is_as_a_player_shows_it(felzen, clip, degrees):
    # The track header's matrix, patched by hand: ffmpeg's option for it differs between versions.
    data = bytearray(Path(clip).read_bytes())
    cos, sin = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}[degrees]
    start = data.index(b"tkhd") + 44
    data[start : start + 20] = (np.array([cos, sin, 0, -sin, cos]) << 16).astype(">i4").tobytes()
    Path("turned.mp4").write_bytes(data)
    width, height = (160, 96) if degrees == 180 else (96, 160)
    raw = felzen("video", "turned.mp4", "-o", "-", "--k", "1e9").stdout  # One segment: no outlines.
    ours = np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)
    assert np.abs(ours.astype(int) - frames_of("turned.mp4", width, height)).mean() < 1


def test_a_phone_clip_plays_more_truly_than_its_header(felzen, data):
    clip = data / "video" / "phone-portrait-1080p.mp4"
    assert felzen.json("video", clip, "-o", "out.mp4")["frames"] == 77
    stream = probe("out.mp4")
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (1080, 1920, "77")


@pytest.mark.parametrize("source", ["frames/f%04d.png", "frames"])
def test_numbered_images_with_gaps(felzen, photos, source):
    os.mkdir("frames")
    numbers = [7, 9, 10, 12000]
    for number in numbers:
        Image.fromarray(photos(number)).save(f"frames/f{number:04}.png")
    felzen("video", source, "--labels", "l", "--no-stable-ids")
    for number, labels in zip(numbers, labels_in("l"), strict=True):
        assert np.array_equal(labels, felzen.labels(f"frames/f{number:04}.png"))
    assert "another folder" in felzen.error("video", source, "--labels", "frames")

    Path("frames/f0010.png").write_text("damaged")
    assert "f0010.png" in felzen.error("video", source, "-o", "out.mp4")
    assert probe("out.mp4")["nb_read_frames"] == "2"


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


@pytest.mark.parametrize("name", ["whole.mp4", "whole.mkv"])
def test_a_truncated_file_is_an_error_that_keeps_its_frames(felzen, name):
    ffmpeg(*PATTERN, "-frames:v", 200, "-movflags", "faststart", name)
    os.truncate(name, os.path.getsize(name) * 2 // 3)
    assert "truncated or corrupt" in felzen.error("video", name, "-o", "out.mp4")
    assert 50 < int(probe("out.mp4")["nb_read_frames"]) < 200


def test_bad_names_cost_no_file(felzen, clip):
    before = Path(clip).read_bytes()
    assert "input" in felzen.error("video", clip, "-o", f"./{clip}")
    assert "out.xyz" in felzen.error("video", clip, "-o", "out.xyz")
    assert "missing.mp4" in felzen.error("video", "missing.mp4", "-o", "out.mp4")
    assert "/dev/video987" in felzen.error("video", "987", "-o", "out.mp4")
    assert "DISPLAY" in felzen.error("video", clip, "--show", env={})

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert "out.mp4" in felzen.error("video", clip, "-o", "out.mp4", preexec_fn=limit)
    assert os.listdir() == [clip]
    assert Path(clip).read_bytes() == before


def test_a_live_stream_drops_stale_frames_and_counts_them(felzen):
    stream = ffmpeg(*PATTERN, "-frames:v", 200, "-f", "mpegts", "-c:v", "libx264", "-")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        # A wide blur makes frames far slower to segment than to decode.
        arguments = ("video", url, "--labels", "l", "--sigma", 500, "--device", "cpu", "--json")
        process = felzen.start(*arguments, stdout=subprocess.PIPE)
        server.settimeout(120)
        with server.accept()[0] as connection:
            connection.sendall(stream)
    report = json.loads(process.communicate()[0])
    assert report["drops"] > 0
    assert report["frames"] + report["drops"] == 200
    assert len(os.listdir("l")) == report["frames"]
    assert Path("l/000199.tif").exists()


def test_ctrl_c_leaves_a_playable_file(felzen, photos):
    arguments = ("video", "-", "--size", "96x64", "-o", "out.mp4", "--labels", "l")
    with felzen.start(*arguments, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"".join(photos(index).tobytes() for index in range(9)) + b"part")
        process.stdin.flush()
        wait_for(lambda: len(labels_in("l")) == 9, process)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert probe("out.mp4")["nb_read_frames"] == "9"


@pytest.fixture
def display(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield os.environ["DISPLAY"]
        server.terminate()


def test_the_window_shows_frames_and_its_sliders_work(felzen, display):
    ffmpeg("-f", "lavfi", "-i", "color=red:size=400x200:rate=2", "-t", 300, "red.mp4")

    def screen():
        grab = ("-f", "x11grab", "-draw_mouse", 0, "-i", display, "-frames:v", 1)
        raw = ffmpeg(*grab, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        return np.frombuffer(raw, np.uint8).reshape(600, 800, 3)

    def red():
        return (screen() // 32 == (7, 0, 0)).all(axis=2)

    with felzen.start("video", "red.mp4", "--show", "--json", stdout=subprocess.PIPE) as process:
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


def test_size_does_not_turn_a_container_into_raw_frames(felzen, clip):
    assert "does not resize" in felzen.error("video", clip, "--size", "8x8", "-o", "out.mp4")
    assert not Path("out.mp4").exists()
    for name in ("frames.rgb", "frames.yuv", "frames.raw", "frames"):
        Path(name).write_bytes(bytes(2 * 8 * 8 * 3))
        assert felzen.json("video", name, "--size", "8x8")["frames"] == 2


def test_a_sound_format_is_no_output(felzen, clip):
    assert "names no video format" in felzen.error("video", clip, "-o", "out.mp3")
