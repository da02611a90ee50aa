"""What `read_image` returns."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclasses.dataclass(frozen=True, eq=False)
class Image:
    """A file's pixels with what the file says about them. Pass it wherever an array goes.

    Its mask is then combined with the call's, and its range counts unless the call gives one.
    """

    #: (H, W) for grey, and otherwise (H, W, C) in RGB order. Upright, and without alpha.
    samples: NDArray[Any]
    #: False where a pixel is transparent or has no data. None if there is no such pixel.
    mask: NDArray[np.bool_] | None = None
    #: The sample values that count as 0 and 255, if the file declares a depth.
    range: tuple[float, float] | None = None
    #: A GeoTIFF's place on the earth, for `write_labels`. Its layout is not public.
    georeferencing: object = dataclasses.field(default=None, repr=False)
