"""Value ranges, and options that would have no effect."""

import re

import numpy as np
import pytest


@pytest.fixture
def hot(felzen, photos):
    """12-bit data in clean.npy, and with a hot pixel in hot.npy."""
    samples = photos(7).astype(np.uint16) * 16
    np.save("clean.npy", samples)
    samples[5, 5] = 65535
    np.save("hot.npy", samples)
    return samples


def test_an_ambiguous_range_names_one_that_works(felzen, hot):
    message = felzen.error("segment", "hot.npy", "--json")
    advice = re.search(r"--range (\S+)", message)[1]
    assert advice == "0:4095"
    assert felzen.labels("hot.npy", "--range", advice).max() > 3


def test_percentiles_are_numpys(felzen, hot):
    low, high = np.percentile(hot, [2.5, 80])
    expected = felzen.labels("hot.npy", "--range", f"{low}:{high}")
    assert np.array_equal(felzen.labels("hot.npy", "--range", "2.5%:80%"), expected)
    assert "percentiles" in felzen.error("segment", "hot.npy", "--json", "--range", "1%:99")


def test_auto_ignores_a_hot_pixel(felzen, hot):
    clean = np.load("clean.npy")
    expected = felzen.labels("hot.npy", "--range", f"{clean.min()}:{clean.max()}")
    assert np.array_equal(felzen.labels("hot.npy", "--range", "auto"), expected)
    assert felzen.labels("hot.npy", "--range", "0%:100%").max() < expected.max()


@pytest.mark.parametrize(
    ("options", "idle", "remedy"),
    [
        ("--method slic --k 300", "--k", "--segments"),
        ("--method ants --k 1,2", "--k", "--tau"),
        ("--preset grains --k 500", "--k", "--segments"),
        ("--segments 40", "--segments", "--merge-to"),
        ("--preset objects --segments 40", "--segments", "--merge-to"),
        ("--method fcm --segments 40", "--segments", "--merge-to"),
        ("--method ers --clusters 4", "--clusters", "--segments"),
        ("--method slic --min-size 50", "--min-size", "--min-size-factor"),
        ("--method ers --min-size 50", "--min-size", "--merge-size"),
        ("--method slic --connectivity 4", "--connectivity", "ers"),
        ("--compactness 5", "--compactness", "--method to slic"),
        ("--method ants --mode flat --tau 0.3", "--tau", "--mode multilevel"),
        ("--method ants --ants off --seed 3", "--seed", "--ants on"),
    ],
)
def test_an_option_without_effect_names_the_one_to_use(felzen, sample, options, idle, remedy):
    done = felzen.run("segment", sample, "--json", *options.split())
    assert done.returncode == 2
    assert done.stderr.decode().startswith(f"felzen: {idle} has no effect")
    assert remedy in done.stderr.decode()


def test_every_command_refuses_them(felzen):
    for command in (
        "batch . -o out --k 5",
        "video in.mp4 --json --k 5",
        "bench --k 5",
        "eval . --truth . --sweep k=5,6",
    ):
        assert "--k has no effect" in felzen.error(*command.split(), "--method", "slic")


def test_a_presets_own_options_are_no_error(felzen, photos):
    np.save("a.npy", photos())
    few = ("--method", "slic", "--segments", 30)
    assert np.array_equal(
        felzen.labels("a.npy", "--preset", "objects", *few),
        felzen.labels("a.npy", "--merge", "greedy", *few),
    )


def test_an_ambiguous_array_needs_its_channel_axis(felzen, photos):
    planes = np.moveaxis(np.tile(photos(), 2), -1, 0)
    np.save("first.npy", planes)
    np.save("last.npy", np.moveaxis(planes, 0, -1))
    assert "--channel-axis" in felzen.error("segment", "first.npy", "-o", "labels.npy")
    assert (felzen.labels("first.npy", "--channel-axis", 0) == felzen.labels("last.npy")).all()
