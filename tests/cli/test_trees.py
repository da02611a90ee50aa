"""Lists of values, --tree, contact sheets, and the quality of greedy merging."""

import subprocess

import numpy as np
import pytest
from batches import attempt, manifest, outputs, save
from PIL import Image
from scipy.cluster import hierarchy

OBJECTS = ("--preset", "objects")


def test_a_stored_tree_holds_every_cut(felzen, photos):
    save(photos(0, 200, 150), "a.png")
    felzen("segment", "a.png", *OBJECTS, "--merge-to", "3,9", "--tree", "t.npz", "-o", "l.npy")
    tree = np.load("t.npz")
    assert (tree["version"], tree["merges"]) == (1, tree["leaves"].max())
    assert hierarchy.is_valid_linkage(tree["linkage"])
    assert hierarchy.is_monotonic(tree["linkage"])
    for count in (3, 9):
        labels = np.load(f"l.merge-to{count}.npy")
        assert np.array_equal(labels, felzen.labels("a.png", *OBJECTS, "--merge-to", count))
        members = {leaf: [leaf] for leaf in range(tree["merges"] + 1)}
        for row, (a, b, *_) in enumerate(tree["linkage"][: 1 - count]):
            members[tree["merges"] + 1 + row] = members.pop(a) + members.pop(b)
        assert all(np.ptp(labels[np.isin(tree["leaves"], m)]) == 0 for m in members.values())


def test_lists_name_their_files_resume_and_are_scored(felzen, photos):
    save(photos(), "in/a.png")
    run = ("in", "-o", "out", "--k", "50,100", "--min-size", "5,10", "--merge-to", "2,4", "--tree")
    assert attempt(felzen, *run)[0] == (1, 0, 0)
    ends = ["merge-to2.png", "merge-to4.png"]
    pairs = ["k50.min-size5", "k100.min-size10"]
    names = [f"a.png.{pair}.{end}" for pair in pairs for end in ends]
    assert outputs() == sorted(names + [f"a.png.tree.{pair}.npz" for pair in pairs])
    assert manifest()[0]["parameters"]["min_size"] == [5, 5, 10, 10]
    assert attempt(felzen, *run)[0] == (0, 1, 0)
    save(np.asarray(Image.open(f"out/{names[1]}")), "truth/a.png")
    rows = felzen.json("eval", "out", "--truth", "truth")["settings"]
    assert rows[1]["setting"] == {"k": 50, "min_size": 5, "merge_to": 4}
    assert rows[1]["covering"] == 1


def test_a_contact_sheet_shows_each_result_under_a_caption(felzen, photos):
    save(photos(0, 320, 100), "a.png")
    cuts = ("segment", "a.png", "--merge-to", "2,5", "--style", "mean", "--preview")
    felzen(*cuts, "one.png")
    felzen(*cuts, "sheet.png", "--contact-sheet")
    sheet = np.asarray(Image.open("sheet.png"))
    for left, count in [(3, 2), (329, 5)]:
        cell = sheet[:, left : left + 320]
        assert np.array_equal(cell[24:124], Image.open(f"one.merge-to{count}.png"))
        assert cell[:24].min() < 100


def test_merging_agrees_with_people(felzen, data):
    folder = data / "bsds500"
    scores = felzen.json(
        *("eval", folder / "images/val", "--truth", folder / "groundTruth/val", "--first", 10),
        *(*OBJECTS, "--merge-cost", "1,2,4"),
    )
    assert scores["ods"]["f"] > 0.63


def test_the_preset_keeps_the_dog_and_the_woman(felzen, data):
    frame = ("-i", data / "video/dog-720p.mp4", "-frames:v", "1", "frame.png")
    subprocess.run(["ffmpeg", "-v", "error", *frame], check=True)
    labels = felzen.labels("frame.png", *OBJECTS)
    for x, y in [(258, 364), (657, 483)]:
        assert (labels == labels[y, x]).mean() < 0.05


@pytest.mark.parametrize("merging", [("--merge-to", 100), ("--merge", "distance")])
def test_a_million_segments_take_under_a_gigabyte_of_memory(felzen, merging):
    np.save("noise.npy", np.random.default_rng(0).integers(0, 256, (1000, 1000, 3), np.uint8))
    fine = ("--k", 0, "--sigma", 0, "--min-size", 0)
    assert felzen.peak_memory("segment", "noise.npy", *fine, *merging, "--json") < 700
