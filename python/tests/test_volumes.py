import numpy as np
import pytest

import felzen
from felzen.skimage import slic


@pytest.fixture
def block():
    labels = np.zeros((12, 20, 28), np.int32)
    labels[4:10, 6:14, 8:18] = 1
    return labels


def test_labels_and_tables_follow_the_axes(block):
    volume = (200 * block).astype(np.uint8).transpose(2, 0, 1)
    labels = felzen.segment(volume, axes="xzy", spacing=(1, 3, 1), sigma=0)
    assert np.array_equal(labels, block.transpose(2, 0, 1))
    table = felzen.statistics(volume, labels, axes="xzy")
    assert (table.area[1], table.z_min[1], table.y_max[1], table.mean[1, 0]) == (480, 4, 13, 200)
    assert felzen.adjacency(labels, axes="xzy").length.tolist() == [table.perimeter[1]]


def test_the_slic_stand_in_takes_volumes(block):
    labels = slic(block * 1.0, 40, compactness=0.1, spacing=(2, 1, 1), channel_axis=None)
    assert labels.shape == block.shape
    assert 20 <= labels.max() <= 60
    assert not set(labels[block == 0]) & set(labels[block == 1])


def test_bands_are_scaled_each_to_its_own_range():
    image = np.random.default_rng(0).integers(0, 256, (20, 30, 2)).astype(np.uint8)
    scaled = felzen.scale_bands(image * np.float32([1, 4]), [(0, 255), (0, 1020)])
    assert np.array_equal(felzen.segment(scaled), felzen.segment(image))
