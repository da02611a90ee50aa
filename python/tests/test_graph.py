import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen


def test_a_pixel_grid_as_a_graph_gives_the_images_labels(image):
    grey = image[..., 0]
    nodes = np.arange(grey.size).reshape(grey.shape)
    pairs = [(nodes[:, :-1], nodes[:, 1:]), (nodes[:-1], nodes[1:])]
    edges = np.concatenate([np.stack(pair, -1).reshape(-1, 2) for pair in pairs])
    weights = np.abs(np.diff(grey.ravel()[edges].astype(int)))[:, 0]
    expected = felzen.segment(grey, 100, sigma=0, min_size=1, connectivity=4).ravel()
    for layout in (edges, np.asfortranarray(edges, np.int32), edges.astype(np.uint16)):
        labels = felzen.segment_graph(layout, weights, grey.size, k=100, min_size=1)
        assert_array_equal(labels, expected)


def test_no_edges():
    labels = felzen.segment_graph(np.empty((0, 2), int), np.empty(0), 3, start_label=1)
    assert labels.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("edges", "weights", "nodes", "message"),
    [
        ([[0, 2]], [1], 2, "edge 0"),
        ([[0, 1]], [-1], 2, "edge 0"),
        ([[0, 2**32 + 1]], [1], 2, "4294967297"),
        ([[0.0, 1.0]], [1], 2, "integers"),
        ([[0, 1]], [1j], 2, "real"),
        ([[0, 1]], [1, 2], 2, "shapes"),
        ([[0, 1]], [1], 10**12, "nodes"),
    ],
)
def test_bad_graphs(edges, weights, nodes, message):
    with pytest.raises(felzen.InvalidInput, match=message):
        felzen.segment_graph(np.array(edges), np.array(weights), nodes)
