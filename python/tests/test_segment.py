import inspect
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen


def test_labels_count_up_by_first_appearance(image):
    labels = felzen.segment(image)
    assert (labels.dtype, labels.shape) == (np.int32, image.shape[:2])
    values, firsts = np.unique(labels, return_index=True)
    assert len(values) > 10
    assert_array_equal(values, np.arange(len(values)))
    assert (np.diff(firsts) > 0).all()
    assert_array_equal(felzen.segment(image, start_label=1), labels + 1)


def test_connectivity_decides_whether_diagonals_join():
    board = np.array([[0, 255], [255, 0]], np.uint8)
    exact = {"k": 1, "sigma": 0, "min_size": 1}
    assert felzen.segment(board, **exact).tolist() == [[0, 1], [1, 0]]
    assert felzen.segment(board, connectivity=4, **exact).tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    "option", [{"k": 3000}, {"sigma": 3}, {"min_size": 200}, {"convention": "opencv"}]
)
def test_options_act_and_do_not_linger(option):
    image = np.random.default_rng(0).integers(0, 256, (40, 50, 3), np.uint8)
    base = {"k": 50, "min_size": 2}
    before = felzen.segment(image, **base)
    assert not np.array_equal(felzen.segment(image, **base | option), before)
    assert_array_equal(felzen.segment(image, **base), before)


@pytest.mark.parametrize("seed", range(20))
def test_any_strides_give_the_labels_of_a_packed_copy(make_image, seed):
    random = np.random.default_rng(seed)
    order = random.permutation(3)
    stored = np.ascontiguousarray(make_image(seed, 60, 70, 5).transpose(order))
    steps = tuple(slice(None, None, step) for step in random.choice([-2, -1, 1, 2], 3))
    view = stored.transpose(np.argsort(order))[steps]
    view.flags.writeable = False
    assert_array_equal(*(felzen.segment(each, channel_axis=-1) for each in (view, view.copy())))


def test_broadcast_and_unaligned_arrays(image):
    grey = np.broadcast_to(image[..., :1], image.shape)
    assert_array_equal(felzen.segment(grey), felzen.segment(grey.copy()))
    deep = image * np.uint16(257)
    unaligned = np.frombuffer(b"\0" + deep.tobytes(), np.uint16, offset=1).reshape(image.shape)
    assert_array_equal(felzen.segment(unaligned), felzen.segment(image))


@pytest.mark.parametrize("dtype", ["i2", "u2", ">u2", "i4", "u4", "i8", "u8", "f2", "f4", ">f8"])
def test_every_type_with_a_given_range(image, dtype):
    assert_array_equal(felzen.segment(image.astype(dtype), range=(0, 255)), felzen.segment(image))


def test_types_with_an_evident_range(image):
    expected = felzen.segment(image)
    assert_array_equal(felzen.segment(image * np.uint16(257)), expected)
    assert_array_equal(felzen.segment(image / 255), expected)
    binary = image > 128
    assert_array_equal(felzen.segment(binary), felzen.segment(binary * np.uint8(255)))


def test_a_narrow_range_warns_the_caller_and_auto_mends_it(image):
    image[0, :2, 0] = 0, 255
    narrow = image.astype(np.uint16) * 4 + 30000
    with pytest.warns(felzen.RangeWarning, match='30000..31020.*range="auto"') as caught:
        felzen.segment(narrow)
        felzen.Segmenter()([image, narrow])
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert str(caught[1].message).startswith("image 1: ")
    assert_array_equal(felzen.segment(narrow, range="auto"), felzen.segment(image))


def test_channel_axis_and_order(image):
    expected = felzen.segment(image)
    for axis in (0, 1, 2, -1, -2, -3):
        assert_array_equal(felzen.segment(np.moveaxis(image, 2, axis), channel_axis=axis), expected)
    assert_array_equal(felzen.segment(image[..., ::-1], bgr=True), expected)


def test_masks_and_alpha(image):
    mask = np.ones(image.shape[:2], bool)
    mask[5:20, 10:30] = False
    expected = felzen.segment(image, mask=mask)
    assert_array_equal(expected == -1, ~mask)
    for same in (mask * 256, mask * 0.5, mask * np.uint8(255), np.asfortranarray(mask)):
        assert_array_equal(felzen.segment(image, mask=same), expected)
    rgba = np.dstack([image, mask * np.uint8(255)])
    assert_array_equal(felzen.segment(rgba, alpha=True), expected)
    assert felzen.segment(rgba).min() == 0


def test_stacks_equal_their_images_one_by_one(make_image):
    stack = np.stack([make_image(seed) for seed in range(5)])
    masks = stack[..., 0] > 40
    expected = [felzen.segment(image) for image in stack]
    assert_array_equal(felzen.segment(stack), expected)
    assert_array_equal(felzen.segment(stack[::-1]), expected[::-1])
    assert_array_equal(felzen.segment(stack.transpose(0, 3, 1, 2).copy(), channel_axis=1), expected)
    assert_array_equal(
        felzen.segment(stack[..., 0], channel_axis=None), [felzen.segment(i) for i in stack[..., 0]]
    )
    assert_array_equal(
        felzen.segment(stack, mask=masks),
        [felzen.segment(image, mask=mask) for image, mask in zip(stack, masks, strict=True)],
    )
    assert_array_equal(
        felzen.segment(stack, mask=masks[0]), [felzen.segment(i, mask=masks[0]) for i in stack]
    )
    assert felzen.segment(stack[:0]).shape == (0, 37, 53)


def test_a_list_may_mix_sizes_types_and_masks(make_image):
    images = [make_image(1), make_image(2, 9, 80)[..., 0], make_image(3, 20, 20) / 255]
    masks = [None, images[1] > 60, None]
    for labels, image, mask in zip(felzen.segment(images, mask=masks), images, masks, strict=True):
        assert_array_equal(labels, felzen.segment(image, mask=mask))
    assert felzen.segment([]) == []


def test_several_scales_equal_separate_calls(make_image):
    stack = np.stack([make_image(seed) for seed in range(2)])
    scales = [3000, 50, 800]
    expected = [[felzen.segment(image, k) for k in scales] for image in stack]
    assert_array_equal(felzen.segment(stack, scales), expected)
    assert_array_equal(felzen.segment(list(stack), np.array(scales)), expected)
    assert_array_equal(felzen.segment(stack[0], [50]), expected[0][1:2])
    assert_array_equal(felzen.segment(stack[0], np.float64(50)), expected[0][1])


@pytest.mark.parametrize("name", felzen.methods())
def test_every_method_takes_its_listed_parameters(make_image, name):
    image = make_image(0, 64, 80)
    method = felzen.methods()[name]
    defaults = {key: parameter.default for key, parameter in method.parameters.items()}
    assert_array_equal(
        felzen.segment(image, method=name, **defaults), felzen.segment(image, method=name)
    )
    fine, coarse = (
        felzen.segment(image, method=name, **{method.scale: method.scale_sweep[end]})
        for end in (0, -1)
    )
    assert fine.max() > coarse.max()


def test_segmenter_changes_options_and_pickles(image):
    segmenter = felzen.Segmenter(k=3000, sigma=2)
    assert_array_equal(segmenter.segment(image), felzen.segment(image, 3000, 2))
    segmenter.set_options(k=50)
    with pytest.raises(ValueError, match="sigma"):
        segmenter.set_options(sigma=-1)
    for each in (segmenter, pickle.loads(pickle.dumps(segmenter))):
        assert_array_equal(each(image), felzen.segment(image, 50, 2))


def test_a_change_of_method_drops_the_old_ones_parameters(image):
    segmenter = felzen.Segmenter(method="slic", segments=9, sigma=2)
    segmenter.set_options(method="fh")
    assert_array_equal(segmenter(image), felzen.segment(image, sigma=2))


def zeros(*shape, dtype=np.uint8):
    return np.broadcast_to(np.zeros((), dtype), shape)


@pytest.mark.parametrize(
    ("bad", "options", "message"),
    [
        (zeros(5), {}, "2 to 4 axes"),
        (zeros(0, 5), {}, "pixels"),
        (zeros(5, 5, 0), {}, "channels"),
        (zeros(10**6, 10**6), {}, "pixels"),
        (zeros(2**32 + 5, 1), {}, "too long"),
        (zeros(10**9, 8, 8, 3), {}, "at most"),
        (zeros(3, 48, 64), {}, "channel_axis=-3"),
        (zeros(2, 3, 32, 32), {}, "channel_axis=-3"),
        (zeros(100, 32, 32), {}, "stack of grey"),
        (zeros(2, 3, 4, 5), {"channel_axis": None}, "volumes"),
        (zeros(4, 4, 3), {"channel_axis": 3}, "channel_axis"),
        (zeros(4, 4), {"alpha": True}, "colour channels"),
        (zeros(4, 4, dtype=complex), {}, "real numbers"),
        (zeros(4, 4, dtype=np.int64), {}, "range"),
        (np.array([[0.0, 255.0]]), {}, "0..255"),
        (np.array([[0.0, np.nan]]), {}, "x = 1, y = 0"),
        (np.ma.masked_equal(np.eye(3), 0), {}, "mask="),
        (zeros(4, 4), {"mask": zeros(4, 5)}, r"\(4, 4\), not \(4, 5\)"),
        ([zeros(4, 4)], {"mask": [None, None]}, "2 masks"),
        (zeros(4, 4), {"k": -1}, "k must"),
        (zeros(4, 4), {"k": [1, np.nan]}, "k must"),
        (zeros(4, 4), {"k": []}, "k must"),
        (zeros(4, 4), {"min_size": 2.5}, "min_size must be a whole number"),
        (zeros(4, 4), {"connectivity": 6}, "connectivity"),
        (zeros(4, 4), {"range": "full"}, "range"),
        (zeros(4, 4), {"range": (5, 5)}, "range"),
        (zeros(4, 4), {"method": "magic"}, "fh"),
        (zeros(4, 4), {"scale": 5}, "no parameter scale"),
        (zeros(4, 4), {"device": "tpu"}, "device"),
        (zeros(4, 4), {"threads": -1}, "threads"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(image, bad, options, message):
    expected = felzen.segment(image)
    with pytest.raises(ValueError, match=message) as caught:
        felzen.segment(bad, **options)
    assert type(pickle.loads(pickle.dumps(caught.value))) is felzen.InvalidInput
    assert_array_equal(felzen.segment(image), expected)


def test_wrong_types(image):
    with pytest.raises(TypeError, match="not str"):
        felzen.segment("photo.jpg")
    with pytest.raises(TypeError, match="min_size"):
        felzen.segment(image, min_size=None)


def test_a_missing_gpu_is_a_device_error(image):
    with pytest.raises(felzen.DeviceError, match="no GPU"):
        felzen.segment(image, device="cuda:99")


def test_help_shows_the_defaults_as_they_are_written():
    shown = str(inspect.signature(felzen.segment))
    assert all(text in shown for text in ("= 300.0, sigma:", "= 0.8, min_size:", "= 20,"))
    assert felzen.preset("objects")["sigma"] == 0.8


def test_nan_in_a_mask_leaves_a_pixel_out():
    mask = np.array([[1, np.nan, 0, -2]])
    assert (felzen.segment(np.zeros((1, 4)), mask=mask) >= 0).tolist() == [[1, 0, 0, 1]]


def test_a_layout_of_the_wrong_type_is_named(image):
    with pytest.raises(TypeError, match=r"range \(low, high\)"):
        felzen.segment(image, range=255)
