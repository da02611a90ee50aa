#!/usr/bin/env python3
"""Fits the two networks to BSDS500's training split, and rewrites their weights in the source.

    bench/fit/fit.py BSDS500/data merging|boxes

It needs the build that tools/test makes. New weights for merging change labels, so raise
kLabelRevision with them.
"""

import argparse
import itertools
import subprocess
import tempfile
import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
ROOT = Path(__file__).resolve().parents[2]
#: The inputs of each network, and where its weights go.
NETWORKS = {
    "merging": (43, "host/graph/merging/object_weights.inc"),
    "boxes": (22, "host/graph/proposals/box_weights.inc"),
}
HIDDEN = (32, 16)
BATCH = 512


def gradients(layers: list[Floats], inputs: Floats, target: Floats, weight: Floats) -> list[Floats]:
    """Of the cross-entropy. A layer's first row holds its biases."""
    outputs = [inputs]
    for layer in layers:
        sums = outputs[-1] @ layer[1:] + layer[0]
        outputs.append(np.maximum(sums, 0))
    error = (0.5 + 0.5 * np.tanh(sums / 2) - target) * weight / weight.sum()
    found = []
    for layer, below in zip(layers[::-1], outputs[-2::-1], strict=True):
        found.append(np.vstack([error.sum(0), below.T @ error]))
        error = (error @ layer[1:].T) * (below > 0)
    return found[::-1]


def fit(rows: Floats, steps: int) -> Floats:
    """By AdamW. Returns the weights as host/base/network.hpp reads them."""
    random = np.random.default_rng(0)
    mean, spread = rows[:, :-2].mean(0, np.float64), rows[:, :-2].std(0, np.float64)
    inputs = (rows[:, :-2] - mean.astype(np.float32)) / spread.astype(np.float32)
    layers = [
        random.normal(0, before**-0.5, (before + 1, after)).astype(np.float32)
        for before, after in itertools.pairwise([inputs.shape[1], *HIDDEN, 1])
    ]
    speeds = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    for step in range(steps):
        rate = 0.003 * (1 - step / steps) * min(1, step / 200)
        batch = random.integers(len(rows), size=BATCH)
        slopes = gradients(layers, inputs[batch], rows[batch, -2:-1], rows[batch, -1:])
        for layer, slope, speed, square in zip(layers, slopes, speeds, squares, strict=True):
            speed += 0.1 * (slope - speed)
            square += 0.01 * (slope**2 - square)
            layer -= rate * (speed / (np.sqrt(square) + 1e-6) + 0.2 * layer)
    layers[0][1:] /= spread[:, None]
    layers[0][0] -= mean @ layers[0][1:]
    layers[-1] /= np.log(2)
    # Tiny weights would make denormal products, which are slow.
    weights: Floats = np.concatenate([layer.ravel() for layer in layers]).round(5)
    return weights


def sample(data: Path, build: Path, network: str, weights: Floats | None = None) -> Floats:
    with tempfile.TemporaryDirectory() as scratch:
        command = [build / "felzen_fit_samples", network, data / "images/train"]
        command += [data / "groundTruth/train", f"{scratch}/rows"]
        if weights is not None:
            weights.tofile(f"{scratch}/weights")
            command.append(f"{scratch}/weights")
        subprocess.run([str(part) for part in command], check=True)
        return np.fromfile(f"{scratch}/rows", np.float32).reshape(-1, NETWORKS[network][0] + 2)


def fit_merging(data: Path, build: Path) -> Floats:
    """Which regions the network will meet depends on the network, so the two take turns."""
    sizes = itertools.pairwise([NETWORKS["merging"][0], *HIDDEN, 1])
    weights = np.zeros(sum((before + 1) * after for before, after in sizes), np.float32)
    rounds: list[Floats] = []
    for steps in (3_000, 6_000, 20_000):
        rounds.append(sample(data, build, "merging", weights))
        # The first round merges blindly, and is dropped once there is another.
        weights = fit(np.concatenate(rounds[1:] or rounds), steps)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("network", choices=list(NETWORKS))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    given = parser.parse_args()
    if given.network == "merging":
        weights = fit_merging(given.data, given.build)
    else:
        weights = fit(sample(given.data, given.build, "boxes"), 20_000)
    numbers = textwrap.fill(" ".join(f"{weight:.5f}f," for weight in weights), 100)
    (ROOT / NETWORKS[given.network][1]).write_text(f"// Written by bench/fit/fit.py.\n{numbers}\n")


if __name__ == "__main__":
    main()
