"""Exact Felzenszwalb-Huttenlocher image segmentation on GPU and CPU.

>>> import numpy as np, felzen
>>> image = np.zeros((2, 6, 3), np.uint8)
>>> image[:, 3:] = 255
>>> felzen.segment(image, sigma=0, min_size=1)
array([[0, 0, 0, 1, 1, 1],
       [0, 0, 0, 1, 1, 1]], dtype=int32)
"""

from felzen import _core
from felzen._bands import scale_bands
from felzen._catalogue import Gpu, Method, Parameter, gpus, methods, preset, presets
from felzen._errors import DeviceError, Error, FileError, InvalidInput, OutOfMemory, RangeWarning
from felzen._files import read_image, write_labels, write_polygons
from felzen._graph import segment_graph
from felzen._image import Image
from felzen._inputs import Array
from felzen._methods import ants, ers, fcm, fh, fh_channels, fh_knn, ncut, nlfcm, slic
from felzen._placement import release_memory
from felzen._proposals import selective_search
from felzen._regions import Adjacency, Borders, Regions, adjacency, render, statistics
from felzen._segment import Segmenter, segment
from felzen._shapes import Polygons, polygons, rle
from felzen._tree import MergeTree, merge_tree
from felzen._video import Frame, VideoSegmenter
from felzen._volume import VolumeRegions

__version__: str = _core.version
#: Whether this build has the GPU path. `gpus` tells whether it can be used.
built_with_cuda: bool = _core.built_with_cuda

__all__ = [
    "Adjacency",
    "Array",
    "Borders",
    "DeviceError",
    "Error",
    "FileError",
    "Frame",
    "Gpu",
    "Image",
    "InvalidInput",
    "MergeTree",
    "Method",
    "OutOfMemory",
    "Parameter",
    "Polygons",
    "RangeWarning",
    "Regions",
    "Segmenter",
    "VideoSegmenter",
    "VolumeRegions",
    "adjacency",
    "ants",
    "built_with_cuda",
    "ers",
    "fcm",
    "fh",
    "fh_channels",
    "fh_knn",
    "gpus",
    "merge_tree",
    "methods",
    "ncut",
    "nlfcm",
    "polygons",
    "preset",
    "presets",
    "read_image",
    "release_memory",
    "render",
    "rle",
    "scale_bands",
    "segment",
    "segment_graph",
    "selective_search",
    "slic",
    "statistics",
    "write_labels",
    "write_polygons",
]
