"""Streams of frames."""

import dataclasses
import math
import threading
import warnings
from collections.abc import Iterable, Iterator
from types import EllipsisType
from typing import Any, Generic, overload

from numpy.typing import NDArray

from felzen import _core
from felzen._errors import InvalidInput, RangeWarning
from felzen._frameworks import Framework, companion, framework_of
from felzen._inputs import Array, ChannelAxis, Range, Style, read_images
from felzen._placement import choose_device
from felzen._reading import Reading, split_reading
from felzen._segment import DEFAULTS, changed_options, make_options
from felzen._signatures import A


@dataclasses.dataclass(frozen=True, eq=False)
class Frame(Generic[A]):
    """One frame's results, which are the caller's to keep."""

    index: int  #: Counts submitted frames from 0.
    segments: int
    labels: A
    picture: A | None  #: (H, W, 3) uint8 RGB, or None without a style.


def _parse(keywords: dict[str, Any]) -> tuple[Reading, _core.Options]:
    reading, options = split_reading(keywords)
    if reading.markers is not None:
        raise InvalidInput("markers are for single images, not for video")
    return reading, make_options(**options)


class VideoSegmenter:
    """Segments a stream of frames, with several in flight.

    The first frame settles the device, and the library that results come in. One thread may
    submit while another collects.

    Args:
        stable_ids: Labels become ids that follow their segments. The partition is unchanged.
        smoothing: From 0 to below 1, against flicker: how firmly the last frame's segments are
            kept where they still fit. Try 0.5.
        style: Draws each frame, as `render` does.
        in_flight: The most frames submitted and not collected. 0 picks a number for the device.
        device, threads, **options: As for `Segmenter`, with one k and no markers. A stream counts
            as a large job.

    >>> before = np.array([[0, 0, 0, 0, 255, 255]], np.uint8)
    >>> after = np.array([[128, 0, 0, 0, 255, 255]], np.uint8)
    >>> video = felzen.VideoSegmenter(k=10, sigma=0, min_size=1)
    >>> [frame.labels.tolist() for frame in video.map([before, after])]
    [[[0, 0, 0, 0, 1, 1]], [[2, 0, 0, 0, 1, 1]]]
    """

    def __init__(
        self,
        *,
        stable_ids: bool = DEFAULTS["stable_ids"],
        smoothing: float = DEFAULTS["smoothing"],
        style: Style | None = None,
        in_flight: int = DEFAULTS["in_flight"],
        device: str = "auto",
        threads: int = 0,
        **options: Any,
    ) -> None:
        self._reading, self._parsed = _parse(options)
        self._options = options
        self._video_options = (stable_ids, smoothing, style, in_flight)
        self._draws = style is not None
        self._device = device
        self._threads = threads
        self._starting = threading.Lock()
        self._running: tuple[_core.Video, Framework] | None = None

    @property
    def in_flight(self) -> int:
        """Frames submitted and not yet collected."""
        return self._running[0].in_flight if self._running else 0

    @property
    def full(self) -> bool:
        """Whether a frame must be collected before the next is submitted."""
        return self._running is not None and self.in_flight == self._running[0].capacity

    def set_options(self, **options: Any) -> None:
        """Changes the given options for frames submitted from now on."""
        with self._starting:
            merged = changed_options(self._options, options)
            reading, parsed = _parse(merged)
            if self._running:
                self._running[0].set_options(parsed)
            self._options, self._reading, self._parsed = merged, reading, parsed

    def submit(
        self,
        frame: Array,
        *,
        mask: Array | EllipsisType | None = ...,
        channel_axis: ChannelAxis | EllipsisType = ...,
        alpha: bool | EllipsisType = ...,
        bgr: bool | EllipsisType = ...,
        range: Range | EllipsisType = ...,
    ) -> None:
        """Copies a frame in, so its array may be reused. Keywords override the segmenter's own."""
        framework = framework_of(frame)
        reading = self._reading.overridden(mask, None, channel_axis, alpha, bgr, range)
        image = read_images(framework, frame, reading.mask, reading.layout)
        self._start(framework, frame).submit(image, framework.stream)

    def submit_nv12(
        self,
        luma: Array,
        chroma: Array,
        *,
        matrix: str = DEFAULTS["matrix"],
        full_range: bool = DEFAULTS["full_range"],
    ) -> None:
        """Copies in a frame as hardware decoders give it.

        Args:
            luma: (H, W) uint8.
            chroma: (H / 2, W) uint8, interleaved Cb and Cr, with H and W rounded up to even.
            matrix: "bt601", "bt709" or "bt2020".
            full_range: Luma spans 0..255, not 16..235.
        """
        if self._reading.mask is not None or self._reading.range is not None:
            raise InvalidInput("NV12 frames take no mask or range")
        framework = framework_of(luma)
        planes = framework.lend(luma), companion(framework, chroma, "chroma").lend(chroma)
        self._start(framework, luma).submit_nv12(*planes, matrix, full_range, framework.stream)

    def collect(self) -> Frame[Any]:
        """Waits for the oldest frame in flight, or raises what went wrong with it."""
        if not self._running:
            raise InvalidInput("no frame is in flight")
        video, framework = self._running
        frame = video.collect()
        labels, writable = framework.empty(frame.shape, "int32")
        picture, canvas = (
            framework.empty((*frame.shape, 3), "uint8") if self._draws else (None, None)
        )
        video.copy_out(frame, writable, canvas, framework.stream)
        if frame.warning:
            warnings.warn(frame.warning, RangeWarning, stacklevel=2)
        return Frame(
            frame.index,
            frame.segments,
            framework.finish(labels),
            framework.finish(picture) if self._draws else None,
        )

    @overload
    def map(
        self, frames: Iterable[NDArray[Any]], **layout: Any
    ) -> Iterator[Frame[NDArray[Any]]]: ...
    @overload
    def map(self, frames: Iterable[A], **layout: Any) -> Iterator[Frame[A]]: ...
    def map(self, frames: Iterable[Array], **layout: Any) -> Iterator[Frame[Any]]:
        """Yields each frame's results in order, and reads ahead. It takes `submit`'s keywords."""
        if self.in_flight:
            raise InvalidInput("collect the frames in flight before starting on others")
        for frame in frames:
            self.submit(frame, **layout)
            if self.full:
                yield self.collect()
        while self.in_flight:
            yield self.collect()

    def _start(self, framework: Framework, frame: Array) -> _core.Video:
        with self._starting:
            if not self._running:
                device = choose_device(self._device, self._threads, framework.gpu, math.inf, "fh")
                on_gpu = framework.gpu is not None
                options = self._parsed
                video = _core.Video(options, *self._video_options, on_gpu, device, self._threads)
                self._running = video, framework
        video, first = self._running
        companion(first, frame, "each frame")
        return video
