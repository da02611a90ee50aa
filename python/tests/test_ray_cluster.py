"""felzen.ray on a real cluster, on loopback."""

import functools
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen

ray = pytest.importorskip("ray")
import pyarrow.parquet as pq  # noqa: E402
import tifffile  # noqa: E402
from PIL import Image  # noqa: E402

from felzen.ray import FilesFailed, Report, segment_files  # noqa: E402

pytestmark = pytest.mark.usefixtures("cluster")


def wait_for(find):
    deadline = time.monotonic() + 180
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def live_workers():
    actors = ray._private.state.actors().values()
    return [
        a["Pid"] for a in actors if a["State"] == "ALIVE" and "MapWorker" in a["ActorClassName"]
    ]


def has_open(pid, path):
    return any(os.path.realpath(link) == str(path) for link in Path(f"/proc/{pid}/fd").iterdir())


@pytest.mark.parametrize("format", ["npy", "parquet"])
def test_a_worker_killed_midway_loses_nothing(tmp_path, make_image, format):
    images = {f"{seed:02}.png": make_image(seed, 40 + seed) for seed in range(24)}
    source, output = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    for name, image in images.items():
        Image.fromarray(image).save(source / name)
    # One file starts as a pipe, which holds its worker in the middle of a batch. Only a list
    # can name one.
    trap = source / "14.png"
    real = trap.rename(tmp_path / "real")
    os.mkfifo(trap)
    listed = sorted(source.iterdir())
    with ThreadPoolExecutor(1) as driver, trap.open("r+b", buffering=0):
        job = driver.submit(
            segment_files, listed, output, format=format, workers=2, batch_size=4, k=500
        )
        (victim,) = wait_for(lambda: [pid for pid in live_workers() if has_open(pid, trap)])
        real.replace(trap)
        os.kill(victim, signal.SIGKILL)
        assert job.result(300) == Report(written=24, skipped=0, failed={})
    if format == "npy":
        results = [(path.stem, np.load(path)) for path in output.glob("*.npy")]
    else:
        rows = pq.read_table(output).to_pylist()
        assert all(row["segments"] == max(row["labels"]) + 1 for row in rows)
        results = [(r["name"], np.reshape(r["labels"], (r["height"], r["width"]))) for r in rows]
        with pytest.raises(felzen.InvalidInput, match="resume"):
            segment_files(source, output, format=format)
    assert sorted(name for name, _ in results) == list(images)
    for name, labels in results:
        assert_array_equal(labels, felzen.segment(images[name], 500))
    again = functools.partial(segment_files, source, output, format=format, resume=True, workers=1)
    assert again(k=500) == Report(0, 24, {})
    if format == "parquet":
        with pytest.raises(felzen.InvalidInput, match="other options"):
            again(k=100)
        Image.fromarray(images["01.png"]).save(source / "00.png")
        with pytest.raises(felzen.InvalidInput, match="has changed"):
            again(k=500)
        assert again(k=500, overwrite=True) == Report(4, 20, {})
        assert pq.read_table(output).num_rows == 24


def test_a_folder_as_users_have_it(tmp_path, make_image):
    names = ["a.png", "a.bmp", "sub/a.PNG", os.fsdecode(b"caf\xe9 $(x).png")]
    (tmp_path / "sub").mkdir()
    for seed, name in enumerate(names):
        Image.fromarray(make_image(seed)).save(tmp_path / name)
    np.save(tmp_path / "dim.npy", make_image().astype(np.uint16) * 4 + 30000)
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:500])
    (tmp_path / "._a.png").write_bytes(b"a resource fork")
    output = tmp_path / "labels"
    with (
        pytest.warns(felzen.RangeWarning, match="dim.npy"),
        pytest.raises(FilesFailed, match=r"cut\.png.*truncated") as caught,
    ):
        segment_files(tmp_path, output, format="png", workers=1, cpus_per_worker=2)
    assert (caught.value.report.written, list(caught.value.report.failed)) == (5, ["cut.png"])
    for seed, name in enumerate(names):
        with Image.open(output / f"{name}.png") as labels:
            assert_array_equal(labels, felzen.segment(make_image(seed)))
    (tmp_path / "cut.png").unlink()
    assert segment_files(tmp_path, output, format="png", resume=True, workers=1) == Report(0, 5, {})


def test_ray_and_the_command_share_their_results(tmp_path, image):
    source, output = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    tifffile.imwrite(source / "geo.tif", image, extratags=[(33550, "d", 3, (30, 30, 0))])
    for name in ("a.png", "b.png"):
        Image.fromarray(image).save(source / name)
    run = functools.partial(segment_files, source, output, format="tif", resume=True, workers=1)
    batch = [Path(sys.executable).with_name("felzen"), "batch", source, "-o", output, "--json"]
    subprocess.run([*batch, "--format", "tif", "-k", "100"], check=True)
    tifffile.imwrite(output / "b.png.tif", np.int32([[7]]))
    with pytest.raises(FilesFailed, match=r"b\.png.*edited.*overwrite=True") as caught:
        run(k=900)
    assert caught.value.report.written == 2
    assert tifffile.imread(output / "b.png.tif").tolist() == [[7]]
    assert run(k=900, overwrite=True) == Report(1, 2, {})
    with tifffile.TiffFile(output / "geo.tif.tif") as labels:
        assert labels.pages[0].tags[33550].value == (30, 30, 0)
        assert_array_equal(labels.asarray(), felzen.segment(image, 900))
    summary = subprocess.check_output([*batch, "--format", "tif", "-k", "900"])
    assert json.loads(summary)["skipped"] == 3


def test_labels_never_replace_a_listed_image(tmp_path, image):
    files = [tmp_path / "a.png", tmp_path / "a.png.png"]
    for path in files:
        Image.fromarray(image).save(path)
    with pytest.raises(FilesFailed, match="must not replace an input"):
        segment_files(files, tmp_path, format="png", workers=1)
    assert files[0].read_bytes() == files[1].read_bytes()
