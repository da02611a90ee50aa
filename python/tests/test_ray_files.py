"""What felzen.ray does with files, apart from the cluster."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen

pytest.importorskip("ray")
import imagecodecs
import tifffile
from felzen.ray._listing import list_images
from felzen.ray._reading import read_picture
from felzen.ray._writing import write_labels
from PIL import Image, ImageOps

from felzen.ray import segment_files
from felzen.ray._driver import _plan


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, image, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(image).save(tmp_path / "a.png", exif=exif)
    Image.fromarray(image).save(tmp_path / "a.webp", exif=exif, lossless=True)
    tag = [(0x0112, "H", 1, orientation)]
    tifffile.imwrite(tmp_path / "a.tif", image, extratags=tag, compression="zlib")
    tifffile.imwrite(tmp_path / "plain.tif", image, extratags=tag)
    tifffile.imwrite(tmp_path / "deep.tif", image.astype(np.uint16), extratags=tag)
    with Image.open(tmp_path / "a.png") as stored:
        upright = np.asarray(ImageOps.exif_transpose(stored))
    for path in tmp_path.iterdir():
        assert_array_equal(read_picture(path).samples, upright, path.name)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_depth_and_alpha(tmp_path, channels, dtype):
    shape = (9, 7, channels)
    samples = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype).squeeze()
    (tmp_path / "png.jpg").write_bytes(imagecodecs.png_encode(samples))
    if channels > 2:
        tifffile.imwrite(tmp_path / "a.tif", samples, photometric="rgb")
        planes = np.moveaxis(samples, 2, 0)
        tifffile.imwrite(tmp_path / "b.tif", planes, photometric="rgb", planarconfig="separate")
    if channels == 1:
        tifffile.imwrite(tmp_path / "a.tif", samples, byteorder=">")
        Image.fromarray(samples).save(tmp_path / "a.pgm")
    for path in tmp_path.iterdir():
        picture = read_picture(path)
        assert (picture.samples.dtype.name, picture.alpha) == (
            samples.dtype.name,
            channels % 2 == 0,
        )
        assert_array_equal(picture.samples, samples, path.name)


def test_palettes(tmp_path):
    indexed = Image.fromarray(np.array([[0, 1]], np.uint8))
    indexed.putpalette([9, 8, 7, 1, 2, 3])
    indexed.save(tmp_path / "colour.png", transparency=1)
    indexed.putpalette([9, 9, 9, 1, 1, 1])
    indexed.save(tmp_path / "grey.png")
    assert read_picture(tmp_path / "colour.png").samples.tolist() == [
        [[9, 8, 7, 255], [1, 2, 3, 0]]
    ]
    assert read_picture(tmp_path / "grey.png").samples.tolist() == [[[9], [1]]]


def test_files_that_would_be_misread_are_refused(tmp_path, image):
    Image.fromarray(image).save(
        tmp_path / "a.tif", append_images=[Image.fromarray(image)], save_all=True
    )
    tifffile.imwrite(tmp_path / "b.tif", image, extratags=[(42113, "s", 0, "0")])
    (tmp_path / "c.ppm").write_bytes(b"P6 1 1 65535\n" + bytes(6))
    np.save(tmp_path / "d.npy", image.transpose(2, 0, 1))
    causes = ["pages", "nodata", "maxval", "shape"]
    for path, cause in zip(sorted(tmp_path.iterdir()), causes, strict=True):
        with pytest.raises(felzen.InvalidInput, match=cause):
            read_picture(path)


def test_an_ambiguous_npy_file_needs_its_channel_axis(tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((25, 16, 12), np.uint8))
    with pytest.raises(felzen.InvalidInput, match="channel_axis"):
        read_picture(tmp_path / "a.npy")
    assert read_picture(tmp_path / "a.npy", 0).samples.shape == (16, 12, 25)


def test_tiffs_that_pillow_would_change_are_refused(tmp_path, image):
    path, grey = tmp_path / "a.tif", image[..., 0]
    placed = [(274, "H", 1, 3), (33550, "d", 3, (1, 1, 0))]
    for cause, samples, keywords in (
        ("bands", np.dstack([image, grey]), {"photometric": "rgb", "extrasamples": [0]}),
        ("signed", grey.astype(np.int8), {}),
        ("inks", np.dstack([image, grey]).astype(np.uint16), {"photometric": "separated"}),
        ("Lab", image, {"photometric": "cielab"}),
        ("georeferenced", grey, {"extratags": placed}),
    ):
        tifffile.imwrite(path, samples, **keywords)
        with pytest.raises(felzen.InvalidInput, match=cause):
            read_picture(path)
    tifffile.imwrite(path, image, compression="jpeg")  # YCbCr, which the codec converts.
    assert_array_equal(read_picture(path).samples, tifffile.imread(path))


def test_a_folder_is_walked_with_its_links(tmp_path):
    for name in ("in/a.jfif", "in/.b.jpg", "in/c.txt", "far/d.JPG", "out/e.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for link, target in (("in/far", "far"), ("in/out", "out"), ("far/back", "in")):
        (tmp_path / link).symlink_to(tmp_path / target)
    assert list_images(tmp_path / "in", tmp_path / "out")[1] == ["a.jfif", "far/d.JPG"]


def test_labels_never_wrap(tmp_path):
    labels = np.array([[-1, 0, 65534]], np.int32)
    write_labels(tmp_path / "a.png", labels, "png")
    with pytest.raises(felzen.InvalidInput, match="65535"):
        write_labels(tmp_path / "a.png", labels + 1, "png")
    assert imagecodecs.imread(tmp_path / "a.png").tolist() == [[65535, 0, 65534]]
    write_labels(tmp_path / "a.tif", labels * 1000, "tif")
    assert_array_equal(tifffile.imread(tmp_path / "a.tif"), labels * 1000)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(file, _):
        file.write(b"half")
        raise OSError("no space")

    (tmp_path / "a.npy").write_bytes(b"old")
    monkeypatch.setattr(np, "save", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        write_labels(tmp_path / "a.npy", np.zeros((1, 1), np.int32), "npy")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_bad_jobs_are_refused_before_a_cluster_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("ray.init", lambda: pytest.fail("a cluster was started"))
    out, files = tmp_path / "out", [tmp_path / "a.jpg", tmp_path / "a.jpg.png"]
    for images, output, options, cause in (
        (tmp_path, out, {}, "no images"),
        (tmp_path, tmp_path, {}, "output folder"),
        (files, tmp_path, {"format": "png"}, "would replace"),
        (files, out, {"format": "jpg"}, "format"),
        (files, out, {"k": -1}, "k must"),
        (files, out, {"workers": 0}, "workers"),
        (files, out, {"device": "cuda:1"}, "Ray picks"),
    ):
        with pytest.raises(felzen.InvalidInput, match=cause):
            segment_files(images, output, **options)
    with pytest.raises(FileNotFoundError):
        segment_files(tmp_path / "absent", out)


def test_one_actor_per_gpu_or_else_per_cpu(monkeypatch):
    nodes = [
        {"Alive": True, "Resources": {"CPU": 4}},
        {"Alive": True, "Resources": {"CPU": 24, "GPU": 4}},
        {"Alive": False, "Resources": {"CPU": 8, "GPU": 8}},
    ]
    monkeypatch.setattr("ray.is_initialized", lambda: True)
    monkeypatch.setattr("ray.nodes", lambda: nodes)
    monkeypatch.setattr("felzen._core.built_with_cuda", True)
    assert _plan("auto", None, None) == (1, 6, 4)
    assert _plan("cpu", None, 2) == (0, 2, 14)
    del nodes[1]
    assert _plan("auto", None, None) == (0, 1, 4)
    with pytest.raises(felzen.DeviceError, match="no GPU"):
        _plan("cuda", None, None)
