"""The actor: it reads, segments and writes, so that only names cross the cluster."""

import dataclasses
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image

from felzen import _core
from felzen._errors import DeviceError, InvalidInput
from felzen._inputs import Range
from felzen._placement import Workspaces
from felzen._segment import DEFAULTS, make_options, run
from felzen.ray._reading import read_picture
from felzen.ray._writing import Format, Labels, label_path, write_labels, write_part


@dataclasses.dataclass(frozen=True)
class Job:
    root: Path  #: Names are relative to it.
    output: Path
    format: Format
    range: Range
    options: dict[str, Any]
    device: str
    threads: int
    channel_axis: int | None = None  #: Of .npy files.


@dataclasses.dataclass
class _Outcome:
    labels: Labels | None = None  #: Only while they are still to be written.
    message: str = ""  #: A warning, or the cause of the failure.
    failed: bool = False


def pack_names(names: Iterable[str]) -> bytes:
    """As bytes, because Ray's rows hold only UTF-8 text and a file name need not be that."""
    return b"\0".join(map(os.fsencode, names))


class Worker:
    def __init__(self, job: Job) -> None:
        Image.MAX_IMAGE_PIXELS = _core.max_pixels
        self._job = job
        self._options = make_options(**job.options)
        self._workspaces = Workspaces()
        self._threads = ThreadPoolExecutor(job.threads)

    def __call__(self, row: dict[str, Any]) -> list[dict[str, Any]]:
        """Does one batch, and returns its failures and warnings."""
        names = [os.fsdecode(name) for name in row["names"].split(b"\0")]
        outcomes = dict(zip(names, self._threads.map(self._attempt, names), strict=True))
        rows = {name: one.labels for name, one in outcomes.items() if one.labels is not None}
        if rows:
            start_label = self._job.options.get("start_label", DEFAULTS["start_label"])
            write_part(self._job.output, row["names"], rows, start_label)
        return [
            {"name": os.fsencode(name), "message": os.fsencode(one.message), "failed": one.failed}
            for name, one in outcomes.items()
            if one.message
        ]

    def _attempt(self, name: str) -> _Outcome:
        try:
            return self._process(name)
        except DeviceError:
            raise
        except Exception as error:  # Decoders raise many types, and a file fails alone.
            return _Outcome(message=f"{type(error).__name__}: {error}", failed=True)

    def _process(self, name: str) -> _Outcome:
        job = self._job
        if job.format == "parquet" and name.encode(errors="replace").decode() != name:
            raise InvalidInput("Parquet needs a file name in UTF-8")
        samples, alpha = read_picture(job.root / name, job.channel_axis)
        warned: list[str] = []
        labels = run(
            samples,
            mask=None,
            layout=(-1, alpha, False, job.range),
            options=self._options,
            scales=[],
            workspaces=self._workspaces,
            device=job.device,
            threads=1,
            warn=warned.append,
        )
        if job.format == "parquet":
            return _Outcome(labels, "".join(warned))
        write_labels(label_path(job.output, name, job.format), labels, job.format)
        return _Outcome(message="".join(warned))
