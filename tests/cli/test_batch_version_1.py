"""Output folders that release 0.1.0 left."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
from batches import attempt, fnv, manifest, outputs, save

# Written by that release, for files with these sizes and times.
REAL_LINE = (
    '{"version":1,"input":"a.pgm","parameters":{"method":"fh","sigma":0.8,"k":300,"min_size":20,'
    '"connectivity":8,"start_label":0,"merge":"none","merge_to":0.0,"merge_alpha":1.0,'
    '"merge_size":10.0,"merge_descriptor":"sumdiff","merge_similarity":"auto","merge_cost":1.0},'
    '"width":2,"height":2,"segments":1,"outputs":["a.pgm.npy"],"stamp":"5ea0b46f752c04fb"}'
)
REAL_INPUT = (15, 1799098170128790030, 1799098170128790030)
REAL_OUTPUT = (144, 1799098170160790031)
FH = json.loads(REAL_LINE)["parameters"]
SLIC = (
    dict(list(FH.items())[:6])
    | {"method": "slic", "segments": 1024.0, "compactness": 10.0, "iterations": 10.0}
    | dict(list(FH.items())[6:])
)
RUN = ("-o", "out", "--format", "npy")


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def state(size, modified, changed=0):
    return "{} {}.{} {}.{};".format(size, *divmod(modified, 10**9), *divmod(changed, 10**9))


def line(name, parameters, read, written):
    text = compact(parameters) + "".join(state(*file) for file in read)
    stamp = fnv(f"{text}{name}.npy {state(*written)}")
    changes = {"input": name, "parameters": parameters, "outputs": [f"{name}.npy"]}
    return compact(json.loads(REAL_LINE) | changes | {"stamp": f"{stamp:016x}"})


def record(path, labels, parameters=FH):
    """Leaves what that release would have, had it found these labels."""
    name = Path(path).name
    Path("out").mkdir(exist_ok=True)
    np.save(f"out/{name}.npy", labels)
    inputs = [os.stat(file) for file in (parameters.get("mask"), path) if file]
    read = [(file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in inputs]
    written = os.stat(f"out/{name}.npy")
    with Path("out/manifest.jsonl").open("a") as file:
        print(line(name, parameters, read, (written.st_size, written.st_mtime_ns)), file=file)


@pytest.fixture
def earlier(felzen, photos):
    for index in range(2):
        save(photos(index), f"train/{index}.png")
        record(f"train/{index}.png", felzen.labels(f"train/{index}.png"))


def test_these_tests_write_lines_as_the_release_did():
    assert line("a.pgm", FH, [REAL_INPUT], REAL_OUTPUT) == REAL_LINE


def test_it_resumes_and_gains_sources(felzen, earlier, photos):
    written = os.stat("out/0.png.npy").st_mtime_ns
    save(photos(2), "train/new.png")
    save(photos(3), "train/unrecorded.png")
    felzen("segment", "train/unrecorded.png", "-o", "out/unrecorded.png.npy")
    assert attempt(felzen, "train", *RUN)[0] == (2, 2, 0)
    assert attempt(felzen, "train", *RUN)[0] == (0, 4, 0)
    assert os.stat("out/0.png.npy").st_mtime_ns == written
    assert sorted(Path(entry["source"]).name for entry in manifest()[2:]) == sorted(
        os.listdir("train")
    )


def test_other_settings_replace_its_outputs_but_other_inputs_do_not(felzen, earlier, photos):
    save(photos(5), "val/0.png")
    assert attempt(felzen, "val", *RUN)[0] == (0, 0, 1)
    assert attempt(felzen, "train", *RUN, "--k", 5)[0] == (2, 0, 0)
    assert np.array_equal(np.load("out/0.png.npy"), felzen.labels("train/0.png", "--k", 5))


def test_a_list_that_has_grown_since_keeps_its_outputs(felzen, earlier, photos):
    save(photos(5), "extra/0.png")
    Path("list.txt").write_text("extra/0.png\ntrain/0.png\ntrain/1.png")
    assert attempt(felzen, "list.txt", *RUN)[0] == (1, 2, 0)
    assert outputs() == ["0.png.npy", "1.png.npy", "extra/0.png.npy"]


def test_its_outputs_are_not_images(felzen, earlier):
    shutil.move("out", "train/out")
    assert attempt(felzen, "train", "-o", "again")[0] == (2, 0, 0)


def test_a_parameter_that_it_did_not_know_counts_only_when_set(felzen, photos):
    save(photos(), "in/a.png")
    without = {name: value for name, value in SLIC.items() if name != "iterations"}
    record("in/a.png", felzen.labels("in/a.png", "--method", "slic"), without)
    assert attempt(felzen, "in", *RUN, "--method", "slic")[0] == (0, 1, 0)
    assert attempt(felzen, "in", *RUN, "--method", "slic", "--iterations", 1)[0] == (1, 0, 0)


@pytest.mark.parametrize("change", ["depth", "auto", "mask", "alpha", "slic"])
def test_labels_that_have_changed_since_are_made_again(felzen, photos, change):
    pixels = photos()
    save(pixels[..., 0] > 100, "mask.png")
    arguments, parameters = {
        "depth": ("", FH),
        "auto": ("--range auto", FH | {"range": "auto"}),
        "mask": ("--method slic --mask mask.png", SLIC | {"mask": "mask.png"}),
        "alpha": ("--method slic", SLIC),
        "slic": ("--method slic", SLIC),
    }[change]
    os.mkdir("in")
    for name in ("in/changed.tif", "in/same.tif"):
        if change == "depth":
            tags = [(281, "H", 3, (4095,) * 3)]
            tifffile.imwrite(name, pixels.astype(np.uint16) * 16, extratags=tags)
        else:
            alpha = [(pixels[..., :1] > 100) * np.uint8(255)] * (change == "alpha")
            save(np.dstack([pixels, *alpha]), name)
    labels = felzen.labels("in/same.tif", *arguments.split())
    record("in/same.tif", labels, parameters)
    record("in/changed.tif", labels * 0, parameters)
    assert attempt(felzen, "in", *RUN, *arguments.split())[0] == (1, 1, 0)
    assert np.array_equal(np.load("out/changed.tif.npy"), labels)
    assert attempt(felzen, "in", *RUN, *arguments.split())[0] == (0, 2, 0)


def test_files_that_are_now_refused_do_not_count_as_done(felzen, photos):
    save(photos(), "in/a.jpg")
    whole = Path("in/a.jpg").read_bytes()
    Path("in/a.jpg").write_bytes(whole[:-2] + bytes(range(1, 65)) + whole[-2:])
    np.save("in/b.npy", np.zeros((26, 24, 18), np.uint8))
    for name in ("in/a.jpg", "in/b.npy"):
        record(name, np.zeros((2, 2), np.int32))
    assert attempt(felzen, "in", *RUN)[0] == (0, 0, 2)
    errors = {entry["input"]: entry["error"] for entry in manifest()[2:]}
    assert "damaged" in errors["a.jpg"]
    assert "--channel-axis" in errors["b.npy"]
