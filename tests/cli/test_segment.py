import csv
import json
import os
import resource
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image


def test_every_label_format_holds_the_same_labels(felzen, sample):
    report = felzen.json("segment", sample, "-o", "l.npy", "--preview", "p.png", "--verify")
    labels = np.load("l.npy")
    assert (labels.dtype, labels.shape) == (np.int32, (1080, 1920))
    assert report["segments"] == labels.max() + 1 > 100
    assert report["device"] == "cpu"
    assert set(report["ms"]) == {"decode", "segment", "encode"}
    assert Image.open("p.png").size == (1920, 1080)
    felzen("segment", sample, "-o", "l.PNG", "--threads", 1)
    felzen("segment", sample, "-o", "l.tif", "--threads", 3)
    assert np.array_equal(np.asarray(Image.open("l.PNG")), labels)
    assert np.array_equal(tifffile.imread("l.tif"), labels)


def test_several_scales_equal_single_runs(felzen, photos):
    Image.fromarray(photos()).save("a.png")
    report = felzen.json("segment", "--k", "500,20.5", "a.png", "-o", "l.npy")
    for k, count in zip((500, 20.5), report["segments"], strict=True):
        single = felzen.labels("a.png", "--k", k)
        assert np.array_equal(np.load(f"l.k{k}.npy"), single)
        assert count == single.max() + 1


def test_too_many_labels_for_png_is_an_error_that_keeps_the_old_file(felzen):
    np.save("noise.npy", np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8))
    Path("l.png").write_text("earlier")
    message = felzen.error("segment", "noise.npy", "-o", "l.png", "--k", 0, "--min-size", 0)
    assert ".npy" in message
    assert Path("l.png").read_text() == "earlier"
    assert sorted(os.listdir()) == ["l.png", "noise.npy"]


def test_a_full_disk_leaves_nothing(felzen, sample):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "l.npy" in felzen.error("segment", sample, "-o", "l.npy", preexec_fn=limit)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "outputs",
    [
        ["-o", "a.png"],
        ["-o", "./link.png"],
        ["--preview", "a.png"],
        ["--mask", "mask.png", "-o", "mask.png"],
        ["-o", "x.png", "--preview", "./x.png"],
    ],
)
def test_no_output_replaces_an_input_or_another_output(felzen, photos, outputs):
    for name in ("a.png", "mask.png"):
        Image.fromarray(photos()).save(name)
    os.symlink("a.png", "link.png")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    felzen.error("segment", "a.png", *outputs)
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--k", "-1"], "k must"),
        (["--k", "nan"], "k must"),
        (["--k", "5,5"], "twice"),
        (["--sigma", "nan"], "sigma"),
        (["--sigma", "1e9"], "sigma"),
        (["--min-size", "-3"], "min_size"),
        (["--connectivity", "6"], "connectivity"),
        (["--device", "gpu"], "device"),
        (["--device", "cuda:99"], "no GPU"),
        (["--range", "5:1"], "--range"),
        (["--method", "best"], "fh"),
        (["--style", "boundaries"], "--preview"),
        (["--stats", "s.txt"], ".csv"),
        (["--preview", "nowhere/p.png"], "folder"),
    ],
)
def test_bad_arguments_are_named(felzen, sample, arguments, cause):
    message = felzen.error("segment", sample, "-o", "l.npy", *arguments)
    assert cause in message
    assert len(message.splitlines()) == 1
    assert os.listdir() == []


def test_a_method_flag_without_its_one_value_is_named(felzen, sample):
    for arguments in (["--sigma"], ["--method", "fh", "--method", "slic"]):
        assert felzen.error("segment", sample, "--json", *arguments).startswith(f"{arguments[0]}: ")


def test_bad_files_get_one_line_with_the_name(felzen, sample):
    Path("cut.jpg").write_bytes(sample.read_bytes()[:200_000])
    Path("empty.png").touch()
    Path("folder.png").mkdir()
    Path("huge.pgm").write_text("P5 100000 100000 255\n")
    for name in ("cut.jpg", "empty.png", "folder.png", "huge.pgm", "missing.png"):
        (line,) = felzen.error("segment", name, "-o", "l.npy").splitlines()
        assert line.startswith(f"felzen: {name}: ")
    assert not Path("l.npy").exists()


def test_a_file_without_permission_is_named(felzen, photos):
    Image.fromarray(photos()).save("a.png")
    os.chmod("a.png", 0)
    # Root reads any file unless it gives up that right.
    wrapper = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
    message = felzen.error("segment", "a.png", "-o", "l.npy", wrapper=wrapper)
    assert "a.png" in message
    assert "ermission" in message


@pytest.mark.parametrize("name", ["a b.png", 'it\'s "x".png', "été,1.png", "-old.png", "[a,b].png"])
def test_awkward_names_stay_text(felzen, photos, name):
    Image.fromarray(photos()).save(name)
    report = felzen.json("segment", name, "-o", name + ".npy")
    assert Path(report["input"]).name == name
    assert np.load(name + ".npy").shape == (64, 96)


def test_one_picture_in_any_type_and_file(felzen, photos):
    pixels = photos(7)  # Bright, as a dark 16-bit image is ambiguous.
    Image.fromarray(pixels).save("a.png")
    expected = felzen.labels("a.png")
    tifffile.imwrite("deep.tif", pixels.astype(np.uint16) * 257, byteorder=">", tile=(16, 16))
    np.save("float.npy", np.asfortranarray(pixels / 255))
    Image.fromarray(pixels).convert("RGBA").save("alpha.webp", lossless=True)
    Image.fromarray(pixels).save("a.bmp")
    turned = Image.fromarray(np.rot90(pixels))
    exif = Image.Exif()
    exif[0x0112] = 6
    turned.save("turned.png", exif=exif)
    for name in ("deep.tif", "float.npy", "alpha.webp", "a.bmp", "turned.png"):
        assert np.array_equal(felzen.labels(name), expected), name

    np.save("wide.npy", pixels.astype(np.float32))
    message = felzen.error("segment", "wide.npy", "-o", "l.npy")
    assert f"{pixels.min()}..{pixels.max()}" in message
    assert "--range LO:HI" in message
    assert np.array_equal(felzen.labels("wide.npy", "--range", "0:255"), expected)
    np.save("signed.npy", pixels.astype(np.int16) - 100)
    assert np.array_equal(felzen.labels("signed.npy", "--range", "-100:155"), expected)


def test_a_sliver_of_the_range_is_never_silent(felzen):
    np.save("a.npy", np.repeat([[291, 694]], 20, axis=1).repeat(20, axis=0).astype(np.uint16))
    assert "--range 0:1023" in felzen.error("segment", "a.npy", "--json")
    np.save("a.npy", np.load("a.npy") + 30000)
    done = felzen("segment", "a.npy", "--json")
    for text in (done.stderr.decode(), json.loads(done.stdout)["warning"]):
        assert "30291..30694" in text
        assert "--range" in text
    assert felzen.labels("a.npy", "--range", "auto", "--sigma", 0).max() == 1


def test_masks_nodata_and_nan(felzen):
    heights = np.full((20, 30), 0.5, np.float32)
    heights[4, 7] = np.nan
    np.save("a.npy", heights)
    assert "x = 7, y = 4" in felzen.error("segment", "a.npy", "-o", "l.npy")
    expected = np.where(np.isnan(heights), -1, 1)
    Image.fromarray(~np.isnan(heights)).save("mask.png")
    assert np.array_equal(
        felzen.labels("a.npy", "--mask", "mask.png", "--start-label", 1), expected
    )

    scale = (33550, "d", 3, (30.0, 30.0, 0.0))
    tifffile.imwrite("geo.tif", heights, extratags=[scale, (42113, "s", 0, "nan")])
    felzen("segment", "geo.tif", "-o", "l.tif", "--start-label", 1)
    with tifffile.TiffFile("l.tif") as file:
        assert np.array_equal(file.asarray(), expected)
        assert file.pages[0].tags[33550].value == scale[3]


def test_pages_and_seven_bands(felzen):
    bands = np.zeros((32, 32, 7), np.float32)
    bands[:, 16:, 6] = 1
    with tifffile.TiffWriter("a.tif") as file:
        for page in (bands * 0, bands):
            file.write(page, photometric="minisblack", planarconfig="contig")
    assert "--page" in felzen.error("segment", "a.tif", "-o", "l.npy")
    assert felzen.labels("a.tif", "--page", 1, "--sigma", 0).max() == 1


def test_tables_of_four_quadrants(felzen):
    np.save("q.npy", np.kron([[0, 80], [160, 240]], np.ones((32, 32))).astype(np.uint8))
    common = ("segment", "q.npy", "--sigma", 0, "--start-label", 1)
    felzen(*common, "--stats", "s.csv", "--adjacency", "a.json")
    felzen(*common, "--stats", "s.json", "--adjacency", "a.csv")
    rows = json.loads(Path("s.json").read_text())
    assert [list(row.values()) for row in rows[::3]] == [
        [1, 1024, 0, 0, 31, 31, 15.5, 15.5, 0, 0, 0, 0, 128],
        [4, 1024, 32, 32, 63, 63, 47.5, 47.5, 240, 0, 240, 240, 128],
    ]
    pairs = json.loads(Path("a.json").read_text())
    assert pairs == [
        {"a": a, "b": b, "length": 32, "contrast": 80 * (b - a)}
        for a, b in [(1, 2), (1, 3), (2, 4), (3, 4)]
    ]
    for name, expected in (("s.csv", rows), ("a.csv", pairs)):
        table = csv.DictReader(Path(name).read_text().splitlines())
        assert [{key: float(cell) for key, cell in row.items()} for row in table] == expected


def test_version_info_and_bench(felzen):
    assert felzen("--version").stdout.startswith(b"felzen 0.")
    assert b"cpu" in felzen("info").stdout
    rows = felzen.json("bench", "--sizes", "200x170", "--seconds", 0, "--threads", 2)
    by_engine = {row["engine"]: row for row in rows}
    assert by_engine["cpu, 2 threads"]["labels_match"] is True
    assert "main pass" in by_engine["cpu, 1 thread"]["stages_ms"]
    assert all(0 < row["median_ms"] <= row["p99_ms"] for row in rows)
    baseline = by_engine.get("OpenCV, 1 thread", rows[0])["median_ms"]
    assert all(row["speed_up"] == pytest.approx(baseline / row["median_ms"]) for row in rows)


def test_zero_padded_numbers_are_decimal(felzen):
    stack = np.zeros((11, 12, 12), np.uint8)
    stack[10, :, 6:] = 255
    np.save("stack.npy", stack)
    for page, segments in (("010", 2), ("008", 1), ("000", 1)):
        report = felzen.json("segment", "stack.npy", "--sigma", 0, "--page", page)
        assert report["segments"] == segments


def test_exit_statuses(felzen, photos):
    np.save("a.npy", photos())
    np.save("nan.npy", np.full((4, 4), np.nan))
    for arguments, status in (
        ("a.npy --k x", 2),
        ("a.npy --k 1,-1", 2),
        ("a.npy --method x", 2),
        ("a.npy --device gpu", 2),
        ("a.npy --range 3", 2),
        ("absent.npy", 1),
        ("nan.npy", 1),
    ):
        assert felzen.run("segment", "--json", *arguments.split()).returncode == status, arguments


@pytest.mark.parametrize("arguments", ["segment a.npy --json", "batch . -o out --json", "info"])
def test_a_report_that_cannot_be_written_is_an_error(felzen, photos, arguments):
    np.save("a.npy", photos())
    to_a_full_disk = ["sh", "-c", '"$@" >/dev/full', "-"]
    assert "standard output: No space" in felzen.error(*arguments.split(), wrapper=to_a_full_disk)
