#!/usr/bin/env python3
"""Prints a Markdown table of every method's scores on a BSDS500 split."""

import argparse
import json
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
METRICS = {"f": "F", "covering": "Covering", "pri": "PRI", "voi": "VoI"}
# Rows after the methods' own: a title, and its arguments to `felzen eval`.
RECIPES: dict[str, list[str]] = {
    "ants, without ants": ["--method", "ants", "--ants", "off"],
    "fcm, 4 clusters": shlex.split("--method fcm --clusters 4"),
    "fcm, 4 clusters + distance": shlex.split("--method fcm --clusters 4 --merge distance"),
    "fh + distance": shlex.split("--merge distance --sweep k=100,200,300,450,600,800"),
    "fh + msrm": shlex.split("--merge msrm --sweep k=100,200,300,450,600,800"),
    "fh + greedy (preset objects)": shlex.split(
        "--preset objects --sweep merge_cost=0.7,1,1.4,2,3,4.5"
    ),
    "ers + msrm (preset grains)": shlex.split(
        "--preset grains --sweep merge_similarity=0.9,0.8,0.7,0.6,0.5"
    ),
}


def evaluate(felzen: Path, arguments: list[str]) -> str:
    done = subprocess.run([felzen, "eval", *arguments], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(f"failed: felzen eval {shlex.join(arguments)}")
    return done.stdout.decode()


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--felzen", type=Path, default=ROOT / "build" / "felzen")
    parser.add_argument(
        "--data",
        type=Path,
        default=ROOT.parent / "shared" / "data" / "bsds500",
        help="the folder that holds images/ and groundTruth/",
    )
    parser.add_argument("--split", default="val")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N images")
    parser.add_argument("--only", nargs="+", metavar="TITLE", help="only these rows")
    parser.add_argument(
        "--recipe",
        nargs=2,
        action="append",
        default=[],
        metavar=("TITLE", "ARGUMENTS"),
        help="one more row, such as: 'fh, sharp' '--method fh --sigma 0.5'",
    )
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    felzen = options.felzen.resolve()
    rows = {name: ["--method", name] for name in evaluate(felzen, ["--list-methods"]).split()}
    rows |= RECIPES | {title: shlex.split(text) for title, text in options.recipe}
    if unknown := set(options.only or []) - set(rows):
        raise SystemExit(f"no row is titled {', '.join(sorted(unknown))}")
    common = [str(options.data / "images" / options.split), "--json"]
    common += ["--truth", str(options.data / "groundTruth" / options.split)]
    if options.first is not None:
        common += ["--first", str(options.first)]

    titles = [f"{name} (ODS / OIS)" for name in METRICS.values()]
    print_row(["Method", *titles, "E at best covering", "ms per image"])
    print_row(["---", *["---:"] * (len(METRICS) + 2)])
    for title in options.only or rows:
        report = json.loads(evaluate(felzen, common + rows[title]))
        scores = [f"{report['ods'][key]:.3f} / {report['ois'][key]:.3f}" for key in METRICS]
        best = max(report["settings"], key=lambda setting: setting["covering"])
        print_row([title, *scores, f"{best['e']:.2f}", f"{report['ms']:.1f}"])


if __name__ == "__main__":
    main()
