"""The keywords that say how an array is read, as a segmenter keeps them between calls."""

from typing import Any, NamedTuple

import numpy as np

from felzen._frameworks import NUMPY
from felzen._inputs import ChannelAxis, Layout, Range, read_images


class Reading(NamedTuple):
    mask: Any = None
    markers: Any = None
    channel_axis: ChannelAxis = "auto"
    alpha: bool = False
    bgr: bool = False
    range: Range = None

    @property
    def layout(self) -> Layout:
        return self.channel_axis, self.alpha, self.bgr, self.range

    def overridden(self, *given: object) -> "Reading":
        """Takes a call's values in the order of the fields, with `...` for those left out."""
        pairs = zip(self, given, strict=True)
        return Reading._make([own if new is ... else new for own, new in pairs])


def split_reading(keywords: dict[str, Any]) -> tuple[Reading, dict[str, Any]]:
    """Those about reading, checked as far as they can be without an image, and the others."""
    others = dict(keywords)
    reading = Reading(**{name: others.pop(name) for name in Reading._fields if name in others})
    read_images(NUMPY, np.zeros((1, 1), np.uint8), None, ("auto", False, False, reading.range))
    return reading, others
