"""Numbered images and pages as a video."""

import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from video_support import labels_in, probe


@pytest.mark.parametrize("source", ["frames/f%04d.png", "frames"])
def test_numbered_images_with_gaps(felzen, photos, source):
    os.mkdir("frames")
    numbers = [7, 9, 10, 12000]
    for number in numbers:
        Image.fromarray(photos(number)).save(f"frames/f{number:04}.png")
    felzen("video", source, "--labels", "l", "--no-stable-ids")
    for number, labels in zip(numbers, labels_in("l"), strict=True):
        assert np.array_equal(labels, felzen.labels(f"frames/f{number:04}.png"))
    assert sorted(os.listdir("l")) == [f"{number:06}.tif" for number in numbers]
    assert "another folder" in felzen.error("video", source, "--labels", "frames")

    Path("frames/f0010.png").write_text("damaged")
    assert "f0010.png" in felzen.error("video", source, "-o", "out.mp4")
    assert probe("out.mp4")["nb_read_frames"] == "2"


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        (["take2_0005_cam1", "take2_0008_cam1"], [5, 8]),
        (["1700000000123", "1700000000163"], [1700000000123, 1700000000163]),
        (["a1", "a2", "b1"], [0, 1, 2]),
        (["first", "second"], [0, 1]),
    ],
)
def test_a_folder_gives_the_number_that_counts_its_frames(felzen, photos, names, numbers):
    os.mkdir("frames")
    for name in names:
        Image.fromarray(photos()).save(f"frames/{name}.png")
    felzen("video", "frames", "--labels", "l")
    assert sorted(int(path.stem) for path in Path("l").iterdir()) == numbers


def test_a_number_that_stands_twice_is_refused(felzen, photos):
    for name in "5.png", "05.png":
        Image.fromarray(photos()).save(name)
    assert "same number" in felzen.error("video", "%d.png", "--json")


@pytest.mark.parametrize("options", [{"imagej": True}, {"bigtiff": True, "byteorder": ">"}])
def test_every_page_of_a_tiff_is_a_frame(felzen, photos, options):
    pages = np.stack([~photos(index)[..., 1] for index in range(6)]).astype(np.uint16) * 257
    tifffile.imwrite("lapse.tif", pages, metadata={"axes": "TYX"}, **options)
    felzen("video", "lapse.tif", "--labels", "l", "--no-stable-ids", "-o", "out.mp4", "--fps", 5)
    for page, labels in zip(range(6), labels_in("l"), strict=True):
        assert np.array_equal(labels, felzen.labels("lapse.tif", "--page", page))
    assert probe("out.mp4")["avg_frame_rate"] == "5/1"


def test_a_tiff_that_cannot_give_all_pages_is_refused(felzen, photos):
    tifffile.imwrite("lapse.tif", np.stack([photos(index) for index in range(6)]))
    whole = Path("lapse.tif").read_bytes()
    assert "from a file" in felzen.error("video", "-", "--json", input=whole)
    Path("lapse.tif").write_bytes(whole[: len(whole) // 2])
    assert "truncated" in felzen.error("video", "lapse.tif", "--json")
