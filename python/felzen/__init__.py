"""Exact Felzenszwalb-Huttenlocher image segmentation on GPU and CPU.

>>> import numpy as np, felzen
>>> image = np.zeros((2, 6, 3), np.uint8)
>>> image[:, 3:] = 255
>>> felzen.segment(image, sigma=0, min_size=1)
array([[0, 0, 0, 1, 1, 1],
       [0, 0, 0, 1, 1, 1]], dtype=int32)
"""

from felzen import _core
from felzen._catalogue import Gpu, Method, Parameter, gpus, methods, preset, presets
from felzen._errors import DeviceError, Error, FileError, InvalidInput, OutOfMemory, RangeWarning
from felzen._files import read_image, write_labels
from felzen._graph import segment_graph
from felzen._image import Image
from felzen._inputs import Array
from felzen._methods import ants, ers, fcm, fh, fh_channels, fh_knn, ncut, nlfcm, slic
from felzen._placement import release_memory
from felzen._regions import Adjacency, Regions, adjacency, render, statistics
from felzen._segment import Segmenter, segment
from felzen._video import Frame, VideoSegmenter

__version__: str = _core.version
#: Whether this build has the GPU path. `gpus` tells whether it can be used.
built_with_cuda: bool = _core.built_with_cuda

__all__ = [
    "Adjacency",
    "Array",
    "DeviceError",
    "Error",
    "FileError",
    "Frame",
    "Gpu",
    "Image",
    "InvalidInput",
    "Method",
    "OutOfMemory",
    "Parameter",
    "RangeWarning",
    "Regions",
    "Segmenter",
    "VideoSegmenter",
    "adjacency",
    "ants",
    "built_with_cuda",
    "ers",
    "fcm",
    "fh",
    "fh_channels",
    "fh_knn",
    "gpus",
    "methods",
    "ncut",
    "nlfcm",
    "preset",
    "presets",
    "read_image",
    "release_memory",
    "render",
    "segment",
    "segment_graph",
    "slic",
    "statistics",
    "write_labels",
]
