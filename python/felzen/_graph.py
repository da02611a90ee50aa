"""Graphs to labels."""

from felzen import _core
from felzen._errors import InvalidInput
from felzen._frameworks import companion, framework_of
from felzen._inputs import Array, as_int32, type_name
from felzen._placement import SHARED
from felzen._segment import DEFAULTS, make_options
from felzen._signatures import labels_graph


@labels_graph
def segment_graph(
    edges: Array,
    weights: Array,
    nodes: int,
    *,
    k: float = DEFAULTS["k"],
    min_size: int = DEFAULTS["min_size"],
    start_label: int = DEFAULTS["start_label"],
    device: str = "auto",
    threads: int = 0,
) -> Array:
    """Segments an undirected graph, such as a mesh or a point cloud's neighbours.

    Args:
        edges: (M, 2) integers from 0 to `nodes` - 1. Loops and parallel edges are allowed.
        weights: (M,) finite dissimilarities from 0, in the units of `k`. They are rounded to
            float32, and equal ones are visited in list order.
        nodes: The number of nodes.
        k, min_size, start_label, device, threads: As for `segment`.

    Returns:
        One int32 label per node, of the edges' library and on their device.

    >>> edges = np.array([[0, 1], [1, 2], [2, 3]])
    >>> felzen.segment_graph(edges, np.array([1.0, 9.0, 1.0]), 5, k=2, min_size=1)
    array([0, 0, 1, 1, 2], dtype=int32)
    """
    options = make_options(k=k, min_size=min_size, start_label=start_label)
    framework = framework_of(edges)
    if type(companion(framework, weights, "weights")) is not type(framework):
        raise InvalidInput("edges and weights must come from the same library")
    if weights.ndim != 1 or tuple(edges.shape) != (weights.shape[0], 2):
        raise InvalidInput(
            "edges and weights must have the shapes (M, 2) and (M,), "
            f"not {tuple(edges.shape)} and {tuple(weights.shape)}"
        )
    if not type_name(weights.dtype).startswith(("float", "bfloat", "int", "uint")):
        raise InvalidInput(f"weights must be real numbers, not {type_name(weights.dtype)}")
    if not 1 <= nodes <= _core.max_pixels:
        raise InvalidInput(f"a graph must have 1 to {_core.max_pixels} nodes, not {nodes}")
    functions = framework.functions
    weight_bits = framework.convert(weights, "float32").view(functions.int32)
    rows = functions.concatenate([as_int32(framework, edges, "edges"), weight_bits[:, None]], 1)
    labels, writable = framework.empty([nodes], "int32")
    workspace = SHARED.get(device, threads, framework.gpu, max(nodes, len(rows) // 4), "fh")
    workspace.segment_graph(framework.lend(rows), writable, options, framework.stream)
    finished: Array = framework.finish(labels)
    return finished
