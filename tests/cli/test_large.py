"""Rasters that do not fit in --memory."""

import os
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely
import tifffile
from PIL import Image

PLACE = {"crs": "EPSG:32618", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 4000000)}
BY_STRIPS = ("--memory", "24M", "--threads", 2)


@pytest.fixture
def scene(felzen, sample):
    pixels = np.asarray(Image.open(sample))[:, :1000].transpose(2, 0, 1).copy()
    pixels[:, 200:300, :400] = 0
    with rasterio.open(
        "in.tif", "w", "GTiff", 1000, pixels.shape[1], 3, dtype="uint8", nodata=0, **PLACE
    ) as file:
        file.write(pixels)


def test_strips_give_what_the_whole_image_gives(felzen, scene):
    def run(name, *options):
        felzen(
            *("segment", "in.tif", "-o", f"{name}.tif", "--stats", f"{name}.csv"),
            *("--adjacency", f"{name}-pairs.csv", "--polygons", f"{name}.gpkg", *options),
        )
        _, _, shapes, fields = pyogrio.raw.read(f"{name}.gpkg")
        tables = [
            np.loadtxt(name + end, delimiter=",", skiprows=1) for end in (".csv", "-pairs.csv")
        ]
        return tifffile.imread(f"{name}.tif"), tables, shapely.from_wkb(shapes)[fields[0].argsort()]

    whole, strips = run("whole"), run("strips", *BY_STRIPS)
    assert np.array_equal(whole[0], strips[0])
    for expected, found in zip(whole[1], strips[1], strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-3)
    assert shapely.equals(whole[2], strips[2]).all()
    with tifffile.TiffFile("strips.tif") as file:
        assert file.is_bigtiff
        assert file.pages[0].is_tiled
    with rasterio.open("strips.tif") as file:
        assert (file.crs, file.transform, file.nodata) == (*PLACE.values(), -1)


def test_a_format_without_strips_asks_for_a_tiff(felzen, sample):
    assert "tiled TIFF" in felzen.error("segment", sample, "-o", "out.npy", "--memory", "48M")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--memory", "1M"], "--memory"),
        ([*BY_STRIPS, "--method", "slic"], "FH only"),
        ([*BY_STRIPS, "--scratch", "absent"], "absent"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(felzen, scene, options, cause):
    assert cause in felzen.error("segment", "in.tif", "-o", "out.tif", *options)
    assert os.listdir() == ["in.tif"]


def test_a_cut_file_leaves_nothing(felzen, scene):
    os.truncate("in.tif", Path("in.tif").stat().st_size * 3 // 4)
    assert "in.tif" in felzen.error("segment", "in.tif", "-o", "out.tif", *BY_STRIPS)
    assert os.listdir() == ["in.tif"]


def test_an_image_past_the_limit_is_refused_before_it_is_decoded(felzen):
    """Damage that only decoding would find goes unmentioned."""
    noise = np.random.default_rng(0).integers(0, 256, (1200, 1600, 3), np.uint8)
    for name in ["cut.jpg", "cut.png"]:
        Image.fromarray(noise).save(name)
        os.truncate(name, os.path.getsize(name) // 2)
        assert "--memory" not in felzen.error("segment", name, "-o", "out.npy")
        assert "--memory" in felzen.error("segment", name, "-o", "out.npy", "--memory", "48M")
