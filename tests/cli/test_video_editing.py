"""Excerpts, sizes, masks, sound and tables."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from video_support import ffmpeg, labels_in, partition, probe

RATE = 48000


def film(name, codec="aac", rate=10):
    """Four seconds long. From 2 s to 2.5 s it beeps, and the picture is white."""
    picture = f"color=black:64x48:r={rate},drawbox=c=white:t=fill:enable='between(t,2,2.49)'"
    beep = f"aevalsrc='sin(3000*t)*between(t,2,2.5)':s={RATE}"
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", beep, "-t", 4, "-c:a", codec, name)
    return name


def sound_of(name):
    """On the file's own clock."""
    filled = ["-af", "aresample=async=1:first_pts=0:min_hard_comp=0.01", "-ac", "1"]
    command = ["ffmpeg", "-v", "error", "-copyts", "-i", name, *filled, "-f", "f32le", "-"]
    return np.frombuffer(subprocess.check_output(command), np.float32)


def kinds_of_stream(name):
    command = ["ffprobe", "-v", "error", "-show_entries", "stream=codec_type", "-of", "json", name]
    return [one["codec_type"] for one in json.loads(subprocess.check_output(command))["streams"]]


def test_an_excerpt_keeps_its_frame_numbers(felzen):
    felzen("video", film("in.mp4"), "--start", 1.9, "--end", 2.2, "--labels", "l", "-o", "out.mp4")
    assert sorted(path.name for path in Path("l").iterdir()) == [
        f"0000{n}.tif" for n in (19, 20, 21)
    ]
    assert probe("out.mp4")["nb_read_frames"] == "3"
    assert "no frames between" in felzen.error("video", "in.mp4", "--start", 9, "--json")
    for bounds in (("--start", -1), ("--start", 2, "--end", 2), ("--end", "nan")):
        assert "--start must" in felzen.error("video", "in.mp4", *bounds, "--json")


@pytest.mark.parametrize(
    ("source", "codec", "output"),
    [
        ("in.mp4", "aac", "out.mp4"),
        ("in.mp4", "aac", "out.mkv"),
        ("in.ts", "aac", "out.mp4"),
        ("in.ts", "aac", "out.mkv"),
        ("in.mov", "pcm_s16le", "out.mov"),
        ("in.mkv", "flac", "out.mkv"),
    ],
)
@pytest.mark.parametrize(("start", "end"), [(0, 4), (1.5, 3)])
def test_sound_stays_in_step(felzen, source, codec, output, start, end):
    felzen("video", film(source, codec), "--start", start, "--end", end, "-o", output)
    sound = sound_of(output)
    loud = np.flatnonzero(np.abs(sound) > 0.5) / RATE + start
    assert loud[[0, -1]] == pytest.approx([2, 2.5], abs=0.05)
    assert len(sound) / RATE == pytest.approx(end - start, abs=0.12)


def test_sound_is_left_out_on_request_or_with_a_warning(felzen):
    clip = film("in.mp4", rate=25)
    felzen("video", clip, "-o", "quiet.mp4", "--no-audio")
    done = felzen("video", clip, "-o", "a.webm", "-o", "b.y4m", "-o", "c.mpg", "-o", "d.mov")
    assert b"a.webm cannot hold aac sound" in done.stderr
    assert b"b.y4m" not in done.stderr
    for name in ("quiet.mp4", "a.webm", "b.y4m", "c.mpg"):
        assert kinds_of_stream(name) == ["video"]
    assert kinds_of_stream("d.mov") == ["video", "audio"]
    assert "no effect" in felzen.error("video", clip, "--labels", "l", "--no-audio")


@pytest.mark.parametrize(
    ("codec", "output"), [("flac", "a.ts"), ("flac", "a.avi"), ("mp2", "a.wmv")]
)
def test_sound_that_would_not_play_is_not_written(felzen, codec, output):
    assert b"cannot hold" in felzen("video", film("in.mkv", codec), "-o", output).stderr
    assert kinds_of_stream(output) == ["video"]


def save_frames(*frames):
    Path("frames").mkdir()
    for index, frame in enumerate(frames):
        np.save(f"frames/{index}.npy", frame)
    return "frames"


def stats_of(felzen, *arguments):
    felzen("video", *arguments, "--stats", "table.json")
    return json.loads(Path("table.json").read_text())


@pytest.mark.parametrize(
    ("size", "shape"), [("20x10", (10, 20)), ("32x", (24, 32)), ("x96", (96, 128))]
)
def test_resize_keeps_the_aspect_of_a_side_left_out(felzen, size, shape):
    felzen("video", film("in.mp4"), "--resize", size, "--end", 0.1, "--labels", "l")
    assert [labels.shape for labels in labels_in("l")] == [shape]


@pytest.mark.parametrize("size", ["640", "x", "0x10", "-4x4", "4x4x4", "99999999999x1"])
def test_a_bad_size_is_refused(felzen, size):
    assert "--resize must" in felzen.error("video", "in.mp4", f"--resize={size}", "--json")


@pytest.mark.parametrize(("dtype", "bands"), [("u1", 3), ("u2", 1), ("i4", 3), ("f4", 6)])
def test_resize_averages_any_samples(felzen, dtype, bands):
    checks = (np.indices((32, 32)).sum(0) % 2 * 100)[..., None] + np.arange(bands)
    folder = save_frames(checks.astype(dtype))
    (row,) = stats_of(felzen, folder, "--resize", "8x", "--range", "0:255")
    assert (row["area"], row[f"mean_{bands - 1}"]) == (64, 49 + bands)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_resize_keeps_a_turned_frame_upright(felzen, photos, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Path("frames").mkdir()
    Image.fromarray(photos(0, 64, 48)).save("frames/0.png", exif=exif)
    wide = "32x24" if orientation < 5 else "24x32"
    every_pixel = ("--k", 0, "--sigma", 0, "--min-size", 1, "--style", "mean", "-o", "-")
    small = felzen("video", "frames", "--resize", wide, *every_pixel).stdout
    whole = np.frombuffer(felzen("video", "frames", *every_pixel).stdout, np.uint8)
    width, height = map(int, wide.split("x"))
    expected = whole.reshape(height, 2, width, 2, 3).mean((1, 3))
    assert np.abs(np.frombuffer(small, np.uint8) - expected.ravel()).max() <= 0.5


def test_a_mask_of_either_size_applies_to_every_frame(felzen, photos):
    folder = save_frames(photos(0, 64, 48), photos(1, 64, 48))
    mask = np.zeros((48, 64), np.uint8)
    mask[8:40, 16:] = 255
    Image.fromarray(mask).save("large.png")
    Image.fromarray(mask[::2, ::2]).save("small.png")
    felzen("video", folder, "--mask", "large.png", "--labels", "whole")
    for index, labels in enumerate(labels_in("whole")):
        single = felzen.labels(f"frames/{index}.npy", "--mask", "large.png")
        assert np.array_equal(labels < 0, mask == 0)
        assert np.array_equal(partition(labels), partition(single))
    for name in ("large", "small"):
        felzen("video", folder, "--mask", f"{name}.png", "--resize", "32x", "--labels", name)
        assert [np.array_equal(one < 0, mask[::2, ::2] == 0) for one in labels_in(name)] == [
            True
        ] * 2
    assert "small.png: the mask is" in felzen.error(
        "video", folder, "--mask", "small.png", "--json"
    )


def test_the_table_has_each_frames_rows_of_segment(felzen, photos):
    folder = save_frames(*(photos(index, 64, 48) for index in range(4)))
    options = (folder, "--fps", 8, "--start", 0.1, "--no-stable-ids")
    expected = []
    for index in (1, 2, 3):
        felzen("segment", f"frames/{index}.npy", "--stats", "one.json")
        for row in json.loads(Path("one.json").read_text()):
            expected.append({"frame": index, "time": index / 8, "id": row.pop("label"), **row})
    assert stats_of(felzen, *options) == expected
    felzen("video", *options, "--stats", "table.csv")
    with Path("table.csv").open() as table:
        rows = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(table)]
    assert rows == expected


def test_the_tables_ids_are_those_of_the_labels(felzen, photos):
    folder = save_frames(*(photos(index, 64, 48) for index in range(3)))
    rows = stats_of(felzen, folder, "--labels", "l", "--smoothing", 0.5)
    found = [
        (index, *pair)
        for index, labels in enumerate(labels_in("l"))
        for pair in zip(*np.unique(labels, return_counts=True), strict=True)
    ]
    assert [(row["frame"], row["id"], row["area"]) for row in rows] == found


def test_a_run_that_cannot_start_leaves_an_earlier_table(felzen):
    Path("table.csv").write_text("kept")
    felzen.error("video", film("in.mp4"), "--start", 9, "--stats", "table.csv")
    assert Path("table.csv").read_text() == "kept"


@pytest.mark.parametrize(("dtype", "low", "high"), [("u2", 30000, 30400), ("f4", 0, 0.02)])
def test_deep_previews_are_stretched_unless_a_range_is_given(felzen, dtype, low, high):
    folder = save_frames(np.repeat([low, high], 512).reshape(32, 32).astype(dtype))
    exact = ("--sigma", 0, "--k", 1, "--style", "mean")
    for given, ends in (((), {0, 255}), (("--range", f"{low}:{5 * high - 4 * low}"), {0, 51})):
        assert set(felzen("video", folder, *exact, *given, "-o", "-").stdout) == ends
        felzen("segment", "frames/0.npy", *exact, *given, "--preview", "p.png")
        assert set(np.unique(Image.open("p.png"))) == ends
