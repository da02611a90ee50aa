import numpy as np
import pytest

import felzen


@pytest.fixture
def scene():
    """A red square on blue, its outline, and a dot of each marker."""
    inside = np.zeros((32, 48), bool)
    inside[:16, :24] = True
    markers = np.zeros(inside.shape, np.int64)
    markers[3, 3], markers[30, 45] = 2, 1
    return np.where(inside[..., None], [200, 0, 0], [0, 0, 200]).astype(np.uint8), inside, markers


SLIC = {"method": "slic", "segments": 24, "sigma": 0}


def test_markers_cut_out_the_object(scene):
    image, inside, markers = scene
    assert np.array_equal(felzen.segment(image, markers=markers, **SLIC), inside)
    turned = felzen.Segmenter(**SLIC)(image.transpose(1, 0, 2), markers=markers.astype(np.uint8).T)
    assert np.array_equal(turned, inside.T)


def test_markers_pair_with_stacks_and_lists(scene):
    image, inside, markers = scene
    swapped = (3 - markers) % 3
    stack = felzen.segment(np.stack([image] * 2), markers=np.stack([markers, swapped]), **SLIC)
    assert np.array_equal(stack, [inside, ~inside])
    marked, plain = felzen.segment([image] * 2, markers=[markers, None], **SLIC)
    assert np.array_equal(marked, inside)
    assert np.array_equal(plain, felzen.segment(image, **SLIC))


def test_bad_markers_are_refused(scene):
    image, _, markers = scene
    with pytest.raises(felzen.InvalidInput, match="must be 0"):
        felzen.segment(image, markers=markers + 256)
    with pytest.raises(felzen.InvalidInput, match="shape"):
        felzen.segment(image, markers=markers[1:])


def test_presets_yield_to_changes(scene):
    image, _, markers = scene
    for name in felzen.presets():
        assert felzen.segment(image, **felzen.preset(name, merge_to=2)).max() == 1
        labels = felzen.segment(image, **felzen.preset(name, markers=markers))
        assert (labels[3, 3], labels[30, 45]) == (1, 0)
    assert felzen.preset("grains", sigma=2)["sigma"] == 2
    assert "symmetry" not in felzen.preset("grains", method="slic")
    with pytest.raises(felzen.InvalidInput, match="grains"):
        felzen.preset("rocks")
