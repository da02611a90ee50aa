"""Labels as rows of Parquet parts. Each part records how its rows were made."""

import hashlib
import json
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from felzen import _core
from felzen._errors import InvalidInput

_SCHEMA = pa.schema(
    {
        "name": pa.string(),
        "height": pa.int32(),
        "width": pa.int32(),
        "segments": pa.int32(),
        "labels": pa.large_list(pa.int32()),
    }
)


class Row(NamedTuple):
    name: str
    stamp: int  #: Of the input and the options.
    labels: NDArray[np.int32]


def write_part(output: Path, key: bytes, rows: list[Row], batch: _core.Batch, start: int) -> None:
    """Named after `key`, so that a task that is run again replaces its own rows."""
    columns = [
        [row.name for row in rows],
        [row.labels.shape[0] for row in rows],
        [row.labels.shape[1] for row in rows],
        [max(0, int(row.labels.max()) + 1 - start) for row in rows],
        [row.labels.ravel() for row in rows],
    ]
    record = {"parameters": batch.parameters(), "stamps": {row.name: row.stamp for row in rows}}
    table = pa.table(columns, schema=_SCHEMA.with_metadata({"felzen": json.dumps(record)}))
    output.mkdir(parents=True, exist_ok=True)
    partial = output / f".felzen-partial-{uuid.uuid4().hex}"
    try:
        pq.write_table(table, partial, compression="zstd")
        partial.replace(output / f"part-{hashlib.sha256(key).hexdigest()[:32]}.parquet")
    finally:
        partial.unlink(missing_ok=True)


def names_done(
    output: Path, paths: Mapping[str, Path], batch: _core.Batch, resume: bool, overwrite: bool
) -> set[str]:
    """The names that have a valid row. With `overwrite`, other parts are deleted."""
    done: set[str] = set()
    for part in sorted(output.glob("part-*.parquet")):
        record = json.loads((pq.read_schema(part).metadata or {}).get(b"felzen", "{}"))
        stamps = record.get("stamps", {})
        if not resume:
            fault = "is from an earlier run, which resume=True continues"
        elif record.get("parameters") != batch.parameters():
            fault = "was made with other options, or does not record them"
        elif any(batch.stamp(paths[name]) != stamps[name] for name in stamps if name in paths):
            fault = "holds an image that has changed since, or labels of another release"
        else:
            done.update(stamps)
            continue
        if not overwrite:
            raise InvalidInput(
                f"{part} {fault}: use another folder, or pass overwrite=True to delete such parts"
            )
        part.unlink()
    return done
