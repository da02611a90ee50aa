"""The actor: it reads, segments and writes, so that only names cross the cluster."""

import dataclasses
import pickle
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal, TypeAlias

from felzen import _core
from felzen._errors import DeviceError, Error, InvalidInput
from felzen._files import read_image
from felzen._inputs import Range, range_for_binding
from felzen._placement import Workspaces
from felzen._segment import DEFAULTS, run
from felzen.ray._parquet import Row, write_part

Format: TypeAlias = Literal["npy", "png", "tif", "parquet"]
#: Its path, its name in the output, the folder that a list's names count from, and any fault.
File: TypeAlias = tuple[Path, Path, Path, str]
#: "written", "skipped" or "failed"; the file's name; and a warning or the cause of the failure.
Outcome: TypeAlias = tuple[str, Path, str]


@dataclasses.dataclass(frozen=True)
class Job:
    images: Path | list[Path]
    output: Path
    format: Format
    resume: bool
    overwrite: bool
    options: dict[str, Any]
    range: Range
    page: int | None
    channel_axis: int | None

    def batch(self) -> _core.Batch:
        options, ends = _core.Options(self.options), range_for_binding(self.range)
        settings = _core.Settings(options, ends, self.page, self.channel_axis)
        source = (Path(), self.images) if isinstance(self.images, list) else (self.images, [])
        overwrite = self.overwrite or not self.resume
        return _core.Batch(
            settings, *source, self.output, f".{self.format}", self.resume, overwrite
        )


class Worker:
    """Tasks and results are pickled, as Ray's rows hold only UTF-8 and a name need not be that."""

    def __init__(self, job: Job, device: str, threads: int) -> None:
        self._job, self._device, self._threads = job, device, threads
        self._batch: _core.Batch | None = None
        self._workspaces = Workspaces()

    def __call__(self, task: dict[str, bytes]) -> dict[str, bytes]:
        # Not in the constructor, whose errors would make Ray restart the actor for ever.
        if self._batch is None:
            self._batch = self._job.batch()
            if self._job.format != "parquet":
                manifest = f"manifest.ray-{uuid.uuid4().hex[:16]}.jsonl"
                self._batch.start(manifest, self._device, self._threads)
        files = pickle.loads(task["files"])
        if self._job.format != "parquet":
            return {"outcomes": pickle.dumps(self._batch.run(files))}
        with ThreadPoolExecutor(self._threads) as threads:
            results = list(threads.map(self._segment, files))
        if rows := [row for _, row in results if row]:
            start = self._job.options.get("start_label", DEFAULTS["start_label"])
            write_part(self._job.output, task["files"], rows, self._batch, start)
        return {"outcomes": pickle.dumps([outcome for outcome, _ in results])}

    def _segment(self, file: File) -> tuple[Outcome, Row | None]:
        assert self._batch
        (path, name, _, fault), job = file, self._job
        warned: list[str] = []
        try:
            if fault or str(name).encode(errors="replace").decode() != str(name):
                raise InvalidInput(fault or "Parquet needs a file name in UTF-8")
            stamp = self._batch.stamp(path)
            labels = run(
                read_image(path, page=job.page, channel_axis=job.channel_axis),
                mask=None,
                layout=("auto", False, False, job.range),
                variants=_core.Variants(job.options),
                several=False,
                workspaces=self._workspaces,
                device=self._device,
                threads=1,
                warn=warned.append,
            )
        except DeviceError:
            raise
        except (Error, MemoryError) as error:
            return ("failed", name, str(error)), None
        return ("written", name, "".join(warned)), Row(str(name), stamp, labels)
