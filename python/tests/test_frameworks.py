"""PyTorch, JAX and CuPy arrays, on each device that is present."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen
from felzen._frameworks import framework_of


def need_gpu():
    if not felzen.gpus():
        pytest.skip("no GPU")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["torch-cpu", "torch-cuda", "jax-cpu", "jax-cuda", "cupy-cuda"])
def library(request):
    """How to make an array of the library, and how to get it back."""
    name, device = request.param.split("-")
    if device == "cuda":
        need_gpu()
    module = pytest.importorskip(name)
    if name == "torch":
        return lambda array: module.tensor(array, device=device), lambda array: array.cpu().numpy()
    if name == "cupy":
        return module.asarray, module.asnumpy
    if device == "cuda" and module.default_backend() != "gpu":
        pytest.skip("this JAX has no CUDA")
    return lambda array: module.device_put(array, module.devices(device)[0]), np.asarray


def test_results_are_of_the_inputs_kind_and_device(library, image):
    send, fetch = library
    mask = image[..., 0] > 30
    expected = felzen.segment(image, mask=mask)
    sent = send(image)
    labels = felzen.segment(sent, mask=send(mask))
    picture = felzen.render(sent, labels, "mean")
    (frame,) = felzen.VideoSegmenter().map([sent], mask=send(mask * 7))
    (listed,) = felzen.segment([sent], mask=send(mask))
    for result, right in (
        (labels, expected),
        (frame.labels, expected),
        (listed, expected),
        (picture, felzen.render(image, expected, "mean")),
    ):
        assert (type(result), result.device) == (type(sent), sent.device)
        assert fetch(result).dtype == right.dtype
        assert_array_equal(fetch(result), right)
    assert_array_equal(
        felzen.statistics(sent, labels).mean, felzen.statistics(image, expected).mean
    )
    assert_array_equal(felzen.adjacency(labels), felzen.adjacency(expected))


def test_views_stacks_and_half_floats(library, make_image):
    send, fetch = library
    stack = np.stack([make_image(seed) for seed in range(3)])
    view = send(stack).swapaxes(1, 3)[:, :, ::2, 1:]
    expected = felzen.segment(stack.swapaxes(1, 3)[:, :, ::2, 1:], [100, 900], channel_axis=1)
    assert_array_equal(fetch(felzen.segment(view, [100, 900], channel_axis=1)), expected)
    half = felzen.segment(send(stack.astype(np.float16)), range=(0, 255))
    assert_array_equal(fetch(half), felzen.segment(stack))


def test_graphs(library):
    send, fetch = library
    edges, weights = send(np.array([[0, 1], [1, 2], [2, 3]])), send(np.array([1.0, 9.0, 1.0]))
    assert fetch(felzen.segment_graph(edges, weights, 4, k=2, min_size=1)).tolist() == [0, 0, 1, 1]


def test_torch_gradients_bfloat16_and_devices(torch, image):
    expected = felzen.segment(image)
    tensor = torch.tensor(image, dtype=torch.bfloat16, requires_grad=True)
    for each in (tensor, tensor.float()):
        labels = felzen.segment(each, range=(0, 255), device=each.device)
        assert_array_equal(labels.numpy(), expected)
    with pytest.raises(felzen.InvalidInput, match="meta"):
        felzen.segment(tensor.to("meta"))


def test_a_torch_view_is_lent_as_it_lies(torch, image):
    view = torch.tensor(image).permute(2, 0, 1)[:, ::2]
    lent = torch.from_dlpack(framework_of(view).lend(view))
    assert (lent.data_ptr(), lent.stride()) == (view.data_ptr(), view.stride())


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_forked_data_loader_workers(torch, make_image):
    images = [torch.tensor(make_image(seed, 200, 300)) for seed in range(6)]
    segmenter = felzen.Segmenter(threads=2)
    expected = segmenter(images)
    loader = torch.utils.data.DataLoader(
        images, 2, num_workers=2, collate_fn=segmenter, multiprocessing_context="fork", timeout=120
    )
    assert_array_equal([labels for batch in loader for labels in batch], expected)


def test_work_follows_the_current_torch_stream(torch, image):
    need_gpu()
    source = torch.tensor(image, device="cuda")
    late = torch.zeros_like(source)
    felzen.segment(source)  # A first call allocates, which would wait for every stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        late.copy_(source)
        labels = felzen.segment(late)
    assert_array_equal(labels.cpu().numpy(), felzen.segment(image))


def test_torch_may_synchronise_while_segmenters_start(torch, image):
    need_gpu()
    source = torch.tensor(image, device="cuda")
    with ThreadPoolExecutor(1) as pool:
        results = [pool.submit(lambda: felzen.Segmenter()(source)) for _ in range(20)]
        while not results[-1].done():
            torch.cuda.synchronize()
    for result in results:
        assert_array_equal(result.result().cpu().numpy(), felzen.segment(image, device="cpu"))
