"""Polygons and run lengths of seeded random labels, judged by GEOS, GDAL and pycocotools."""

import json

import numpy as np
import pycocotools.mask
import pytest
import rasterio.features
import shapely

import felzen


def random_labels(seed):
    """Specks, checkerboards, nested holes or blobs, with gaps in the ids and some masked."""
    random = np.random.default_rng(seed)
    shape = random.integers(1, 30, 2)
    if seed % 3 == 0:
        noise = random.integers(0, 256, 2 * shape, np.uint8)
        return felzen.segment(noise, k=30, sigma=2, min_size=0, mask=noise > 3)
    if seed % 7 == 0:
        y, x = np.indices(shape)
        return np.maximum(abs(x - 9), abs(y - 9)) % 2 ^ (random.random(shape) < 0.03)
    ids = random.choice([-5, -1, 0, 1, 7, 2**31 - 1], random.integers(1, 5))
    return random.choice(ids, shape, p=random.dirichlet(np.ones(len(ids))))


def shapes_of(polygons):
    kind = shapely.GeometryType.MULTIPOLYGON
    return shapely.from_ragged_array(kind, polygons.points, polygons.offsets)


def test_polygons_are_valid_and_draw_back_to_the_labels():
    for seed in range(300):
        labels = random_labels(seed)
        polygons = felzen.polygons(labels)
        assert polygons.label.tolist() == np.unique(labels[labels >= 0]).tolist()
        if not polygons:
            continue
        shapes = shapes_of(polygons)
        assert shapely.is_valid(shapes).all(), seed
        assert shapely.coverage_is_valid(shapes), seed
        pairs = zip(shapes, polygons.label.tolist(), strict=True)
        drawn = rasterio.features.rasterize(pairs, labels.shape, -1, dtype="int32")
        assert np.array_equal(drawn, labels.clip(-1)), seed


@pytest.mark.parametrize("tolerance", [0.5, 1, 2.5, 1e9])
def test_simplified_polygons_stay_valid_close_and_without_gap_or_overlap(tolerance):
    for seed in range(200):
        labels = random_labels(seed)
        labels = labels if seed % 2 else labels.clip(0)
        if labels.max() < 0:
            continue
        exact = shapes_of(felzen.polygons(labels))
        simple = shapes_of(felzen.polygons(labels, simplify=tolerance))
        assert shapely.is_valid(simple).all(), seed
        assert shapely.coverage_is_valid(simple), seed
        assert shapely.hausdorff_distance(exact, simple).max() <= tolerance + 1e-9, seed
        if labels.min() >= 0:
            assert shapely.area(simple).sum() == shapely.union_all(simple).area == labels.size


def test_a_staircase_becomes_a_line_on_the_map():
    polygons = felzen.polygons(np.tri(50, dtype=int), simplify=1.5, transform=(2, 0, 7, 0, -2, 0))
    assert shapely.get_num_coordinates(shapes_of(polygons)).max() <= 6
    lower = shapely.geometry.shape(polygons.__geo_interface__["features"][1]["geometry"])
    assert lower.bounds == (7, -100, 107, 0)


def test_run_lengths_are_those_of_pycocotools():
    for seed in range(200):
        labels = random_labels(seed).repeat(1 + seed % 4 * 9, 0)
        masks = felzen.rle(labels)
        assert list(masks) == np.unique(labels[labels >= 0]).tolist()
        for label, mask in masks.items():
            expected = pycocotools.mask.encode(np.asfortranarray(labels == label))
            assert mask == expected | {"counts": expected["counts"].decode()}, seed


def test_a_file_of_polygons_has_statistics(tmp_path):
    felzen.write_polygons(tmp_path / "a.geojson", np.array([[4, 4, 9]]), np.uint8([[10, 20, 90]]))
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert [(f["properties"]["label"], f["properties"]["mean_0"]) for f in features] == [
        (4, 15),
        (9, 90),
    ]
