"""`segment` and `batch` under `ulimit -v`."""

import os
import re
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from batches import attempt, manifest, outputs, save
from PIL import Image


def within(mebibytes, kind=resource.RLIMIT_AS):
    def limit():
        resource.setrlimit(kind, (int(mebibytes * 2**20),) * 2)

    return {"preexec_fn": limit}


@pytest.fixture
def least(felzen):
    """A limit in MiB under which the command just starts and handles a tiny image."""
    if b"__asan_init" in felzen.path.read_bytes():
        pytest.skip("AddressSanitizer reserves terabytes")
    np.save("tiny.npy", np.zeros((2, 2), np.uint8))
    run = ("segment", "tiny.npy", "--json", "--device", "cpu")
    return next(m for m in range(16, 999, 4) if felzen.run(*run, **within(m)).returncode == 0) + 4


def noise(side):
    return np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)


def figure(message):
    return int(re.search(r"(\d+) MiB is enough", message)[1])


@pytest.mark.parametrize("command", ["segment", "batch"])
@pytest.mark.parametrize("threads", [1, 16])
def test_little_more_is_reserved_than_is_used(felzen, least, sample, command, threads):
    os.mkdir("in")
    for index in range(3):
        shutil.copy(sample, f"in/{index}.jpg")
    run = ("segment", sample, "-o", "l.npy") if command == "segment" else ("batch", "in", "-o", "a")
    options = ("--device", "cpu", "--threads", threads)
    used = felzen.peak_memory("segment", sample, "--json", *options)
    felzen(*run, *options, **within(least + 1.5 * used))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("a.npy", "--k 0 --sigma 0 --threads 4"),
        ("a.npy", "--k 0,5 --sigma 20 --threads 1"),
        ("a.ppm", "--merge-to 5 --k 20"),
        ("a.png", "--method slic --threads 16"),
        ("a.jpg", "--method ers"),
        ("a.tif", "--method fh-channels"),
        ("a.webp", "--method fh-knn"),
        ("a.gif", "--method fcm"),
        ("a.bmp", "--method ants"),
    ],
)
def test_the_figure_named_is_enough(felzen, least, name, arguments):
    if name == "a.npy":
        np.save(name, noise(1100))
    else:
        Image.fromarray(noise(1100)).save(name, progressive=True)
    run = ("segment", name, "-o", "l.npy", "--device", "cpu", *arguments.split())
    figures = [figure(felzen.error(*run, **within(least + more))) for more in (-2, 8)]
    felzen(*run, **within(min(figures)))


def test_more_threads_never_need_a_higher_limit(felzen, least, sample):
    run = ("segment", sample, "--json", "--device", "cpu", "--threads")
    enough = next(
        m for m in range(least + 20, 999, 4) if not felzen.run(*run, 1, **within(m)).returncode
    )
    felzen(*run, 16, **within(enough + 6))


def test_a_file_too_large_to_read_gets_a_figure_too(felzen, least):
    Image.new("RGB", (3000, 3000)).save("a.ppm")
    run = ("segment", "a.ppm", "--json", "--device", "cpu")
    felzen(*run, **within(figure(felzen.error(*run, **within(least)))))


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_files_that_fit_only_one_at_a_time_all_finish(felzen, least, photos, kind):
    save(noise(1200), "in/0.ppm")
    for index in range(1, 4):
        shutil.copy("in/0.ppm", f"in/{index}.ppm")
    for index in range(20):
        save(photos(index), f"in/small{index}.png")
    options = ("--k", 0, "--sigma", 0, "--device", "cpu")
    alone = felzen.peak_memory("segment", "in/0.ppm", "-o", "l.npy", "--threads", 1, *options)
    run = ("in", "-o", "out", "--format", "npy", "--threads", 4, *options)
    assert attempt(felzen, *run, **within(least + 1.3 * alone, kind))[0] == (24, 0, 0)
    assert len(manifest()) == 24
    assert all(
        Path(f"out/{i}.ppm.npy").read_bytes() == Path("l.npy").read_bytes() for i in range(4)
    )


def test_a_file_that_never_fits_fails_alone_with_a_figure(felzen, least, photos):
    save(noise(2000), "in/large.ppm")
    for index in range(5):
        save(photos(index), f"in/{index}.png")
    run = ("in", "-o", "out", "--format", "npy", "--device", "cpu")
    assert attempt(felzen, *run, **within(least + 30))[0] == (5, 0, 1)
    assert len(outputs()) == 5
    assert attempt(felzen, *run, **within(figure(manifest()[-1]["error"])))[0] == (1, 5, 0)
