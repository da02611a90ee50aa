"""Deals files out to a pool of actors."""

import dataclasses
import math
import os
import pickle
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import ray

from felzen import _core
from felzen._errors import DeviceError, Error, InvalidInput, RangeWarning
from felzen._files import PathLike, require_files
from felzen._inputs import Range
from felzen.ray._parquet import names_done
from felzen.ray._worker import File, Format, Job, Outcome, Worker

_CPUS_PER_GPU = 8


@dataclasses.dataclass(frozen=True)
class Report:
    written: int
    skipped: int  #: Found done by `resume`.
    failed: dict[str, str]  #: The cause, by the file's name.


class FilesFailed(Error):
    """Some files failed. All the others were written."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        name, cause = min(self.report.failed.items())
        return f"{len(self.report.failed)} of the files failed, among them {name!r}: {cause}"


def segment_files(
    images: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    format: Format = "npy",
    resume: bool = False,
    overwrite: bool = False,
    device: str = "auto",
    workers: int | None = None,
    cpus_per_worker: int | None = None,
    batch_size: int = 32,
    range: Range = None,
    page: int | None = None,
    channel_axis: int | None = None,
    **options: Any,
) -> Report:
    """Segments image files with a Ray Data actor pool. A lost worker's batches are run again.

    Every node must see `images` and `output` under the same paths.

    Args:
        images: A folder, searched with its subfolders, or a list of files.
        output: A folder. `a/b.jpg` gives `a/b.jpg.npy`, or a Parquet row named `a/b.jpg`.
        format: "npy", "png", "tif" or "parquet".
        resume: Skips images whose result was made from the present file with the same options.
            Otherwise label files are replaced, and a folder that holds Parquet parts is refused.
        overwrite: Also replaces label files that `resume` would protect, such as edited ones, and
            deletes the Parquet parts that it would refuse.
        device: "cuda", "cpu", or "auto" for the GPUs if the cluster has any.
        workers: The number of actors. By default one per GPU, or one per CPU.
        cpus_per_worker: Files that an actor works on at once. By default 1, or up to 8 per GPU.
        batch_size: The most files in a task, and rows in a Parquet part.
        range: As for `felzen.segment`.
        page, channel_axis: As for `felzen.read_image`.
        **options: The method and its options, as for `felzen.segment`, with one k.

    Raises:
        FilesFailed: At the end, if any file could not be read, segmented or written.
    """
    require_files()
    if format not in get_args(Format):
        raise InvalidInput(f"format must be npy, png, tif or parquet, not {format!r}")
    if any(count is not None and count < 1 for count in (workers, cpus_per_worker, batch_size)):
        raise InvalidInput("workers, cpus_per_worker and batch_size must be at least 1")
    source = _absolute(images)
    job = Job(
        source,
        Path(output).resolve(),
        format,
        resume,
        overwrite,
        options,
        range,
        page,
        channel_axis,
    )
    if device not in ("auto", "cpu", "cuda"):
        raise InvalidInput(f"device must be auto, cpu or cuda, not {device!r}: Ray picks the GPUs")
    batch = job.batch()
    files = listed = batch.files()
    if format == "parquet":
        paths = {str(name): path for path, name, *_ in listed}
        done = names_done(job.output, paths, batch, resume, overwrite)
        files = [file for file in listed if str(file[1]) not in done]
    written, failed = 0, {}
    outcomes = (
        _deal(job, files, batch_size, *_plan(device, workers, cpus_per_worker)) if files else ()
    )
    for kind, name, message in outcomes:
        written += kind == "written"
        if kind == "failed":
            failed[str(name)] = message
        elif message:
            warnings.warn(f"{name}: {message}", RangeWarning, stacklevel=2)
    report = Report(written, len(listed) - written - len(failed), failed)
    if failed:
        raise FilesFailed(report)
    return report


def _absolute(images: PathLike | Iterable[PathLike]) -> Path | list[Path]:
    """Actors have another working folder."""
    if isinstance(images, str | os.PathLike):
        return Path(images).resolve(strict=True)
    if paths := [Path(image).absolute() for image in images]:
        return paths
    raise InvalidInput("there are no images to segment")


def _deal(
    job: Job, files: list[File], batch_size: int, gpus: int, cpus: int, actors: int
) -> Iterator[Outcome]:
    size = min(batch_size, math.ceil(len(files) / actors))
    tasks = [{"files": pickle.dumps(files[at : at + size])} for at in range(0, len(files), size)]
    results = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
        Worker,
        fn_constructor_args=(job, "cuda" if gpus else "cpu", cpus),
        compute=ray.data.ActorPoolStrategy(size=min(actors, len(tasks))),
        num_cpus=cpus,
        num_gpus=gpus,
    )
    for result in results.iter_rows():
        yield from pickle.loads(result["outcomes"])


def _plan(device: str, workers: int | None, cpus: int | None) -> tuple[int, int, int]:
    """GPUs per actor, CPUs per actor, and the number of actors."""
    if not ray.is_initialized():
        ray.init()
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1]
    if device == "cpu" or (device == "auto" and not (with_gpus and _core.built_with_cuda)):
        cpus = cpus or 1
        return 0, cpus, workers or max(1, sum(int(node.get("CPU", 0)) // cpus for node in nodes))
    if not with_gpus and not workers:
        raise DeviceError("the cluster has no GPU: give workers= to wait for an autoscaler's")
    shares = [int(node.get("CPU", 0) // node["GPU"]) for node in with_gpus]
    cpus = cpus or max(1, min(_CPUS_PER_GPU, min(shares, default=1)))
    return 1, cpus, workers or sum(int(node["GPU"]) for node in with_gpus)
