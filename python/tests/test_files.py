"""read_image and write_labels, against other programs' readers and the command."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

import felzen

PLACE = [(33550, "d", 3, (30, 30, 0)), (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0))]


def command(*arguments):
    subprocess.run([Path(sys.executable).with_name("felzen"), *arguments], check=True)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, image, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(image).save(tmp_path / "a.png", exif=exif)
    Image.fromarray(image).save(tmp_path / "a.webp", exif=exif, lossless=True)
    tifffile.imwrite(tmp_path / "a.tif", image, extratags=[(0x0112, "H", 1, orientation)])
    with Image.open(tmp_path / "a.png") as stored:
        upright = np.asarray(ImageOps.exif_transpose(stored))
    for path in tmp_path.iterdir():
        assert_array_equal(felzen.read_image(path).samples, upright, path.name)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_depth_is_kept_and_alpha_becomes_the_mask(tmp_path, channels, dtype):
    samples = np.random.default_rng(0).integers(1, np.iinfo(dtype).max, (9, 7, channels), dtype)
    samples[2, 3, -1] = 0
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(samples.squeeze()))
    read = felzen.read_image(tmp_path / "a.png")
    assert read.samples.dtype == dtype
    assert_array_equal(read.samples, samples[..., : 1 if channels < 3 else 3].squeeze())
    assert_array_equal(read.mask, None if channels % 2 else samples[..., -1] != 0)


def test_labels_and_files_equal_the_commands(tmp_path, image, make_image):
    grey = image[..., 0]
    Image.fromarray(image).save(tmp_path / "opencv.bmp")
    Image.fromarray(grey).convert("P").save(tmp_path / "grey.gif")
    Image.fromarray(np.dstack([image, grey > 99])).save(tmp_path / "alpha.png")
    (tmp_path / "twelve.pgm").write_bytes(
        b"P5 53 37 4095\n" + (grey.astype(">u2") * 16).astype(">u2").tobytes()
    )
    tifffile.imwrite(tmp_path / "geo.tif", grey // 8 * 8, extratags=[*PLACE, (42113, "s", 0, "96")])
    bands = make_image(channels=20)
    tifffile.imwrite(tmp_path / "bands.tif", bands, photometric="minisblack", planarconfig="contig")
    np.save(tmp_path / "fortran.npy", np.asfortranarray(image / 255))
    np.save(tmp_path / "bool.npy", grey > 99)
    for path in list(tmp_path.iterdir()):
        read = pickle.loads(pickle.dumps(felzen.read_image(path)))
        for format in ("npy", "png", "tif"):
            ours, its = tmp_path / f"ours.{format}", tmp_path / f"its.{format}"
            felzen.write_labels(ours, felzen.segment(read, 100), like=read)
            command("segment", path, "-k", "100", "--device", "cpu", "-o", its)
            assert ours.read_bytes() == its.read_bytes(), path.name


def test_an_image_goes_wherever_an_array_does(tmp_path, image):
    opaque = image[..., 0] > 60
    Image.fromarray(np.dstack([image, opaque])).save(tmp_path / "a.png")
    read, wanted = felzen.read_image(tmp_path / "a.png"), image[..., 1] > 60
    labels = felzen.slic(image, segments=9, mask=opaque & wanted)
    assert_array_equal(felzen.slic([read], segments=9, mask=wanted)[0], labels)
    assert_array_equal(felzen.render(read, labels), felzen.render(image, labels, mask=opaque))
    assert_array_equal(felzen.statistics(read, labels).mean, felzen.statistics(image, labels).mean)
    with pytest.raises(felzen.InvalidInput, match="knows its own"):
        felzen.segment(read, bgr=True)
    with pytest.raises(felzen.InvalidInput, match="shape"):
        felzen.segment(read, mask=wanted[:1])


def test_large_unsigned_samples_do_not_wrap(tmp_path):
    samples = np.array([[1, 2**31 + 5, 2**32 - 1]], np.uint32)
    tifffile.imwrite(tmp_path / "a.tif", samples)
    assert_array_equal(felzen.read_image(tmp_path / "a.tif").samples, samples, strict=True)


def test_errors_name_the_file_and_the_keyword(tmp_path, image):
    planes = image.transpose(2, 0, 1)
    tifffile.imwrite(tmp_path / "stack.tif", planes, imagej=True, metadata={"axes": "ZYX"})
    tifffile.imwrite(tmp_path / "packed.tif", planes, imagej=True, truncate=True)
    np.save(tmp_path / "a.npy", planes)
    for name, cause in (
        ("stack.tif", "page=N"),
        ("packed.tif", "is a stack"),
        ("a.npy", "channel_axis=0"),
        (os.fsdecode(b"caf\xe9.png"), "No such file"),
    ):
        with pytest.raises(felzen.FileError, match=f"{name}.*{cause}"):
            felzen.read_image(tmp_path / name)
    assert_array_equal(felzen.read_image(tmp_path / "stack.tif", page=2).samples, planes[2])
    assert_array_equal(felzen.read_image(tmp_path / "a.npy", channel_axis=0).samples, image)


def test_a_refused_write_leaves_the_old_file_and_nothing_else(tmp_path, image):
    labels, path = np.array([[-1, 0, 65534]]), tmp_path / "a.png"
    felzen.write_labels(path, labels)
    for error, cause, bad, like in (
        (felzen.FileError, "65535", labels + 1, None),
        (felzen.InvalidInput, "32-bit", labels << 20, None),
        (felzen.InvalidInput, "integers", labels / 2, None),
        (felzen.InvalidInput, "empty", labels[:0], None),
        (felzen.InvalidInput, "shape", labels, felzen.Image(image)),
    ):
        with pytest.raises(error, match=cause):
            felzen.write_labels(path, bad, like=like)
    assert list(tmp_path.iterdir()) == [path]
    assert imagecodecs.imread(path).tolist() == [[65535, 0, 65534]]
