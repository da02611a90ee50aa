"""A clip's range is judged once."""

import numpy as np


def write_frames(photos, *gains):
    for number, gain in enumerate(gains):
        np.save(f"f{number}.npy", photos(7).astype(np.uint16) * gain)


def test_dark_frames_cast_no_doubt_on_a_bright_clip(felzen, photos):
    write_frames(photos, 0, 0, 257, 16, 4, 0)
    done = felzen("video", "f%d.npy", "--labels", "out", "--format", "npy", "--in-flight", 4)
    assert b"range" not in done.stderr
    assert np.load("out/000003.npy").shape == (64, 96)


def test_black_frames_do_not_hide_twelve_bits(felzen, photos):
    write_frames(photos, 0, 0, 16, 16)
    assert "--range 0:4095" in felzen.error("video", "f%d.npy", "--json", "--in-flight", 4)
