import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen


def test_frames_come_in_order_and_stay_valid(make_image):
    images = [make_image(seed) for seed in range(7)]

    def through_one_buffer():
        buffer = np.empty_like(images[0])
        for image in images:
            buffer[:] = image
            yield buffer

    video = felzen.VideoSegmenter(k=500, stable_ids=False, style="mean", in_flight=3)
    frames = list(video.map(through_one_buffer()))
    assert [frame.index for frame in frames] == list(range(7))
    for frame, image in zip(frames, images, strict=True):
        assert_array_equal(frame.labels, felzen.segment(image, 500))
        assert_array_equal(frame.picture, felzen.render(image, frame.labels, "mean"))
        assert frame.segments == frame.labels.max() + 1


def test_submit_and_collect(image):
    video = felzen.VideoSegmenter(stable_ids=False, in_flight=2)
    with pytest.raises(felzen.InvalidInput, match="no frame"):
        video.collect()
    video.submit(image)
    video.set_options(k=5000)
    assert not video.full
    video.submit(image.transpose(2, 0, 1), channel_axis=0)
    assert video.full
    with pytest.raises(felzen.InvalidInput, match="collect"):
        video.submit(image)
    with pytest.raises(felzen.InvalidInput, match="collect"):
        next(video.map([image]))
    assert_array_equal(video.collect().labels, felzen.segment(image))
    last = video.collect()
    assert_array_equal(last.labels, felzen.segment(image, 5000))
    assert (last.picture, video.in_flight) == (None, 0)


def test_a_bad_frame_fails_alone(image):
    video = felzen.VideoSegmenter(in_flight=3)
    for frame in (image * np.nan, image, image.astype(np.uint16) * 4 + 30000):
        video.submit(frame)
    with pytest.raises(felzen.InvalidInput, match="NaN"):
        video.collect()
    assert_array_equal(video.collect().labels, felzen.segment(image))
    with pytest.warns(felzen.RangeWarning):
        video.collect()


def test_nv12(image):
    luma = image[..., 0].copy()
    neutral = np.full((19, 54), 128, np.uint8)
    video = felzen.VideoSegmenter()
    video.submit_nv12(luma, neutral, full_range=True)
    assert_array_equal(video.collect().labels, felzen.segment(np.dstack([luma] * 3)))
    for planes in ((luma, neutral[1:]), (luma, neutral[:, 1:]), (image[..., 0], neutral)):
        with pytest.raises(felzen.InvalidInput, match="NV12"):
            video.submit_nv12(*planes)
