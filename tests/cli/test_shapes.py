"""--polygons and --coco, read back by GEOS, GDAL and pycocotools."""

import json
import os
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import rasterio.features
import shapely
from batches import attempt, outputs, save
from pycocotools.coco import COCO

FINE = ("--k", 20, "--min-size", 0)
NORTH_UP = rasterio.Affine(30, 0, 500_000, 0, -30, 4_100_000)
CUSTOM = "+proj=laea +lat_0=12 +lon_0=34 +datum=WGS84"


def read(name):
    meta, _, geometry, columns = pyogrio.raw.read(name)
    table = dict(zip(meta["fields"], columns, strict=True))
    order = np.argsort(table["label"])
    return meta, shapely.from_wkb(geometry)[order], {k: v[order] for k, v in table.items()}


def georeferenced(pixels, **place):
    height, width, _ = pixels.shape
    with rasterio.open("scene.tif", "w", "GTiff", width, height, 3, dtype="uint8", **place) as file:
        file.write(pixels.transpose(2, 0, 1))


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "fgb", "shp"])
@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:32633", NORTH_UP),
        ("EPSG:4326", rasterio.Affine(1e-5, 2e-6, 8.5, 2e-6, -1e-5, 47.3)),
        (CUSTOM, rasterio.Affine(2, 0, 10, 0, 2, 20)),
    ],
)
def test_polygons_lie_on_the_map_with_their_statistics(felzen, photos, extension, crs, transform):
    georeferenced(photos(), crs=crs, transform=transform)
    name = f'it\'s "x", é.{extension}'
    labels = felzen.labels("scene.tif", *FINE, "--polygons", name, "--stats", "stats.csv")
    meta, shapes, table = read(name)
    assert (
        rasterio.CRS.from_user_input(meta["crs"]).to_proj4()
        == rasterio.CRS.from_user_input(crs).to_proj4()
    )
    assert shapely.is_valid(shapes).all()
    assert shapely.get_num_geometries(shapes).max() > 1
    drawn = rasterio.features.rasterize(
        zip(shapes, table["label"].tolist(), strict=True), labels.shape, -1, transform=transform
    )
    assert np.array_equal(drawn, labels)
    stats = np.genfromtxt("stats.csv", delimiter=",", names=True)
    assert list(table) == list(stats.dtype.names)
    for column, values in table.items():
        assert values == pytest.approx(stats[column])
    if extension == "geojson":
        assert shapely.is_ccw(shapely.get_exterior_ring(shapely.get_parts(shapes))).all()


def test_simplified_polygons_still_tile_the_image(felzen, photos):
    save(photos(0, 200, 150), "a.png")
    felzen("segment", "a.png", "--polygons", "exact.geojson")
    felzen("segment", "a.png", "--polygons", "simple.geojson", "--simplify", 2)
    exact, simple = read("exact.geojson")[1], read("simple.geojson")[1]
    assert shapely.is_valid(simple).all()
    assert shapely.area(simple).sum() == shapely.union_all(simple).area == 200 * 150
    assert shapely.get_num_coordinates(simple).sum() < shapely.get_num_coordinates(exact).sum() / 3


def test_a_shapefile_leaves_nothing_of_an_earlier_one(felzen, photos):
    georeferenced(photos(), crs="EPSG:32633", transform=NORTH_UP)
    save(photos(), "plain.png")
    felzen("segment", "scene.tif", "--polygons", "a.shp")
    Path("a.qix").write_text("an index")
    felzen("segment", "plain.png", "--polygons", "a.shp")
    assert "UTM" not in Path("a.prj").read_text()
    assert not Path("a.qix").exists()


def test_an_image_with_a_sensor_model_is_not_put_in_the_wrong_place(felzen, photos):
    corners = [(0, 0, 0, 0), (0, 96, 9, 0), (64, 0, 0, -6), (64, 96, 20, -20)]
    gcps = [rasterio.control.GroundControlPoint(*corner) for corner in corners]
    georeferenced(photos(), crs="EPSG:4326", gcps=gcps)
    assert "gdalwarp" in felzen.error("segment", "scene.tif", "--polygons", "a.gpkg", "-o", "a.npy")
    assert os.listdir() == ["scene.tif"]


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "fgb", "shp"])
def test_a_wholly_masked_image_has_no_features(felzen, extension):
    save(np.zeros((5, 6, 4), np.uint8), "clear.png")
    felzen("segment", "clear.png", "--polygons", f"a.{extension}", "--tree", "a.npz")
    assert len(pyogrio.raw.read(f"a.{extension}")[2]) == 0
    assert np.load("a.npz")["linkage"].shape == (0, 4)


def test_coco_gives_the_labels_back(felzen, photos):
    name = 'a "b" \\é.png'
    save(photos(), name)
    labels = felzen.labels(name, *FINE, "--start-label", 1, "--coco", "masks.json")
    coco = COCO("masks.json")
    assert coco.imgs[1] == {"id": 1, "file_name": name, "width": 96, "height": 64}
    assert len(coco.anns) == labels.max()
    for annotation in coco.anns.values():
        inside = labels == annotation["label"]
        assert np.array_equal(coco.annToMask(annotation), inside)
        y, x = np.nonzero(inside)
        assert annotation["bbox"] == [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
        assert annotation["area"] == len(x)


def test_batch_writes_each_output_and_heeds_its_options(felzen, photos):
    save(photos(), "in/x/a.png")
    run = ("in", "-o", "in/out", "--preview", "jpg", "--polygons", "shp", "--coco", "--tree")
    run += ("--boxes", "csv")
    assert attempt(felzen, *run)[0] == (1, 0, 0)
    kinds = ["boxes.csv", "coco.json", "png", "preview.jpg", "tree.npz"]
    kinds += [f"polygons.{part}" for part in ("dbf", "prj", "shp", "shx")]
    assert outputs("in/out") == sorted(f"x/a.png.{kind}" for kind in kinds)
    coco = json.loads(Path("in/out/x/a.png.coco.json").read_text())
    assert coco["images"][0]["file_name"] == "x/a.png"
    assert attempt(felzen, *run)[0] == (0, 1, 0)
    for change in [("--simplify", 1), ("--style", "mean"), ("--max-boxes", 3)]:
        run += change
        assert attempt(felzen, *run)[0] == (1, 0, 0)
    assert attempt(felzen, "in", "-o", "other")[0] == (1, 0, 0)


def test_slips_are_refused_before_any_work(felzen):
    for arguments, cause in [
        (("--polygons", "a.kml"), ".geojson"),
        (("--coco", "a.txt"), ".json"),
        (("--tree", "a.npy"), ".npz"),
        (("-o", "a.npy", "--simplify", 1), "without --polygons"),
        (("--polygons", "a.shp", "--simplify", -1), "from 0 up"),
        (("--coco", "a.json", "--stats", "a.json"), "two outputs"),
    ]:
        assert cause in felzen.error("segment", "absent.png", *arguments)
