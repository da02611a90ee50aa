from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import felzen


@pytest.fixture
def labels(image):
    return felzen.segment(image, mask=image[..., 0] > 30)


def test_statistics_equal_numpys(image, labels):
    regions = felzen.statistics(image, np.asfortranarray(labels, np.int64))
    assert_array_equal(regions.label, np.arange(labels.max() + 1))
    for label, area, *box, centroid_x, centroid_y, mean, std, least, greatest in zip(
        *regions[:-1], strict=True
    ):
        y, x = np.nonzero(labels == label)
        assert (area, box) == (len(x), [x.min(), y.min(), x.max(), y.max()])
        assert_allclose([centroid_x, centroid_y, *mean], [x.mean(), y.mean(), *image[y, x].mean(0)])
        samples = image[y, x]
        assert_allclose([std, least, greatest], [samples.std(0), samples.min(0), samples.max(0)])
    assert_array_equal(felzen.statistics(image[..., ::-1], labels, bgr=True).mean, regions.mean)


def test_adjacency_equals_a_count_of_neighbours(labels):
    expected = Counter(
        (min(a, b), max(a, b))
        for first, second in ((labels[:, :-1], labels[:, 1:]), (labels[:-1], labels[1:]))
        for a, b in zip(first.flat, second.flat, strict=True)
        if a != b and min(a, b) >= 0
    )
    found = [((a, b), length) for a, b, length in zip(*felzen.adjacency(labels), strict=True)]
    assert found == sorted(expected.items())


def test_cropped_labels_keep_their_ids(image, labels):
    crop, ids = image[-9:, -9:], labels[-9:, -9:]
    far = np.where(ids < 0, ids, ids * 1000 + 10**9)
    assert_array_equal(felzen.statistics(crop, far).label, np.unique(far[far >= 0]))
    assert_array_equal(felzen.statistics(crop, far).mean, felzen.statistics(crop, ids).mean)
    assert_array_equal(felzen.adjacency(far).b, felzen.adjacency(ids).b * 1000 + 10**9)
    assert_array_equal(felzen.render(crop, far, "mean"), felzen.render(crop, ids, "mean"))


def test_nothing_to_measure(image):
    masked = np.full(image.shape[:2], -1)
    assert felzen.statistics(image, masked).mean.shape == (0, 3)
    assert len(felzen.adjacency(masked).a) == 0


def test_styles(image, labels):
    kept = labels >= 0
    means = felzen.statistics(image, labels).mean
    assert_allclose(felzen.render(image, labels, "mean")[kept], means[labels[kept]], atol=0.5)
    random = felzen.render(image, labels, "random")
    assert len(np.unique(random[kept], axis=0)) == labels.max() + 1
    assert not random[~kept].any()
    outlined = felzen.render(image, labels)
    changed = (outlined != image).any(-1) & kept
    padded = np.pad(labels, 1, "edge")
    neighbours = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    assert np.array_equal(changed, (np.stack(neighbours) != labels).any(0) & kept)
    tinted = felzen.render(image, labels, "overlay")[~changed]
    assert_allclose(tinted, (image * 9.0 * kept[..., None] + random * 7.0)[~changed] / 16, atol=1)


@pytest.mark.parametrize("function", [felzen.statistics, felzen.render])
def test_bad_labels(image, labels, function):
    for bad, message in (
        (labels[1:], "width and height"),
        (labels.ravel(), "shape"),
        (labels * 0.5, "integers"),
        (labels.astype(np.int64) + 2**32, "32-bit"),
    ):
        with pytest.raises(felzen.InvalidInput, match=message):
            function(image, bad)
    with pytest.raises(felzen.InvalidInput, match=r"one image|N, H, W"):
        function(image[None], labels)
