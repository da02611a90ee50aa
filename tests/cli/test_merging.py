import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

SLIC = ("--method", "slic", "--segments", 24, "--sigma", 0)
GREEN, RED, BLUE = (34, 177, 76), (237, 28, 36), (63, 72, 204)  # A paint program's palette.


@pytest.fixture
def inside(felzen):
    """Writes a red square on green, in the colours of strokes, and returns its outline."""
    square = np.zeros((64, 96), bool)
    square[:32, :48] = True
    colours = np.where(square[..., None], [190, 40, 30], [60, 150, 60])
    Image.fromarray(colours.astype(np.uint8)).save("scene.png")
    return square


def drawn(canvas, on_object, on_background):
    """With the soft edges that brushes leave."""
    large = canvas.resize((96 * 4, 64 * 4), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(large)
    pen.line([(30, 30), (150, 70)], on_object, 22)
    pen.line([(40, 200), (340, 215)], on_background, 22)
    return large.reduce(4)


def plain(mode, colour):
    return Image.new(mode, (96, 64), colour)


DRAWINGS = {
    "layer.png": lambda: drawn(plain("RGBA", (0, 0, 0, 0)), (*GREEN, 128), (*RED, 128)),
    "white.jpg": lambda: drawn(plain("RGB", "white"), GREEN, BLUE),
    "black.png": lambda: drawn(plain("RGB", "black"), RED, BLUE),
    "palette.png": lambda: drawn(plain("RGB", "white"), GREEN, RED).quantize(16),
    "copy.png": lambda: drawn(Image.open("scene.png"), GREEN, BLUE),
    "copy.jpg": lambda: drawn(Image.open("scene.png"), "lime", RED),
    "trimap.png": lambda: drawn(plain("L", 128), 255, 0),
    "chalk.png": lambda: drawn(plain("LA", (0, 0)), (255, 255), (0, 255)),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_markers_as_people_draw_them(felzen, inside, name):
    DRAWINGS[name]().save(name)
    assert np.array_equal(felzen.labels("scene.png", *SLIC, "--markers", name), inside)


def test_markers_as_numbers(felzen, inside):
    numbers = np.zeros((64, 96), np.int64)
    numbers[3, 3], numbers[60, 90] = 2, 1
    np.save("numbers.npy", numbers)
    Image.fromarray(numbers.astype(np.uint8)).save("numbers.png")
    for name in ("numbers.npy", "numbers.png"):
        assert np.array_equal(felzen.labels("scene.png", *SLIC, "--markers", name), inside)


@pytest.mark.usefixtures("inside")
def test_unclear_markers_are_refused(felzen, photos):
    three = drawn(plain("RGB", "white"), GREEN, BLUE)
    ImageDraw.Draw(three).line([(60, 5), (90, 25)], RED, 5)
    for drawing, cause in [
        (three, "three colours"),
        (drawn(plain("RGB", "white"), GREEN, GREEN), "two colours"),
        (drawn(plain("L", 0), 255, 255), "draw the object in green"),
        (Image.open("scene.png"), "two colours"),
        (drawn(plain("RGB", "white"), GREEN, "yellow"), "not green, red or blue"),
        (Image.fromarray(photos()), "draw the object in green"),
        (three.resize((48, 32)), "48 x 32"),
    ]:
        drawing.save("marks.png")
        message = felzen.error("segment", "scene.png", "--markers", "marks.png", "-o", "out.npy")
        assert "marks.png" in message
        assert cause in message
    assert not Path("out.npy").exists()


def test_markers_are_inputs(felzen, inside):
    os.mkdir("in")
    os.rename("scene.png", "in/scene.png")
    DRAWINGS["black.png"]().save("marks.png")
    batch = ("batch", "in", "-o", "out", *SLIC, "--markers")
    assert felzen.json(*batch, "marks.png")["segmented"] == 1
    assert felzen.json(*batch, "marks.png")["skipped"] == 1
    drawn(plain("RGB", "black"), BLUE, RED).save("marks.png")
    assert felzen.json(*batch, "marks.png")["segmented"] == 1
    assert np.array_equal(Image.open("out/scene.png.png"), ~inside)
    assert "replace an input" in felzen.error(*batch, "out/scene.png.png")
    assert "replace an input" in felzen.error(
        "segment", "in/scene.png", "--markers", "marks.png", "-o", "marks.png"
    )


def test_merge_to_is_exact_or_says_why_not(felzen, photos):
    Image.fromarray(photos()).save("photo.png")
    assert felzen.json("segment", "photo.png", "-k", "5,10", "--merge-to", 3)["segments"] == [3, 3]
    assert "left only" in felzen.json("segment", "photo.png", "--merge-to", 5000)["warning"]
    assert "needs merge distance" in felzen.error(
        "segment", "photo.png", "--json", "--merge-alpha", 0
    )


def test_options_override_a_preset(felzen, photos):
    os.mkdir("in")
    Image.fromarray(photos()).save("in/photo.png")
    spelt_out = ("--method", "ers", "--prefilter", 1, "--symmetry", 0.5, "--segments", 9)
    assert np.array_equal(
        felzen.labels("in/photo.png", "--preset", "grains", "--merge", "none", "--segments", 9),
        felzen.labels("in/photo.png", *spelt_out, "--sigma", 0),
    )
    felzen("batch", "in", "-o", "out", "--preset", "objects", "--min-size", 20)
    line = Path("out/manifest.jsonl").read_text()
    parameters = json.loads(line)["parameters"]
    assert (parameters["merge"], parameters["min_size"]) == ("greedy", 20)
    assert parameters["k"] < 300
    assert "objects, grains" in felzen.error("segment", "in/photo.png", "--json", "--preset", "x")
