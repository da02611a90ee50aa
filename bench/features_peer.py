"""Times proposals, polygons, masks and volumes beside their peers, on one thread.

Needs felzen, opencv-contrib-python-headless, rasterio, pycocotools and scikit-image.
"""

import argparse
import functools
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pycocotools.mask
import rasterio.features
import skimage.segmentation
from skimage_peer import SAMPLE, Pixels, least_seconds, read

import felzen


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name}: {ours * 1e3:.1f} ms beside {theirs * 1e3:.0f} ms, {theirs / ours:.1f}x")


def opencv_boxes(image: Pixels) -> Any:
    search = cv2.ximgproc.segmentation.createSelectiveSearchSegmentation()
    search.setBaseImage(image[..., ::-1].copy())
    search.switchToSelectiveSearchFast()
    return search.process()


def time_proposals(images: list[Pixels]) -> None:
    cv2.setNumThreads(1)
    search = functools.partial(felzen.selective_search, device="cpu", threads=1)
    ours = least_seconds(lambda: [search(image) for image in images], 2)
    theirs = least_seconds(lambda: [opencv_boxes(image) for image in images], 1)
    report("Selective search, OpenCV", ours / len(images), theirs / len(images))


def time_shapes() -> None:
    labels = felzen.segment(read(SAMPLE), k=200)
    ids = range(labels.max() + 1)
    report(
        f"Polygons of {len(ids)} segments, rasterio",
        least_seconds(lambda: felzen.polygons(labels), 5),
        least_seconds(lambda: list(rasterio.features.shapes(labels)), 3),
    )
    columns = np.asfortranarray(labels)
    report(
        "Run lengths, pycocotools",
        least_seconds(lambda: felzen.rle(labels), 5),
        least_seconds(lambda: [pycocotools.mask.encode((columns == i).view("u1")) for i in ids], 1),
    )


def time_volumes() -> None:
    grey = read(SAMPLE)[..., 1].copy()
    volume = np.stack([grey[400 + z : 656 + z, 800 + z : 1056 + z] for z in range(128)])
    # Both blur nothing, and make the same number of rounds.
    ours = least_seconds(
        lambda: felzen.slic(volume, axes="zyx", segments=1000, sigma=0, device="cpu", threads=1), 2
    )
    peer = functools.partial(skimage.segmentation.slic, compactness=0.1, channel_axis=None)
    report("3-D SLIC, scikit-image", ours, least_seconds(lambda: peer(volume, 1000), 1))
    fh = functools.partial(felzen.segment, device="cpu", threads=1)
    voxel = least_seconds(lambda: fh(volume, axes="zyx"), 2) / volume.size
    pixel = least_seconds(lambda: fh(grey), 3) / grey.size
    print(f"FH: {voxel * 1e9:.0f} ns per voxel, {pixel * 1e9:.0f} ns per pixel")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="for selective search")
    time_proposals([read(path) for path in parser.parse_args().photos])
    time_shapes()
    time_volumes()


if __name__ == "__main__":
    main()
