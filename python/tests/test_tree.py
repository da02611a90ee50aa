"""Merge trees, lists of values, and selective search."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pycocotools.mask
import pytest
from scipy.cluster import hierarchy

import felzen
import felzen.opencv
from felzen import selectivesearch


@pytest.fixture
def image(repository):
    return felzen.read_image(repository / "docs/sample.jpg").samples[300:420, 700:860]


def test_cuts_equal_merging_and_scipy_takes_the_linkage(image):
    tree = felzen.merge_tree(image)
    assert np.array_equal(tree.cut(cost=1), felzen.segment(image, **felzen.preset("objects")))
    several = felzen.segment(image, **felzen.preset("objects", merge_to=[3, 8]))
    assert np.array_equal(several, [tree.cut(segments=3), tree.cut(segments=8)])
    height = tree.linkage[-6, 2]
    clusters = hierarchy.fcluster(tree.linkage, height, "distance")[tree.leaves]
    labels = tree.cut(cost=height)
    assert len(np.unique(clusters * 1000 + labels)) == clusters.max() == labels.max() + 1
    assert tree.boundary_strength().max() == tree.linkage[-1, 2]
    with pytest.raises(felzen.InvalidInput, match="cut"):
        felzen.merge_tree(image, merge_to=4)


def test_a_forest_survives_pickling_saving_and_the_command(image, tmp_path):
    mask = np.ones(image.shape[:2], bool)
    mask[:, 80] = False
    np.save(tmp_path / "image.npy", image)
    np.save(tmp_path / "mask.npy", mask)
    options = [
        "--preset",
        "objects",
        "--mask",
        "mask.npy",
        "--start-label",
        "1",
        "--tree",
        "command.npz",
    ]
    command = Path(sys.executable).with_name("felzen")
    subprocess.run([command, "segment", "image.npy", *options], cwd=tmp_path, check=True)
    tree = felzen.merge_tree(image, mask=mask, start_label=1)
    tree.save(tmp_path / "own.npz")
    loaded = [felzen.MergeTree.load(tmp_path / name) for name in ("own.npz", "command.npz")]
    for copy in [*loaded, pickle.loads(pickle.dumps(tree))]:
        assert np.array_equal(copy.linkage, tree.linkage)
        with pytest.warns(UserWarning, match="there are 2"):
            assert np.unique(copy.cut(segments=1)).tolist() == [-1, 1, 2]


def test_version_1_opens_and_other_files_are_refused(tmp_path):
    stored = {
        "version": 1,
        "start_label": 0,
        "merges": 2,
        "leaves": np.int32([[0, 1, 2]]),
        "linkage": [[1, 2, 0.5, 2], [0, 3, 4, 3]],
    }
    np.savez(tmp_path / "a.npz", **stored)
    assert felzen.MergeTree.load(tmp_path / "a.npz").cut(cost=1).tolist() == [[0, 1, 1]]
    for change in [{"version": 2}, {"leaves": np.int32([[0, 9]])}, {"linkage": np.ones((2, 4))}]:
        np.savez(tmp_path / "a.npz", **stored | change)
        with pytest.raises(felzen.FileError, match=r"a\.npz"):
            felzen.MergeTree.load(tmp_path / "a.npz")


def test_scales_pair_up_with_minimum_sizes(image):
    labels = felzen.segment(image, k=np.array([50, 500]), min_size=(50, 500), sigma=[0, 1])
    assert labels.shape == (4, *image.shape[:2])
    assert np.array_equal(labels[2], felzen.segment(image, k=500, min_size=500, sigma=0))


def test_proposals_and_their_masks(image):
    boxes, masks = felzen.selective_search(image, max_boxes=20, masks=True)
    assert np.array_equal(boxes, felzen.selective_search(image)[:20])
    for box, mask, encoded in zip(boxes, masks, masks.rle(), strict=True):
        y, x = np.nonzero(mask)
        assert box.tolist() == [x.min(), y.min(), x.max(), y.max()]
        assert np.array_equal(pycocotools.mask.decode(encoded), mask)


def test_stand_ins_keep_their_originals_conventions(image):
    search = felzen.opencv.createSelectiveSearchSegmentation()
    search.setBaseImage(image[..., ::-1])
    search.switchToSelectiveSearchFast()
    x, y, width, height = search.process().T
    ends = np.stack([x, y, x + width - 1, y + height - 1], 1)
    assert np.array_equal(ends, felzen.selective_search(image))
    labelled, regions = selectivesearch.selective_search(image, scale=100, sigma=0.9, min_size=10)
    assert np.array_equal(labelled[..., :3], image)
    for region in regions:
        y, x = np.nonzero(np.isin(labelled[..., 3], region["labels"]))
        assert (region["rect"], region["size"]) == (
            (x.min(), y.min(), np.ptp(x), np.ptp(y)),
            len(x),
        )


def test_tables_of_stacks_and_lists(image):
    images = np.stack([image, image[::-1]])
    labels = felzen.segment(images)
    for given in [(images, labels), (list(images), list(labels))]:
        tables, borders = felzen.statistics(*given), felzen.adjacency(*given[::-1])
        assert len(tables) == len(borders) == 2
        assert tables[1].std[0] == pytest.approx(images[1][labels[1] == 0].std(0))
        assert np.array_equal(borders[1].contrast, felzen.adjacency(labels[1], images[1]).contrast)
    assert np.array_equal(felzen.adjacency(labels)[1], felzen.adjacency(labels[1]))
