import contextlib
import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from batches import counts, fnv, manifest, outputs, save
from PIL import Image


@pytest.fixture
def many(felzen, photos):
    """Enough work to interrupt. Returns the expected labels of every file."""
    save(photos(0, 481, 321), "one.png")
    os.mkdir("in")
    for index in range(300):
        shutil.copy("one.png", f"in/{index}.png")
    return felzen.labels("one.png")


def start_and_wait_for_output(felzen, *arguments):
    process = felzen.start("batch", "in", "-o", "out", *arguments, stderr=subprocess.DEVNULL)
    while len(outputs()) < 10:
        assert process.poll() is None
        time.sleep(0.005)
    return process


def test_folders_are_mirrored_and_equal_single_runs(felzen, photos):
    names = ["a.jpg", "a.png", "deep/er/B.JPEG", 'deep/it\'s "é", x.Tif', "-dash.webp"]
    for index, name in enumerate(names):
        save(photos(index, 40 + index, 70 - index), f"in/{name}")
    Path("in/notes.txt").write_text("no image")
    Path("in/._a.jpg").write_text("left by macOS")
    os.symlink("..", "in/deep/loop")
    felzen("batch", "in", "-o", "out", "--k", 100)
    assert outputs() == sorted(f"{name}.png" for name in names)
    records = {record["input"]: record for record in manifest()}
    for name in names:
        single = felzen.labels(f"in/{name}", "--k", 100)
        assert np.array_equal(np.asarray(Image.open(f"out/{name}.png")), single)
        record = records[name]
        assert (record["version"], record["parameters"]["k"], record["parameters"]["sigma"]) == (
            2,
            100,
            0.8,
        )
        assert (record["height"], record["width"], record["segments"]) == (
            *single.shape,
            single.max() + 1,
        )


def test_scales_tables_masks_and_ranges(felzen, photos):
    os.mkdir("in")
    np.save("in/a.npy", photos().astype(np.int32))
    save(photos()[..., 0] > 100, "mask.png")
    shared = ("--mask", "mask.png", "--range", "0:255")
    felzen(
        "batch", "in", "-o", "out", "--k", "50,900", "--format", "tif", "--stats", "csv", *shared
    )
    for k in (50, 900):
        single = felzen.labels("in/a.npy", "--k", k, "--stats", "s.csv", *shared)
        assert np.array_equal(tifffile.imread(f"out/a.npy.k{k}.tif"), single)
        assert Path(f"out/a.npy.stats.k{k}.csv").read_text() == Path("s.csv").read_text()


def test_workers_share_the_files_and_small_ones_share_launches(felzen, photos):
    for index in range(240):
        save(photos(index, 20 + index % 9, 30), f"in/{index}.png")
    np.save("in/nan.npy", np.full((4, 4), np.nan))
    Path("in/cut.png").write_bytes(Path("in/0.png").read_bytes()[:300])
    done = felzen.run("batch", "in", "-o", "out", "--threads", 4, "--device", "cpu", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, counts(report)) == (1, (240, 0, 2))
    assert b"in/nan.npy" in done.stderr
    assert b"in/cut.png" in done.stderr
    assert {r["input"] for r in manifest() if "error" in r} == {"nan.npy", "cut.png"}
    workers = report["workers"]
    assert len(workers) == 4
    assert all(worker["images"] for worker in workers)
    assert sum(w["launches"] for w in workers) < sum(w["images"] for w in workers) / 3

    felzen.run("batch", "in", "-o", "alone", "--threads", 1)
    assert len(outputs()) == 240
    assert all(Path("out", n).read_bytes() == Path("alone", n).read_bytes() for n in outputs())


def test_a_second_run_does_only_what_is_missing_or_changed(felzen, photos):
    for index in range(5):
        save(photos(index), f"in/{index}.bmp")
    run = ("batch", "in", "-o", "in/out", "--format", "npy")
    assert counts(felzen.json(*run)) == (5, 0, 0)
    assert counts(felzen.json(*run)) == (0, 5, 0)

    os.remove("in/out/0.bmp.npy")
    Path("in/out/1.bmp.npy").write_text("damaged")
    before = os.stat("in/2.bmp")  # Another picture of the same size and date.
    save(photos(9), "in/2.bmp")
    os.utime("in/2.bmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(felzen.json(*run)) == (3, 2, 0)
    assert np.array_equal(np.load("in/out/2.bmp.npy"), felzen.labels("in/2.bmp"))

    assert counts(felzen.json(*run, "--k", 10)) == (5, 0, 0)
    with Path("in/out/manifest.jsonl").open("a") as file:
        file.write('{"version":2,"inp')
    assert counts(felzen.json(*run)) == (5, 0, 0)
    assert len(manifest("in/out")) == 18


def test_a_killed_run_with_other_settings_is_neither_trusted_nor_in_the_way(felzen, many):
    process = start_and_wait_for_output(felzen, "--format", "npy", "--k", 10)
    process.kill()
    process.wait()
    assert counts(felzen.json("batch", "in", "-o", "out", "--format", "npy")) == (300, 0, 0)
    assert all(np.array_equal(np.load(f"out/{name}"), many) for name in outputs())


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_killed_and_resumed(felzen, many, signal_number):
    process = start_and_wait_for_output(felzen, "--format", "npy", "--threads", 1)
    process.send_signal(signal_number)
    assert process.wait() == {signal.SIGKILL: -9, signal.SIGINT: 130}[signal_number]
    assert all(np.array_equal(np.load(f"out/{name}"), many) for name in outputs())
    recorded = Path("out/manifest.jsonl").read_text().count("\n")
    assert recorded < 300
    report = felzen.json("batch", "in", "-o", "out", "--format", "npy")
    # A line is written just before its output appears.
    assert counts(report) in {(300 - done, done, 0) for done in (recorded, recorded - 1)}
    assert all(np.array_equal(np.load(f"out/{index}.png.npy"), many) for index in range(300))


def test_out_of_disk_leaves_no_partial_file(felzen, photos):
    save(photos(0, 20, 20), "in/small.png")
    save(photos(0, 200, 200), "in/large.png")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    run = ("batch", "in", "-o", "out", "--format", "npy")
    assert "large.png.npy" in felzen.error(*run, preexec_fn=limit)
    assert sorted(os.listdir("out")) == ["manifest.jsonl", "small.png.npy"]
    assert counts(felzen.json(*run)) == (1, 1, 0)


def test_shards_at_once_cover_each_file_once(felzen, photos):
    for index in range(90):
        save(photos(index), f"in/{index % 4}/{index}.png")
    shards = [felzen.start("batch", "in", "-o", "out", "--shard", f"{i}/2") for i in range(2)]
    assert [shard.wait() for shard in shards] == [0, 0]
    assert sorted(record["outputs"][0] for record in manifest()) == outputs()
    assert len(outputs()) == 90
    assert all(len(path.read_text().splitlines()) > 25 for path in Path("out").glob("*.jsonl"))
    assert counts(felzen.json("batch", "in", "-o", "out")) == (0, 90, 0)
    assert "I from 0" in felzen.error("batch", "in", "-o", "out", "--shard", "2/2")


@pytest.mark.parametrize(
    "text",
    [
        "in/x/a.png\nin/y/a.png\n",
        'in/x/a.png  \n\t"{cwd}/in/y/a.png"\n',
        "\ufeffin/x/a.png\r\n\r\n{cwd}/in/x/../y/a.png\r\nin/x/a.png",
    ],
)
def test_lists_as_people_save_them(felzen, photos, text):
    save(photos(0), "in/x/a.png")
    save(photos(1), "in/y/a.png")
    Path("list.txt").write_bytes(text.format(cwd=Path.cwd()).encode())
    assert counts(felzen.json("batch", "list.txt", "-o", "out", "--format", "npy")) == (2, 0, 0)
    assert np.array_equal(np.load("out/y/a.png.npy"), felzen.labels("in/y/a.png"))


def test_shards_divide_names_the_same_in_every_release(felzen):
    os.mkdir("in")
    for name in "abcdefgh":
        Path(f"in/{name}.pgm").write_bytes(b"P5 1 1 255 x")
    felzen("batch", "in", "-o", "out", "--shard", "1/3")

    def shard_of(name):
        return (fnv(name) * 0x9E3779B97F4A7C15 % 2**64 >> 32) * 3 >> 32

    assert outputs() == [f"{name}.pgm.png" for name in "abcdefgh" if shard_of(f"{name}.pgm") == 1]


def test_no_input_is_overwritten(felzen, photos):
    for name in ("in/a.jpg", "in/a.jpg.png", "in/sub/b.jpg", "in/sub/sub/c.jpg"):
        save(photos(), name)
    before = Path("in/a.jpg.png").read_bytes()
    assert "output folder" in felzen.error("batch", "in", "-o", "in/.")
    assert "replace an input" in felzen.error("batch", "in/sub", "-o", "in")
    assert sorted(os.listdir("in/sub")) == ["b.jpg", "sub"]
    Path("list.txt").write_text("in/a.jpg\nin/a.jpg.png\n")
    assert "replace an input" in felzen.error("batch", "list.txt", "-o", "in")
    assert Path("in/a.jpg.png").read_bytes() == before


def test_nothing_to_do_and_a_newer_manifest_are_errors(felzen, photos):
    os.mkdir("in")
    assert "no images" in felzen.error("batch", "in", "-o", "out")
    save(photos(), "in/a.png")
    os.mkdir("out")
    Path("out/manifest.jsonl").write_text('{"version":3}\n')
    assert "newer" in felzen.error("batch", "in", "-o", "out")


def test_a_terminal_gets_a_bar_and_a_pipe_plain_lines(felzen, many):
    ours, theirs = pty.openpty()
    process = felzen.start("batch", "in", "-o", "out", "--threads", 1, stderr=theirs)
    # A slow run would fill the terminal's buffer, and then wait for ever.
    os.close(theirs)
    screen = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while text := terminal.read(4096):
            screen += text
    assert process.wait() == 0
    assert b"\r" in screen
    assert b"..] " in screen
    assert b" left" in screen
    assert b"\r" not in felzen("batch", "in", "-o", "again").stderr


def test_memory_is_flat_over_100000_files(felzen):
    peaks = []
    for count in (5_000, 100_000):
        folder = Path(f"in{count}")
        folder.mkdir()
        for index in range(count):
            (folder / f"{index}.pgm").write_bytes(b"P5 2 2 255 abcd")
        peaks.append(felzen.peak_memory("batch", folder, "-o", f"out{count}", "--device", "cpu"))
        assert len(os.listdir(f"out{count}")) == count + 1
        shutil.rmtree(folder)
        shutil.rmtree(f"out{count}")
    assert peaks[1] < peaks[0] + 4
