import inspect

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from felzen.skimage import felzenszwalb, slic

peer = pytest.importorskip("skimage.segmentation")
io = pytest.importorskip("skimage.io")


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [(parameter.name, parameter.kind, parameter.default) for parameter in parameters]


def test_signature():
    assert signature(felzenszwalb) == signature(peer.felzenszwalb)
    assert signature(slic) == signature(peer.slic)


@pytest.mark.parametrize("scale", [200, 1000])
def test_scikit_images_labels_on_photographs(data, scale):
    for path in sorted((data / "bsds500" / "images").rglob("*.jpg"))[:3]:
        photograph = io.imread(path)
        labels, expected = felzenszwalb(photograph, scale), peer.felzenszwalb(photograph, scale)
        assert labels.dtype == expected.dtype
        assert_array_equal(labels, expected)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"])
def test_scaling_of_each_type(image, dtype):
    if dtype.startswith("f"):
        samples = (image / 40).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        samples = (image / 256 * (limits.max - limits.min) + limits.min).astype(dtype)
    expected = peer.felzenszwalb(samples, 300)
    assert expected.max() > 5
    assert_array_equal(felzenszwalb(samples, 300), expected)


def test_bool_and_the_most_negative_integer():
    for samples in (np.eye(6, dtype=bool), np.array([[-128, -127, 0]], np.int8)):
        expected = peer.felzenszwalb(samples, 0.5, 0, 1)
        assert_array_equal(felzenszwalb(samples, 0.5, 0, 1), expected)


@pytest.mark.parametrize("sigma", [0.5, 1.3, 3])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_blur_and_channel_axis(image, sigma, axis):
    moved = np.moveaxis(image, -1, axis)
    assert_array_equal(
        felzenszwalb(moved, 100, sigma, channel_axis=axis),
        peer.felzenszwalb(moved, 100, sigma, channel_axis=axis),
    )


@pytest.mark.parametrize("shades", [[0, 0.2, 0.4, 0.6], np.eye(4, 3)])
def test_quadrants(shades):
    quadrant = np.arange(4).reshape(2, 2).repeat([10, 10], 0).repeat([10, 11], 1)
    assert_array_equal(felzenszwalb(np.array(shades)[quadrant], sigma=0), quadrant)


@pytest.mark.parametrize("min_size", np.arange(10, 100, 20))
def test_no_segment_is_below_min_size(image, min_size):
    for samples in (image, image[..., 0]):
        assert (
            np.bincount(felzenszwalb(samples, sigma=3, min_size=min_size).ravel()).min() >= min_size
        )


def test_scale_zero_joins_nothing():
    assert felzenszwalb(np.zeros((2, 2)), 0, 0, 0).tolist() == [[0, 1], [2, 3]]


@pytest.mark.filterwarnings("error")
def test_shapes():
    for shape, axis in (((10, 10), -1), ((10, 10), None), ((10, 10, 3), -1)):
        assert felzenszwalb(np.zeros(shape), channel_axis=axis).shape == (10, 10)
    with pytest.warns(RuntimeWarning, match="third dimension of 10"):
        assert felzenszwalb(np.zeros((10, 10, 10))).shape == (10, 10)
    for shape, axis in (((10, 10, 3), None), ((2, 10, 10, 3), -1)):
        with pytest.raises(ValueError, match="2-D"):
            felzenszwalb(np.zeros(shape), channel_axis=axis)


def unexplained_variance(image, labels):
    means = [
        np.bincount(labels.ravel(), plane.ravel())
        for plane in np.atleast_3d(image).transpose(2, 0, 1)
    ]
    painted = (np.transpose(means) / np.maximum(np.bincount(labels.ravel()), 1)[:, None])[labels]
    return np.var(np.atleast_3d(image) - painted)


@pytest.mark.parametrize("grey", [False, True])
def test_slic_is_like_scikit_images(repository, grey):
    photograph = io.imread(repository / "docs" / "sample.jpg", as_gray=grey)[::4, ::4]
    options = {"compactness": 0.2, "channel_axis": None} if grey else {"compactness": 20}
    labels, theirs = (function(photograph, 200, **options) for function in (slic, peer.slic))
    assert (labels.dtype, labels.min()) == (theirs.dtype, 1)
    assert labels.max() == pytest.approx(200, rel=0.25)
    assert unexplained_variance(photograph, labels) < 1.1 * unexplained_variance(photograph, theirs)


@pytest.mark.parametrize(
    "options",
    [
        {"enforce_connectivity": False},
        {"convert2lab": True},
        {"convert2lab": False, "compactness": 0.3},
        {"min_size_factor": 0.05},
        {"min_size_factor": 0.8},
    ],
)
def test_slics_options_act_as_scikit_images_do(repository, options):
    photograph = io.imread(repository / "docs" / "sample.jpg")[::4, ::4]
    labels, theirs = (function(photograph, 200, **options) for function in (slic, peer.slic))
    assert labels.max() == pytest.approx(theirs.max(), rel=0.3)
    assert unexplained_variance(photograph, labels) < 1.1 * unexplained_variance(photograph, theirs)


@pytest.mark.filterwarnings("error")
def test_both_take_dim_and_hot_pixels_as_scikit_image_does(image):
    dim = image.astype(np.uint16) * 4
    assert_array_equal(felzenszwalb(dim, 5), peer.felzenszwalb(dim, 5))
    dim[0, 0] = 65535
    # The hot pixel sets the scale, and so flattens the rest to a grid.
    assert np.array_equal(slic(dim, 12)[20:], slic(dim * 0, 12)[20:])


def test_slic_ignores_the_scale_and_the_layout(image):
    expected = slic(image, 30)
    assert_array_equal(slic(image * 4.0 - 100, 30), expected)
    assert_array_equal(slic(image.transpose(2, 0, 1), 30, channel_axis=0), expected)


@pytest.mark.parametrize("start_label", [0, 1])
def test_slic_labels_masked_pixels_as_scikit_image_does(image, start_label):
    mask = np.ones(image.shape[:2], int)
    mask[:9] = 0
    for function in (slic, peer.slic):
        labels = function(image, 12, mask=mask, start_label=start_label)
        assert (labels[:9] == start_label - 1).all()
        assert labels[9:].min() == start_label


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((8, 8), {}, "channel_axis=None"),
        ((8, 8, 3), {"sigma": (1, 2)}, "sigma"),
        ((8, 8, 1), {"convert2lab": True}, "RGB"),
        ((8, 8, 3), {"max_size_factor": 9}, "max_size_factor"),
        ((8, 8, 3), {"slic_zero": True}, "slic_zero"),
    ],
)
def test_slic_names_what_it_does_not_support(shape, options, message):
    with pytest.raises(ValueError, match=message):
        slic(np.zeros(shape), **options)
