"""Ranges, shapes and options as keywords, and the messages that name them."""

import os
import pickle
import signal
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen


@pytest.fixture
def hot(image):
    samples = image.astype(np.uint16) * 16
    samples[5, 5] = 65535
    return samples


def test_an_ambiguous_range_names_the_keyword(image, hot):
    for bad, advice in (
        (hot, r"pass range=\(0, 4095\) for"),
        ([image, hot], r"^image 1: .*range=\(0, 4095\)"),
        (image / 127.5 - 1, r'range=\(-1, 1\) .*range="auto" .*range=\(low, high\)'),
    ):
        with pytest.raises(felzen.InvalidInput, match=advice) as caught:
            felzen.segment(bad)
        assert "--" not in str(caught.value)


@pytest.mark.parametrize("dtype", ["u2", "i4", "f4", "f8"])
def test_percentiles_are_numpys(hot, dtype):
    expected = felzen.segment(hot, range=tuple(np.percentile(hot, [10, 75.5])))
    for spelling in (("10%", "75.5%"), ["10%", "75.5%"], "10%:75.5%"):
        assert_array_equal(felzen.segment(hot.astype(dtype), range=spelling), expected)


@pytest.mark.filterwarnings("error")
def test_dark_floats_are_taken_as_they_are(image):
    dark = image // 20
    assert_array_equal(felzen.segment(dark / 255, 9), felzen.segment(dark, 9))


@pytest.mark.parametrize("shape", [(256, 64, 48), (64, 48, 13), (2, 64, 48, 17)])
def test_an_ambiguous_shape_asks_for_its_axis(shape):
    samples = np.zeros(shape, np.uint8)
    with pytest.raises(felzen.InvalidInput, match="channel_axis"):
        felzen.segment(samples)
    assert felzen.segment(samples, channel_axis=-1).shape == shape[:-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "slic", "k": 500}, 'k has no effect with method="slic": use segments'),
        ({"method": "slic", "k": [300, 500]}, "use segments"),
        ({"method": "fcm", "min_size": 5}, 'merge="distance" with merge_size'),
        ({"segments": 40}, "use merge_to"),
        ({"method": "ants", "mode": "flat", "tau": 1}, 'use mode="multilevel"'),
        (felzen.preset("grains", k=50), "use segments"),
    ],
)
def test_an_option_without_effect_names_the_one_to_use(image, options, message):
    with pytest.raises(felzen.InvalidInput, match=message):
        felzen.segment(image, **options)
    with pytest.raises(felzen.InvalidInput, match=message):
        felzen.Segmenter(**options)


def test_options_of_an_earlier_method_are_no_error(image):
    expected = felzen.segment(image, method="slic", merge="greedy")
    assert_array_equal(felzen.segment(image, **felzen.preset("objects", method="slic")), expected)
    segmenter = felzen.Segmenter(**felzen.preset("objects"))
    segmenter.set_options(method="slic")
    assert_array_equal(segmenter(image), expected)


def test_a_segmenter_takes_every_keyword_of_segment(image):
    planes = np.dstack([image, image[..., 0] > 30]).transpose(2, 0, 1) * 2.0
    markers = np.zeros(image.shape[:2], np.uint8)
    markers[:8, :8], markers[-8:, -8:] = 1, 2
    reading = {"channel_axis": 0, "alpha": True, "bgr": True, "range": (0, 510)}
    for keywords in (reading | {"mask": image[..., 1] > 30}, reading | {"markers": markers}):
        segmenter = pickle.loads(pickle.dumps(felzen.Segmenter(**keywords)))
        assert_array_equal(segmenter(planes), felzen.segment(planes, **keywords))
    plain = {"channel_axis": -1, "alpha": False, "bgr": False, "range": None, "markers": None}
    assert_array_equal(segmenter(image, **plain), felzen.segment(image))
    segmenter.set_options(**plain, threads=1)
    assert_array_equal(segmenter(image), felzen.segment(image))
    with pytest.raises(felzen.InvalidInput, match="range"):
        felzen.Segmenter(range=(5, 1))
    (frame,) = felzen.VideoSegmenter(**reading).map([planes])
    assert_array_equal(frame.labels, felzen.segment(planes, **reading))


def test_a_long_list_counts_its_images_from_the_start():
    flat = np.zeros((1024, 1024), np.uint8)
    for last in (np.full((4, 4), np.nan), np.full((2100, 2100), np.nan)):
        with pytest.raises(felzen.InvalidInput, match=r"^image 5: the pixel"):
            felzen.segment([flat] * 5 + [last], threads=1)


def test_a_long_list_gives_the_labels_of_single_images(make_image):
    images = [make_image(seed, 700, 700) for seed in range(5)]
    for labels, image in zip(felzen.segment(images, [200, 900], threads=1), images, strict=True):
        assert_array_equal(labels, felzen.segment(image, [200, 900]))


def test_ctrl_c_interrupts_a_long_list(image):
    # The last image would be refused, were it reached.
    images = [np.tile(image, (14, 10, 1))] * 1000 + [np.full((2, 2), np.nan)]
    ctrl_c = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        ctrl_c.start()
        with pytest.raises(KeyboardInterrupt) as caught:
            felzen.segment(images, method="ers", device="cpu", threads=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert caught.value.__context__ is None
    assert felzen.segment(image, threads=1).max() > 10
