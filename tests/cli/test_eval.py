import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.io import savemat
from skimage.io import imsave
from skimage.morphology import thin

STORED = ("eval", "results", "--truth", "truth")
SWEPT = ("eval", "images", "--truth", "truth")


def save_cells(path, name, cells, **keywords):
    array = np.empty((1, len(cells)), object)
    for index, cell in enumerate(cells):
        array[0, index] = cell
    savemat(path, {name: array}, **keywords)


def blocks(seed, side=8, shape=(40, 48)):
    coarse = np.random.default_rng(seed).integers(0, 4, shape)
    return coarse.repeat(side, 0).repeat(side, 1)[: shape[0], : shape[1]].astype(np.int32)


@pytest.fixture
def folders(felzen):
    for name in ("results", "truth", "images"):
        Path(name).mkdir()


@pytest.fixture
def pair(folders):
    for seed, name in enumerate("ab"):
        noise = np.random.default_rng(seed).integers(0, 40, (40, 48))
        imsave(f"images/{name}.png", (blocks(seed) * 60 + noise).astype(np.uint8))
        np.save(f"truth/{name}.npy", blocks(seed))
        np.save(f"results/{name}.npy", blocks(seed))


def test_the_benchmarks_example_gets_its_published_scores(felzen, data):
    example = data / "bsds500" / "example"
    report = felzen.json("eval", example / "segs", "--truth", example / "groundTruth")
    expected = {"covering": (0.654023, 0.725074), "pri": (0.826926, 0.898299)}
    expected |= {"voi": (1.36877, 1.11563), "f": (0.704614, 0.708571)}
    for key, values in expected.items():
        tolerance = 5e-4 if key == "f" else 5e-6
        assert (report["ods"][key], report["ois"][key]) == pytest.approx(values, abs=tolerance)
    assert report["best_covering"] == pytest.approx(0.749811, abs=1e-6)
    assert report["ap"] == pytest.approx(0.307579, abs=5e-4)


def test_thinning_equals_scikit_images(felzen, folders):
    # At this size the tolerance is under a pixel, so F is 1 only for equal maps.
    for seed in range(40):
        labels = blocks(seed, side=1 + seed % 5) // (1 + seed % 3)
        padded = np.pad(labels, ((0, 1), (0, 1)), mode="edge")
        marks = (labels != padded[1:, :-1]) | (labels != padded[:-1, 1:])
        marks |= labels != padded[1:, 1:]
        human = {"Segmentation": labels, "Boundaries": thin(marks)}
        save_cells(f"truth/{seed}.mat", "groundTruth", [human])
        np.save(f"results/{seed}.npy", labels)
    assert felzen.json(*STORED)["ods"]["f"] == 1


@pytest.mark.parametrize("extension", ["png", "npy", "tif"])
def test_a_sweep_equals_the_scores_of_stored_labels(felzen, pair, extension):
    for name in "ab":
        Path(f"results/{name}.npy").unlink()
        output = f"results/{name}.png.{extension}"
        felzen("segment", f"images/{name}.png", "--k", "1000,0.5,200", "-o", output)
    Path("results/manifest.jsonl").write_text("{}\n")
    swept = felzen.json(*SWEPT, "--sweep", "k=0.5,200,1000")
    assert swept.pop("ms") > 0
    for row in swept["settings"]:
        del row["ms"]
    assert felzen.json(*STORED, "--images", "images") == swept
    Path(f"results/b.png.k200.{extension}").unlink()
    assert "no result at k=200 for truth/b.npy" in felzen.error(*STORED)


def test_what_is_swept(felzen, pair):
    def settings(*arguments):
        return [row["setting"] for row in felzen.json(*SWEPT, *arguments)["settings"]]

    usual = settings("--method", "fh")
    assert len(usual) > 5
    assert settings("--sweep", "k") == usual
    assert settings("--k", 70) == [{"k": 70}]
    assert settings("--method", "slic", "--segments", 9) == [{"segments": 9}]
    assert settings("--method", "slic", "--segments", "4,9") == [{"segments": 4}, {"segments": 9}]
    assert settings("--sweep", "min-size=1,9", "--k", "5,6") == [
        {"min_size": size, "k": k} for size in (1, 9) for k in (5, 6)
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sweep sigma", "NAME=V1,V2"),
        ("--sweep k=1,,2", "empty value"),
        ("--sweep k=big", "must be a number"),
        ("--sweep k=-1", "k must be"),
        ("--sweep min-size=1.5", "whole number"),
        ("--sweep colour=1", "no parameter colour"),
        ("--sweep start-label=0,1", "no effect"),
        ("--sweep k=1 --k 2", "both set and swept"),
        ("--sweep k=1 --sweep k=2", "swept twice"),
        ("--method slic --k 1,2", "--k has no effect"),
        ("--k 1 --first 0", "--first"),
        ("--k 1 --plot images/a.png", "must be .svg"),
    ],
)
def test_bad_arguments(felzen, pair, arguments, message):
    assert message in felzen.error(*SWEPT, *arguments.split())


def test_missing_missized_and_ambiguous_results_are_errors(felzen, pair):
    Path("results/b.npy").unlink()
    assert "no result for truth/b.npy" in felzen.error(*STORED)
    assert felzen.json(*STORED, "--first", 1)["images"] == 1
    np.save("results/b.npy", blocks(1).T)
    assert "is 40x48, but the truth in truth/b.npy is 48x40" in felzen.error(*STORED)
    save_cells("results/b.mat", "segs", [blocks(1), blocks(2).astype(float)])
    assert "same image" in felzen.error(*STORED)
    Path("results/b.npy").unlink()
    assert "holds 2 segmentations" in felzen.error(*STORED)


def test_a_result_without_truth_is_named(felzen, pair):
    np.save("results/extra.npy", blocks(0))
    assert b"lack of truth: extra" in felzen(*STORED).stderr


def test_masked_pixels_are_one_region(felzen, pair):
    np.save("results/a.npy", blocks(0) - 1)
    assert felzen.json(*STORED)["ods"]["covering"] == 1


@pytest.mark.parametrize("compressed", [False, True])
def test_bad_mat_files(felzen, folders, compressed):
    np.save("truth/a.npy", blocks(0))
    path = Path("results/a.mat")
    save_cells(path, "segs", [blocks(0), blocks(1)], do_compression=compressed)
    whole = path.read_bytes()
    assert felzen.json(*STORED)["ods"]["covering"] == 1
    for size in (0, 100, 130, 200, len(whole) - 9):
        path.write_bytes(whole[:size])
        assert "results/a.mat: " in felzen.error(*STORED)
    for cells, message in [
        ([blocks(0) / 2], "whole numbers"),
        (["text"], "matrix"),
        ([], "no seg"),
    ]:
        save_cells(path, "segs", cells, do_compression=compressed)
        assert message in felzen.error(*STORED)


def test_table_plot_and_no_matching(felzen, pair):
    table = felzen(*STORED, "--plot", "pr.svg").stdout.decode().splitlines()
    assert table[2].split() == ["ODS", *["1.0000"] * 5, "0.0000"]
    assert "ODS F = 1.000" in ElementTree.parse("pr.svg").getroot().itertext()
    assert set(felzen.json(*STORED, "--no-matching")["ods"]) == {"covering", "pri", "voi"}


def test_quality_table(felzen, pair):
    Path("truth").rename("groundTruth")
    script = Path(__file__).resolve().parents[2] / "bench" / "quality.py"
    command = [sys.executable, script, "--felzen", felzen.path, "--data", ".", "--split", "."]
    table = subprocess.check_output([*command, "--recipe", "sharp", "--sigma 0"], text=True)
    titles = [line.split("|")[1].strip() for line in table.splitlines()[2:]]
    methods = felzen("eval", "--list-methods").stdout.decode().split()
    assert "fh" in methods
    assert titles[: len(methods)] == methods
    assert titles[-1] == "sharp"


def test_a_swept_value_acts_as_a_given_one(felzen, pair):
    def scores(*arguments):
        rows = felzen.json(*SWEPT, *arguments)["settings"]
        return [(row["segments"], row["voi"]) for row in rows]

    for fixed, name, values in (
        (("--preset", "grains", "--segments", 40), "merge-to", ("3", "7")),
        (("--preset", "grains", "--segments", 40), "merge", ("msrm", "distance")),
        (("--merge-alpha", 0, "--k", 20), "merge", ("distance",)),
    ):
        given = [scores(*fixed, f"--{name}", value)[0] for value in values]
        assert scores(*fixed, "--sweep", f"{name}={','.join(values)}") == given


def test_linked_folders_are_scored_once(felzen, pair):
    for name in ("truth", "results"):
        Path(f"more-{name}").mkdir()
        np.save(f"more-{name}/c.npy", blocks(2))
        Path(name, "more").symlink_to(f"../more-{name}")
        Path(f"more-{name}", "back").symlink_to(f"../{name}")
    assert felzen.json(*STORED)["images"] == 3


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("--mask images/a.png", "--method"),
        ("--markers images/a.png", "--method"),
        ("--range 0:9 --images images", "--method"),
        ("--device cpu", "--method"),
        ("--page 0", "--images"),
        ("--start-label 1", "leave it out"),
    ],
)
def test_options_without_effect_are_refused(felzen, pair, arguments, remedy):
    done = felzen.run(*STORED, *arguments.split())
    assert done.returncode == 2
    assert arguments.split()[0] in done.stderr.decode()
    assert remedy in done.stderr.decode()
