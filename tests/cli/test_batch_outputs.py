"""Which files `batch` may replace, where its outputs go, and that they stay outputs."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from batches import attempt, manifest, outputs, save


def contents(folder="out"):
    return {name: Path(folder, name).read_bytes() for name in outputs(folder)}


def write_list(*names):
    Path("list.txt").write_text("\n".join(names))


@pytest.fixture
def splits(felzen, photos):
    for index, name in enumerate(["train/1.bmp", "train/2.bmp", "val/1.bmp", "val/3.bmp"]):
        save(photos(index), name)


@pytest.mark.parametrize("as_lists", [False, True])
def test_another_inputs_labels_are_kept(felzen, splits, as_lists):
    def run(folder, *arguments):
        write_list(*map(str, Path(folder).iterdir()))
        return attempt(felzen, "list.txt" if as_lists else folder, "-o", "out", *arguments)

    run("train")
    first = contents()
    for arguments in ((), ("--k", 50)):
        found, message = run("val", *arguments)
        assert found == (1, 0, 1)
        assert str(Path("train/1.bmp").resolve()) in message
        assert "--overwrite" in message
        assert first.items() <= contents().items()
    assert run("train")[0] == (0, 2, 0)

    assert run("val", "--k", 50, "--overwrite")[0] == (1, 1, 0)
    assert contents()["1.bmp.png"] != first["1.bmp.png"]
    assert manifest()[-1]["source"] == str(Path("val/1.bmp").resolve())
    assert run("train")[0] == (0, 1, 1)


@pytest.mark.parametrize("name", ["1.bmp.k9.png", "1.bmp.stats.k50.csv"])
def test_a_users_file_is_kept_and_no_output_of_that_input_appears(felzen, splits, name):
    os.mkdir("out")
    Path("out", name).write_text("mine")
    run = ("train", "-o", "out", "--k", "9,50", "--stats", "csv")
    for expected in ((1, 0, 1), (0, 1, 1)):
        found, message = attempt(felzen, *run)
        assert found == expected
        assert name in message
    assert [file for file in os.listdir("out") if file[0] in "1."] == [name]
    assert Path("out", name).read_text() == "mine"
    assert attempt(felzen, *run, "--overwrite")[0] == (1, 1, 0)


def test_corrected_labels_are_kept_but_a_wrecked_file_is_made_again(felzen, splits):
    run = ("train", "-o", "out", "--format", "npy")
    attempt(felzen, *run)
    before = contents()
    np.save("out/1.bmp.npy", np.load("out/1.bmp.npy") + 1)
    corrected = contents()["1.bmp.npy"]
    os.truncate("out/2.bmp.npy", 200)
    found, message = attempt(felzen, *run)
    assert found == (1, 0, 1)
    assert "edited" in message
    assert contents() == before | {"1.bmp.npy": corrected}


def test_a_data_sets_own_manifest_is_kept(felzen, splits):
    os.mkdir("out")
    Path("out/manifest.jsonl").write_text('{"image": "1.bmp"}')
    assert "not a manifest of felzen's" in felzen.error("batch", "train", "-o", "out")
    assert Path("out/manifest.jsonl").read_text() == '{"image": "1.bmp"}'


def test_folders_may_be_moved_linked_and_their_outputs_copied(felzen, splits, photos):
    attempt(felzen, "train", "-o", "out")
    os.rename("train", "moved")
    os.symlink("moved", "link")
    assert attempt(felzen, "moved", "-o", "out")[0] == (0, 2, 0)
    save(photos(9), "moved/1.bmp")
    assert attempt(felzen, "link", "-o", "out")[0] == (1, 1, 0)
    shutil.copytree("out", "copy", copy_function=shutil.copy)
    assert attempt(felzen, "moved", "-o", "copy")[0] == (2, 0, 0)
    assert attempt(felzen, "moved", "-o", "copy", "--k", 5)[0] == (2, 0, 0)


def test_names_that_are_not_utf_8_are_told_apart(felzen, photos):
    for index, folder in enumerate((b"\xe8", b"\xe9")):
        save(photos(index), os.fsdecode(folder + b"/\xff.bmp"))
    first, second = os.fsdecode(b"\xe8"), os.fsdecode(b"\xe9")
    assert attempt(felzen, first, "-o", "out")[0] == (1, 0, 0)
    assert attempt(felzen, second, "-o", "out")[0] == (0, 0, 1)
    assert attempt(felzen, first, "-o", "out")[0] == (0, 1, 0)
    assert attempt(felzen, first, "-o", "out", "--k", 5)[0] == (1, 0, 0)


def test_a_list_that_grows_or_shrinks_keeps_its_outputs_in_place(felzen, splits):
    names = ["train/1.bmp", "val/1.bmp", "train/2.bmp", "val/3.bmp"]
    places = ["1.bmp.png", "val/1.bmp.png", "2.bmp.png", "val/3.bmp.png"]
    for count in range(1, 5):
        write_list(*names[:count])
        assert attempt(felzen, "list.txt", "-o", "out")[0] == (1, count - 1, 0)
        assert outputs() == sorted(places[:count])
    write_list("val/1.bmp")
    assert attempt(felzen, "list.txt", "-o", "out")[0] == (0, 1, 0)
    write_list(*names)
    for shard in ("0/2", "1/2"):
        attempt(felzen, "list.txt", "-o", "out", "--k", 5, "--shard", shard)
    assert attempt(felzen, "list.txt", "-o", "out", "--k", 5)[0] == (0, 4, 0)
    assert outputs() == sorted(places)


def test_two_files_of_a_grown_list_never_share_an_output(felzen, splits, photos):
    save(photos(7), "train/val/1.bmp")
    write_list("train/1.bmp", "train/val/1.bmp")
    attempt(felzen, "list.txt", "-o", "out")
    before = contents()
    write_list("train/1.bmp", "train/val/1.bmp", "val/1.bmp")
    found, message = attempt(felzen, "list.txt", "-o", "out", "--overwrite")
    assert found == (0, 2, 1)
    assert "train/val/1.bmp" in message
    assert contents() == before


@pytest.mark.parametrize("arguments", ["", "--format npy --k 5,9", "--format tif --shard 0/1"])
def test_earlier_outputs_are_not_images(felzen, splits, arguments):
    attempt(felzen, "train", "-o", "train/fine", *arguments.split())
    shutil.copy(f"train/fine/{outputs('train/fine')[0]}", "train/fine/unrecorded.jpg.k5.png")
    found, message = attempt(felzen, "train", "-o", "train/coarse")
    assert found == (2, 0, 0)
    assert "left out" in message
    os.remove("train/fine/unrecorded.jpg.k5.png")
    write_list(*(str(path) for path in Path("train").rglob("*.*") if path.suffix != ".jsonl"))
    assert attempt(felzen, "list.txt", "-o", "out")[0] == (2, 0, 0)
    assert "only label files" in felzen.error("batch", "train/fine", "-o", "again")


def test_labels_beside_their_images_are_told_from_them(felzen, splits, photos):
    save(photos(8), "val/scan.jpg.png")
    write_list("train/1.bmp", "val/1.bmp")
    attempt(felzen, "list.txt", "-o", ".")
    attempt(felzen, "val", "-o", "out")
    assert outputs() == ["1.bmp.png", "3.bmp.png", "scan.jpg.png.png"]
