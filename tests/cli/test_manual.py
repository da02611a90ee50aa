"""The commands that the README and the manual show, run on small stand-ins for their files."""

import os
import re
import subprocess
from pathlib import Path

import nibabel
import numpy as np
import pytest
import rasterio.shutil
import tifffile
from conftest import ROOT
from PIL import Image

# A line of an indented or fenced block, and those that it continues on.
COMMAND = re.compile(
    r"^(?:    )?((?:felzen|build/felzen|tools/run|ffmpeg) (?:.*[|\\]\n)*.*)", re.MULTILINE
)
BLOCK = re.compile(r"^```(?:sh|bash)\n.*?^```|(?:^    [^\n]*\n)+", re.MULTILINE | re.DOTALL)
# A synopsis, a camera, a GPU, or a measurement.
LEFT_OUT = re.compile(r" IMAGE |--show|--device cuda|felzen bench")


def examples():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for block in BLOCK.findall(page.read_text()):
            for command in COMMAND.findall(block):
                if not LEFT_OUT.search(command):
                    yield pytest.param(command, id=page.stem)


def make_files(photo):
    scribbles = photo.copy()
    scribbles[:4], scribbles[30:34, 40:60] = (0, 0, 255), (0, 255, 0)
    halves = np.zeros(photo.shape[:2], np.uint8)
    halves[30:] = 1
    for name, pixels in {
        "docs/sample.jpg": photo,
        "photo.jpg": photo,
        "gravel.png": photo,
        "photos/a.jpg": photo,
        "data/images/a.jpg": photo,
        "images/val/a.jpg": photo,
        "scribbles.png": scribbles,
        "groundTruth/val/a.png": halves,
        "labels/a.jpg.png": halves,
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(name, quality=100, subsampling=0)
    stack = np.stack([photo[..., :2].transpose(2, 0, 1)] * 3)
    tifffile.imwrite("cells.ome.tif", stack, metadata={"axes": "ZCYX"})
    scene = np.dstack([photo, photo[..., 0]]) * np.uint16(10)
    tifffile.imwrite("scene.tif", scene, photometric="minisblack", planarconfig="contig")
    rasterio.shutil.copy("scene.tif", "scene.vrt", driver="VRT")
    tifffile.imwrite("stack.tif", stack[:, 0], photometric="minisblack")
    with tifffile.TiffWriter("slide.svs") as slide:
        for level in (photo, photo[::2, ::2]):
            slide.write(level, tile=(32, 32), description="Aperio|AppMag = 20", metadata=None)
    np.save("stack.npy", stack[:, 0])
    nibabel.Nifti1Image(stack[:, 0], np.eye(4)).to_filename("brain.nii.gz")
    Path("list.txt").write_text("photos/a.jpg\n")


def test_examples_are_found():
    assert {"README", "batch", "eval", "segment", "video"} <= {one.id for one in examples()}


@pytest.mark.parametrize("command", list(examples()))
def test_example(felzen, photos, command):
    make_files(photos())
    script = ["set -eo pipefail", "ffplay() { cat >played.rgb; }"]
    if "clip.mp4" in command:
        script.append("ffmpeg -v error -f lavfi -i testsrc2=size=1280x720 -frames:v 1 clip.mp4")
    script.append(re.sub(r"^(build/felzen|tools/run)", "felzen", command).replace("/data", "data"))
    path = f"{felzen.path.parent}:{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-c", "\n".join(script)],
        env=os.environ | {"PATH": path, "SLURM_ARRAY_TASK_ID": "0"},
        stdin=subprocess.DEVNULL,
        timeout=600,
        check=True,
    )
