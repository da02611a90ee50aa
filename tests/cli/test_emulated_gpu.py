"""Each command's GPU route, with its pinned buffers and streams, on the emulator."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def emulated(felzen):
    command = type(felzen)()
    command.path = felzen.path.with_name("felzen_emulated_cli")
    return command


def contents(folder):
    files = (path for path in Path(folder).iterdir() if path.suffix != ".jsonl")
    return {path.name: path.read_bytes() for path in files}


@pytest.mark.parametrize("style", ["boundaries", "mean"])
def test_segment(emulated, photos, style):
    Image.fromarray(photos()).save("a.png")
    for device, name in (("cpu", "cpu"), ("cuda", "cuda:0")):
        os.mkdir(device)
        outputs = ["-o", "l.npy", "--preview", "p.png", "--stats", "s.csv", "--adjacency", "a.csv"]
        options = ["--device", device, "--style", style, "--k", "50,500", "--verify"]
        assert (
            emulated.json("segment", "../a.png", *outputs, *options, cwd=device)["device"] == name
        )
    assert len(contents("cuda")) == 8
    assert contents("cuda") == contents("cpu")
    assert emulated.json("segment", "a.png")["device"] == "cpu"  # Too small to start CUDA for.


def test_batch(emulated, photos):
    os.mkdir("in")
    for index in range(40):
        Image.fromarray(photos(index, 20 + index, 30)).save(f"in/{index}.png")
    np.save("in/nan.npy", np.full((4, 4), np.nan))
    for device in ("cpu", "cuda"):
        message = emulated.error("batch", "in", "-o", device, "--device", device, "--threads", 3)
        assert "nan.npy: the pixel at x = 0, y = 0" in message
    assert len(contents("cuda")) == 40
    assert contents("cuda") == contents("cpu")


def test_video(emulated, photos):
    raw = b"".join(np.roll(photos(), shift, 1).tobytes() for shift in range(8))
    options = ("-", "--size", "96x64", "-o", "-", "--style", "random", "--smoothing", 0.3)
    drawn = [
        emulated("video", *options, "--labels", device, "--device", device, input=raw).stdout
        for device in ("cpu", "cuda")
    ]
    assert len(drawn[0]) == len(raw)
    assert drawn[0] == drawn[1]
    assert contents("cuda") == contents("cpu")


def test_bench(emulated):
    rows = emulated.json("bench", "--sizes", "40x30", "--seconds", 0, "--no-opencv")
    assert [row["labels_match"] for row in rows if "cuda" in row["engine"]] == [True] * 4
