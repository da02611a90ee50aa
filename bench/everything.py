"""Times every method and stage on every kind of content, and through every interface.

Each row stands beside what it should be compared with, and the worst ratios come last. All runs on
one core. It needs a build with FELZEN_BENCHMARKS, and times felzen's Python package and
scikit-image where they are installed.
"""

import argparse
import functools
import json
import math
import os
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
from features import Feature
from interfaces import (
    FEATURES,
    ROOT,
    STYLES,
    TABLES,
    Method,
    Stage,
    Workload,
    fitted,
    optional_module,
    output_of,
)

WAYS = ["segment", "batch", "video", "Python"]
SIZES = ["32x32", "481x321", "1920x1080", "7680x4320"]
CONTENTS = ["photo", "noise", "flat", "ramp", "dots", "screenshot"]
Ratios = list[tuple[float, str]]


class Growth:
    """Each row's time per pixel, as a multiple of that at the size before."""

    def __init__(self) -> None:
        self.ratios: Ratios = []
        self.before: dict[str, float] = {}

    def add(self, name: str, ms_per_pixel: float) -> None:
        case = name.split("/", 1)[1]
        if case in self.before:
            self.ratios.append((ms_per_pixel / self.before[case], name))
        self.before[case] = ms_per_pixel


@functools.cache
def bytes_per_ms() -> float:
    source = np.ones(1 << 27, np.uint8)
    target = np.empty_like(source)
    seconds = min(timeit.repeat(lambda: np.copyto(target, source), number=1, repeat=5))
    return 2 * source.nbytes / seconds / 1000


def micro(
    options: argparse.Namespace, photos: list[Path], pattern: str
) -> list[tuple[str, float, float]]:
    """Each row's name, milliseconds, and ratio to the first photograph."""
    report = output_of(
        options.build / "bench" / "felzen_micro",
        f"--benchmark_filter=^{pattern}/",
        "--benchmark_format=json",
        environment=os.environ
        | {"FELZEN_PHOTOS": ":".join(map(str, photos)), "FELZEN_DEVICE": options.device},
    )
    rows = json.loads(report)["benchmarks"]
    return [(row["name"].split("/iter")[0], row["real_time"], row["x photo"]) for row in rows]


def all_subjects(build: Path) -> list[str]:
    names = output_of(build / "bench" / "felzen_micro", "--benchmark_list_tests").splitlines()
    return list(dict.fromkeys(name.split("/")[1] for name in names))


def time_contents(options: argparse.Namespace, size: str, growth: Growth) -> Ratios:
    """The floor is reading 3 bytes and writing 4 per pixel."""
    pixels = math.prod(map(int, size.split("x")))
    floor = 7 * pixels / bytes_per_ms()
    # Every content at every setting would take an hour.
    rows = f"({'|'.join(CONTENTS)})/default"
    if pixels < 10**6:
        rows = "([^/]*/default|(photo|noise)/[^/]*)"
    if options.full:
        rows = "[^/]*/[^/]*"
    ratios = []
    print(f"\n{'C++':52}{'ms':>11}{'x photo':>9}{'x floor':>9}")
    for subject in options.methods:
        for name, ms, ratio in micro(options, options.photos, f"{size}/{subject}/{rows}"):
            print(f"{name:52}{ms:11.3f}{ratio:9.2f}{ms / floor:9.0f}", flush=True)
            ratios.append((ratio, name))
            growth.add(name, ms / pixels)
    return ratios


def print_interfaces(subject: Method | Stage | Feature, rounds: int) -> dict[str, float]:
    """The interfaces take turns, and each one's least time counts."""
    turns: list[dict[str, float]] = []
    deadline = time.monotonic() + 2 * rounds
    while len(turns) < rounds and time.monotonic() < deadline:
        turns.append({way: ms() for way, ms in subject.measures().items()})
    least = {way: min(turn[way] for turn in turns) for way in turns[0]}
    base = least.pop("C++")
    ratios = {way: ms / base for way, ms in least.items()}
    cells = [f"{ratios[way]:8.2f}" if way in ratios else " " * 8 for way in WAYS]
    if peer := optional_module("skimage") and subject.peer():
        runs = timeit.repeat(peer, number=1, repeat=1 if base > 50 else rounds)
        cells.append(f"{1000 * min(runs) / base:13.1f}")
    print(f"{subject.name:24}{base:11.3f}", *cells, flush=True)
    return ratios


def time_interfaces(options: argparse.Namespace, size: str) -> Ratios:
    titles = "".join(f"{way:>9}" for way in WAYS)
    print(f"\n{size + ', x C++':24}{'C++ ms':>11}{titles}{'scikit-image':>14}")
    worst = []
    with tempfile.TemporaryDirectory() as scratch:
        on = Workload(options.build, options.device, fitted(options.photos[0], size), Path(scratch))

        def stage_ms(name: str) -> float:
            return micro(options, [on.file], f"{size}/{name}/photo/default")[0][1]

        for name in options.methods:
            if name in [*TABLES, *STYLES]:
                stage = Stage(name, on, functools.partial(stage_ms, name))
                ratios = print_interfaces(stage, options.rounds)
                del ratios["segment"]  # It includes writing.
            elif name in FEATURES:
                feature = Feature(name, on, functools.partial(stage_ms, name))
                ratios = print_interfaces(feature, options.rounds)
            else:
                ratios = print_interfaces(Method(name, on), options.rounds)
            worst += [(ratio, f"{size}/{name}/{way}") for way, ratio in ratios.items()]
    return worst


def main() -> None:
    growth = Growth()
    tables: dict[str, Callable[[argparse.Namespace, str], Ratios]] = {
        "contents": functools.partial(time_contents, growth=growth),
        "interfaces": time_interfaces,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument(
        "--photos",
        type=Path,
        nargs="+",
        default=[ROOT / "docs" / "sample.jpg"],
        help="all else is compared with the first",
    )
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES[1:3])
    parser.add_argument("--full", action="store_true", help="every setting at every size")
    parser.add_argument(
        "--methods", nargs="+", help="methods, presets, ways of merging, features and stages"
    )
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--rounds", type=int, default=3, help="most turns of each interface")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    known = all_subjects(options.build)
    options.methods = options.methods or known
    if unknown := set(options.methods) - set(known):
        parser.error(f"--methods takes {', '.join(known)}, not {', '.join(sorted(unknown))}")
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    worst: dict[str, Ratios] = {table: [] for table in options.tables}
    for size in options.sizes:
        for table, ratios in worst.items():
            ratios += tables[table](options, size)
    for table, ratios in (worst | {"growth": growth.ratios}).items():
        print(f"\nWorst {table}:")
        for ratio, name in sorted(ratios, reverse=True)[:8]:
            print(f"{ratio:7.2f}  {name}")


if __name__ == "__main__":
    main()
