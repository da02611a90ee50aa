"""Label files, each complete or absent."""

import contextlib
import hashlib
import os
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from PIL import Image

from felzen._errors import InvalidInput

Format: TypeAlias = Literal["npy", "png", "tif", "parquet"]
Labels: TypeAlias = NDArray[np.int32]

_PNG_MASKED = 65535
_SCHEMA = pa.schema(
    {
        "name": pa.string(),
        "height": pa.int32(),
        "width": pa.int32(),
        "segments": pa.int32(),
        "labels": pa.large_list(pa.int32()),
    }
)


@contextlib.contextmanager
def _atomic_file(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".felzen-partial-{uuid.uuid4().hex}")
    try:
        with partial.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def label_path(output: Path, name: str, format: Format) -> Path:
    """The input's extension stays, so that a.jpg and a.png do not collide."""
    return output / f"{name}.{format}"


def write_labels(path: Path, labels: Labels, format: Format) -> None:
    if format == "png" and labels.max() >= _PNG_MASKED:
        raise InvalidInput(
            f"a PNG holds labels up to {_PNG_MASKED - 1}, not {labels.max()}: use npy or tif"
        )
    with _atomic_file(path) as file:
        if format == "npy":
            np.save(file, labels)
        elif format == "png":
            Image.fromarray(labels.astype(np.uint16)).save(file, "PNG", compress_level=1)
        else:
            Image.fromarray(labels).save(file, "TIFF", compression="tiff_adobe_deflate")


def write_part(output: Path, batch: bytes, results: Mapping[str, Labels], start_label: int) -> None:
    """Named after its batch, so that a batch that is run again replaces its own rows."""
    images = list(results.values())
    columns = [
        list(results),
        [labels.shape[0] for labels in images],
        [labels.shape[1] for labels in images],
        [max(0, int(labels.max()) + 1 - start_label) for labels in images],
        [labels.ravel() for labels in images],
    ]
    with _atomic_file(output / f"part-{hashlib.sha256(batch).hexdigest()[:32]}.parquet") as file:
        pq.write_table(pa.table(columns, schema=_SCHEMA), file, compression="zstd")


def names_in_parts(output: Path) -> set[str]:
    return {
        name
        for part in output.glob("part-*.parquet")
        for name in pq.ParquetFile(part).read(["name"])["name"].to_pylist()
    }
