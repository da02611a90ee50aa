"""`felzen propose`, and scoring boxes."""

from pathlib import Path

import numpy as np
import pytest
from batches import save
from pycocotools.coco import COCO


def test_boxes_come_best_first_with_their_masks(felzen, photos):
    save(photos(0, 160, 120), "a.png")
    felzen("propose", "a.png", "-o", "all.csv")
    felzen("propose", "a.png", "-o", "few.csv", "--max-boxes", 9, "--masks", "masks.json")
    felzen("segment", "a.png", "--boxes", "same.csv")
    lines = Path("all.csv").read_text().splitlines()
    assert lines[0] == "x_min,y_min,x_max,y_max"
    assert "0,0,159,119" in lines
    assert Path("few.csv").read_text().splitlines() == lines[:10]
    assert Path("same.csv").read_text().splitlines() == lines
    coco = COCO("masks.json")
    for line, annotation in zip(lines[1:10], coco.anns.values(), strict=True):
        y, x = np.nonzero(coco.annToMask(annotation))
        assert line == f"{x.min()},{y.min()},{x.max()},{y.max()}"
    assert "replace an input" in felzen.error("propose", "all.csv", "-o", "all.csv")


def test_average_best_overlap_has_its_known_value(felzen):
    truth = np.zeros((40, 60), np.uint8)
    truth[:20, :20], truth[30:, 50:] = 1, 2  # The second is too small to count.
    save(truth, "truth/a.png")
    Path("boxes").mkdir()
    rows = ["score;y_min;x_min;y_max;x_max", *["1;0;0;9;19"] * 10, "0;0;0;39;59.0"]
    Path("boxes/a.csv").write_text("\ufeff" + "\r\n".join(rows))
    scores = felzen.json("eval", "boxes", "--truth", "truth", "--boxes")
    assert scores["regions"] == 2
    assert scores["abo"]["10"] == pytest.approx((0.5 + 200 / 2400) / 2)
    assert (scores["abo"]["100"], scores["recall"]["all"]) == (0.75, 1)
    Path("boxes/a.csv").write_text("x,y,w,h\n0,0,5,5\n")
    assert "no column x_min" in felzen.error("eval", "boxes", "--truth", "truth", "--boxes")


def test_the_first_boxes_find_what_people_outlined(felzen, data):
    folder = data / "bsds500"
    scores = felzen.json(
        *("eval", folder / "images/val", "--truth", folder / "groundTruth/val", "--first", 10),
        *("--search-mode", "fast"),
    )
    assert scores["abo"]["100"] > 0.58
    assert scores["abo"]["1000"] > 0.75
