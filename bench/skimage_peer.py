"""Times felzen's Python package against scikit-image in one run, and compares their labels."""

import argparse
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.segmentation import felzenszwalb as peer

import felzen
from felzen.skimage import felzenszwalb as drop_in

Pixels = NDArray[np.uint8]
SAMPLE = Path(__file__).resolve().parents[1] / "docs" / "sample.jpg"
SCALE = 300


def read(path: Path, size: tuple[int, int] | None = None) -> Pixels:
    with Image.open(path) as image:
        colour = image.convert("RGB")
    return np.asarray(colour.resize(size, Image.Resampling.LANCZOS) if size else colour)


def least_seconds(work: Callable[[], object], runs: int) -> float:
    spent = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        spent.append(time.perf_counter() - start)
    return min(spent)


def on_threads(images: Pixels, threads: int) -> NDArray[np.intp]:
    """What the drop-in does, held to the CPU."""
    labels = felzen.segment(images, SCALE, convention="scikit_image", device="cpu", threads=threads)
    return np.asarray(labels, np.intp)


def race(title: str, images: Pixels, runs: int, threads: int = 1) -> None:
    singles = images if images.ndim == 4 else [images]
    ours = theirs = float("inf")
    for _ in range(runs):  # In turns, so that both meet the same load.
        theirs = min(theirs, least_seconds(lambda: [peer(one, SCALE) for one in singles], 1))
        ours = min(ours, least_seconds(lambda: on_threads(images, threads), 3))
    print(f"| {title} | {1e3 * theirs:.1f} ms | {1e3 * ours:.1f} ms | {theirs / ours:.1f}x |")


def patches(image: Pixels, count: int, side: int) -> Pixels:
    corners = np.random.default_rng(0).integers(0, np.subtract(image.shape[:2], side), (count, 2))
    return np.stack([image[y : y + side, x : x + side] for y, x in corners])


def overhead() -> None:
    pixel, calls = np.zeros((1, 1, 3), np.uint8), 2000
    functions: dict[str, Callable[[Pixels], object]] = {
        "felzen.segment": felzen.segment,
        "Segmenter": felzen.Segmenter(),
        "drop-in": drop_in,
    }

    def repeat(function: Callable[[Pixels], object]) -> None:
        for _ in range(calls):
            function(pixel)

    for name, function in functions.items():
        seconds = least_seconds(functools.partial(repeat, function), 10)
        print(f"A whole call on one pixel, {name}: {1e6 * seconds / calls:.1f} microseconds")


def agreement(paths: list[Path]) -> None:
    images = [read(path) for path in paths]
    for scale in (1, 200, 1000):
        pairs = [(drop_in(image, scale), peer(image, scale)) for image in images]
        same = sum(np.array_equal(*pair) for pair in pairs)
        gap = max(abs(int(ours.max()) - int(theirs.max())) for ours, theirs in pairs)
        print(
            f"Scale {scale}: identical labels on {same} of {len(images)} photographs; "
            f"the counts of segments differ by at most {gap}"
        )


def cuda_tensor(image: Pixels) -> None:
    if not felzen.gpus():
        print("CUDA tensor: skipped, as there is no GPU")
        return
    import torch

    from felzen import _core, _inputs
    from felzen._frameworks import framework_of

    tensor = torch.tensor(image, device="cuda")
    whole = least_seconds(lambda: felzen.segment(tensor, SCALE), 200)
    # With every argument prepared, this is Segmenter::segment behind one call of the binding.
    framework = framework_of(tensor)
    images = [_inputs.read_images(framework, tensor, None, (-1, False, False, None))]
    labels: list[Any] = [_core.empty_on_gpu(image.shape[:2], True, 0)]
    arguments = (images, labels, _core.Variants({"k": SCALE}), 0)
    workspace = _core.Workspace("cuda", 0)
    bare = least_seconds(lambda: workspace.segment(*arguments), 200)
    print(
        f"CUDA tensor, 1920x1080, {felzen.gpus()[0].name}: {1e3 * whole:.3f} ms, "
        f"{100 * (whole / bare - 1):.1f}% above the C++ call's {1e3 * bare:.3f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image", type=Path, default=SAMPLE, help="resized for the timings")
    parser.add_argument("--photos", type=Path, help="a folder of JPEGs to compare labels on")
    parser.add_argument("--runs", type=int, default=3, help="the least time of these counts")
    arguments = parser.parse_args()
    small, large = read(arguments.image, (481, 321)), read(arguments.image, (1920, 1080))
    print("| One thread | scikit-image | felzen | Ratio |\n|---|---|---|---|")
    race("481x321", small, 3 * arguments.runs)
    race("1920x1080", large, arguments.runs)
    race("4,096 images of 32x32", patches(small, 4096, 32), arguments.runs)
    race("The same, with felzen on all cores", patches(small, 4096, 32), arguments.runs, 0)
    print()
    overhead()
    cuda_tensor(large)
    if arguments.photos:
        agreement(sorted(arguments.photos.rglob("*.jpg")))


if __name__ == "__main__":
    main()
