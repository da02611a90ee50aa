"""Deals files out to a pool of actors."""

import dataclasses
import math
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import ray

from felzen import _core
from felzen._errors import DeviceError, Error, InvalidInput, RangeWarning
from felzen._inputs import Range
from felzen._segment import make_options
from felzen.ray._listing import PathLike, list_images
from felzen.ray._worker import Job, Worker, pack_names
from felzen.ray._writing import Format, label_path, names_in_parts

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
    device: str = "auto",
    workers: int | None = None,
    cpus_per_worker: int | None = None,
    batch_size: int = 32,
    range: Range = None,
    channel_axis: int | None = None,
    **options: Any,
) -> Report:
    """Segments image files with a Ray Data actor pool. A lost worker's batches are run again.

    Every node must see `images` and `output` under the same paths.

    Args:
        images: A folder, searched with its subfolders, or a list of files.
        output: A folder. `a/b.jpg` gives `a/b.jpg.npy`, or a Parquet row named `a/b.jpg`.
        format: "npy", "png", "tif" or "parquet".
        resume: Skips images that have a result, whatever options made it. Otherwise label files
            are replaced, and a folder that holds Parquet parts is refused.
        device: "cuda", "cpu", or "auto" for the GPUs if the cluster has any.
        workers: The number of actors. By default one per GPU, or one per CPU.
        cpus_per_worker: Files that an actor works on at once. By default 1, or up to 8 per GPU.
        batch_size: The most files in a task, and rows in a Parquet part.
        range: As for `felzen.segment`.
        channel_axis: Of three-dimensional .npy files. Needed if their last axis is longer than 4.
        **options: The method and its options, as for `felzen.segment`, with one k.

    Raises:
        FilesFailed: At the end, if any file could not be read, segmented or written.
    """
    make_options(**options)
    if format not in get_args(Format):
        raise InvalidInput(f"format must be npy, png, tif or parquet, not {format!r}")
    if any(count is not None and count < 1 for count in (workers, cpus_per_worker, batch_size)):
        raise InvalidInput("workers, cpus_per_worker and batch_size must be at least 1")
    folder = Path(output).resolve()
    root, listed = list_images(images, folder)
    names = _still_to_do(root, listed, folder, format, resume)
    if not names:
        return Report(0, len(listed), {})

    gpus, cpus, actors = _plan(device, workers, cpus_per_worker)
    size = min(batch_size, math.ceil(len(names) / actors))
    batches = _batches(names, size)
    job = Job(root, folder, format, range, options, "cuda" if gpus else "cpu", cpus, channel_axis)
    problems = ray.data.from_items(batches, override_num_blocks=len(batches)).flat_map(
        Worker,
        fn_constructor_args=(job,),
        compute=ray.data.ActorPoolStrategy(size=min(actors, len(batches))),
        num_cpus=cpus,
        num_gpus=gpus,
    )
    failed = {}
    for row in problems.iter_rows():
        name, message = os.fsdecode(row["name"]), os.fsdecode(row["message"])
        if row["failed"]:
            failed[name] = message
        else:
            warnings.warn(f"{name}: {message}", RangeWarning, stacklevel=2)
    report = Report(len(names) - len(failed), len(listed) - len(names), failed)
    if failed:
        raise FilesFailed(report)
    return report


def _batches(names: list[str], size: int) -> list[dict[str, bytes]]:
    return [{"names": pack_names(names[at : at + size])} for at in range(0, len(names), size)]


def _still_to_do(
    root: Path, names: list[str], output: Path, format: Format, resume: bool
) -> list[str]:
    if format == "parquet":
        done = names_in_parts(output)
        if done and not resume:
            raise InvalidInput(f"{output} holds earlier parts: remove them, or pass resume=True")
        return [name for name in names if name not in done]
    targets = {name: label_path(output, name, format) for name in names}
    real_root = root.resolve()
    if overwritten := {real_root / name for name in names}.intersection(targets.values()):
        raise InvalidInput(f"labels would replace the image {min(overwritten)}")
    return [name for name, target in targets.items() if not (resume and target.exists())]


def _plan(device: str, workers: int | None, cpus: int | None) -> tuple[int, int, int]:
    """GPUs per actor, CPUs per actor, and the number of actors."""
    if device not in ("auto", "cpu", "cuda"):
        raise InvalidInput(f"device must be auto, cpu or cuda, not {device!r}: Ray picks the GPUs")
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
