"""Frames are segmented, and written, with the colours and the shape that a player shows."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from video_support import (
    AS_SEEN,
    PATTERN,
    as_frames,
    ffmpeg,
    frames_of,
    labels_in,
    make_clip,
    probe,
)

GREEN = (32, 192, 64)


def difference(a, b):
    return np.abs(np.asarray(a, int) - np.asarray(b, int))


@pytest.mark.parametrize(
    "pixel_format",
    [
        "yuv420p",
        "yuvj420p",
        "yuv422p",
        "yuv444p",
        "yuv420p10le",
        "nv12",
        "p010le",
        "yuyv422",
        "uyvy422",
        "bgr24",
        "bgra",
        "gbrp",
        "gray",
    ],
)
def test_every_width_is_read_to_its_last_column(felzen, pixel_format):
    widths = range(64, 96)
    # Exact, as ffmpeg's own quick conversion has trouble with last columns too.
    outputs = [
        ("-vf", f"scale={width}:6:flags=accurate_rnd", "-pix_fmt", pixel_format, f"{width}.raw")
        for width in widths
    ]
    options = [word for output in outputs for word in ("-f", "rawvideo", *output)]
    Image.new("RGB", (64, 6), GREEN).save("flat.png")
    ffmpeg("-i", "flat.png", *options)
    for width in widths:
        raw = (f"{width}.raw", "--size", f"{width}x6", "--pixel-format", pixel_format)
        frame = as_frames(felzen("video", *raw, *AS_SEEN).stdout, width, 6)
        assert difference(frame, 130 if pixel_format == "gray" else GREEN).max() <= 4, width
        assert (frame == frame[:, :, :1]).all(), width


def test_every_width_is_written_to_its_last_column(felzen):
    names = ["out.mp4", "out.avi", "out.y4m"]
    for width in range(64, 96):
        raw = np.full((1, 16, width, 3), GREEN, np.uint8).tobytes()
        felzen("video", "-", "--size", f"{width}x16", *(f"-o{name}" for name in names), input=raw)
        inputs = [word for name in names for word in ("-i", name)]
        exact = "".join(f"[{i}]scale=flags=accurate_rnd,format=rgb24[v{i}];" for i in range(3))
        graph = ("-filter_complex", exact + "[v0][v1][v2]vstack=3", "-frames:v", 1)
        back = ffmpeg(*inputs, *graph, "-f", "rawvideo", "-")
        assert difference(as_frames(back, width, 48), GREEN).max() <= 6, width


@pytest.mark.parametrize(
    "extension",
    ["mp4", "mkv", "mov", "webm", "avi", "mpg", "ts", "y4m", "flv", "wmv", "nut", "mjpeg", "apng"],
)
def test_colours_survive_every_container(felzen, extension):
    raw = np.full((20, 64, 64, 3), GREEN, np.uint8).tobytes()
    felzen("video", "-", "--size", "64x64", "-o", f"out.{extension}", input=raw)
    back = frames_of(f"out.{extension}", 64, 64)
    assert len(back) == 20
    assert difference(back, GREEN).max() <= 4


def test_a_gif_is_written_in_colour(felzen):
    raw = np.full((4, 64, 64, 3), GREEN, np.uint8).tobytes()
    felzen("video", "-", "--size", "64x64", "-o", "out.gif", input=raw)
    assert difference(frames_of("out.gif", 64, 64).mean((0, 1, 2)), GREEN).max() <= 12


@pytest.mark.parametrize(
    ("second", "lit"),
    [
        ("s=64x96", (96, 64)),
        ("s=320x96", (48, 160)),
        ("s=80x48", (96, 160)),
        ("s=160x96,setsar=1/2", (96, 80)),
    ],
)
def test_a_change_of_size_keeps_the_aspect(felzen, second, lit):
    parts = [
        ffmpeg("-f", "lavfi", "-i", f"color=white:{shape}", "-frames:v", 3, "-f", "h264", "-")
        for shape in ("s=160x96", second)
    ]
    Path("both.h264").write_bytes(b"".join(parts))
    felzen("video", "both.h264", "-o", "out.mp4")
    frames = frames_of("out.mp4", 160, 96).min(axis=3) > 128
    expected = np.zeros((96, 160), bool)
    top, left = (96 - lit[0]) // 2, (160 - lit[1]) // 2
    expected[top : top + lit[0], left : left + lit[1]] = True
    assert frames[0].all()
    assert np.array_equal(frames[-1], expected)


@pytest.mark.parametrize(
    ("pixel_format", "dtype", "white"),
    [
        ("gray10le", "<u2", 1023),
        ("gray12be", ">u2", 4095),
        ("gray14le", "<u2", 16383),
        ("gbrp10le", "<u2", 1023),
        ("gbrp12le", "<u2", 4095),
    ],
)
def test_a_declared_depth_sets_the_range(felzen, photos, pixel_format, dtype, white):
    dark = photos().astype(np.uint32) * white // 1275
    grey = pixel_format.startswith("gray")
    np.save("frame.npy", (dark[..., 1] if grey else dark).astype(np.uint16))
    raw = (dark[..., 1] if grey else dark.transpose(2, 0, 1)[[1, 2, 0]]).astype(dtype).tobytes()
    source = ("-", "--size", "96x64", "--pixel-format", pixel_format, "--k", 20)
    done = felzen("video", *source, "--labels", "own", input=raw)
    assert b"warning" not in done.stderr
    felzen("video", *source, "--labels", "given", "--range", f"0:{white // 4}", input=raw)
    for folder, high in ("own", white), ("given", white // 4):
        single = felzen.labels("frame.npy", "--range", f"0:{high}", "--k", 20)
        assert single.max() > 2
        assert np.array_equal(labels_in(folder)[0], single)


@pytest.mark.parametrize(
    ("pixel_format", "dtype"),
    [("grayf32le", "<f4"), ("grayf32be", ">f4"), ("gbrpf32le", "<f4"), ("rgb48le", "<u2")],
)
def test_floats_and_16_bit_samples_keep_their_numbers(felzen, photos, pixel_format, dtype):
    pixels = photos()[..., 1] if pixel_format.startswith("gray") else photos()
    pixels = (pixels * 4.0).astype(dtype)
    np.save("frame.npy", pixels)
    stored = pixels.transpose(2, 0, 1)[[1, 2, 0]] if pixel_format.startswith("gbrp") else pixels
    source = ("-", "--size", "96x64", "--pixel-format", pixel_format)
    felzen("video", *source, "--range", "0:1020", "--labels", "l", input=stored.tobytes())
    assert np.array_equal(labels_in("l")[0], felzen.labels("frame.npy", "--range", "0:1020"))
    assert labels_in("l")[0].max() > 0


def hdr_signal(light, transfer):
    """BT.2100's R'G'B' for linear light in sRGB's primaries, where 1 is white at 203 nits."""
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * light @ np.transpose(to_2020)
    if transfer == "smpte2084":
        power = (nits / 10000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    luminance = (nits / 1000) @ [0.2627, 0.6780, 0.0593]
    scene = nits / 1000 * luminance[..., None] ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"])
@pytest.mark.parametrize("pixel_format", ["yuv420p10le", "yuv444p12le", "gbrp16le"])
def test_hdr_is_tone_mapped(felzen, transfer, pixel_format):
    levels = np.array([(30, 30, 30), (118, 118, 118), (180, 60, 50), (60, 160, 70), (70, 90, 180)])
    light = [*((levels / 255 + 0.055) / 1.055) ** 2.4, *np.outer([1, 2, 4], [1, 1, 1])]
    signal = hdr_signal(np.array(light), transfer)
    if pixel_format == "gbrp16le":
        samples, matrix = 65535 * signal[:, [1, 2, 0]], "colorspace=gbr:range=pc"
    else:
        luma = signal @ [0.2627, 0.6780, 0.0593]
        chroma = [(signal[:, 2] - luma) / 1.8814, (signal[:, 0] - luma) / 1.4746]
        samples = np.transpose([16 + 219 * luma, *(128 + 224 * part for part in chroma)])
        samples, matrix = samples * 2 ** (int(pixel_format[7:9]) - 8), "colorspace=bt2020nc"
    steps = [1, 2, 2] if "420" in pixel_format else [1, 1, 1]
    planes = [np.tile(samples[:, c].repeat(18 // steps[c]), 16 // steps[c]) for c in range(3)]
    tags = f"setparams={matrix}:color_primaries=bt2020:color_trc={transfer}"
    source = ("-f", "rawvideo", "-s", "144x16", "-pix_fmt", pixel_format, "-i", "-")
    raw = np.concatenate(planes).round().astype("<u2").tobytes()
    ffmpeg(*source, "-vf", tags, "-color_trc", transfer, "-c:v", "ffv1", "hdr.mkv", input=raw)

    seen = as_frames(felzen("video", "hdr.mkv", *AS_SEEN).stdout, 144, 16)[0, -1, 17::18]
    assert difference(seen[:5], levels).max() <= 3
    highlights = seen[5:, 1].astype(int)
    assert highlights[0] > 215
    assert (np.diff(highlights) >= 4).all()


def test_a_phone_clip_plays_more_truly_than_its_header(felzen, data):
    clip = data / "video" / "phone-portrait-1080p.mp4"
    assert felzen.json("video", clip, "-o", "out.mp4")["frames"] == 77
    stream = probe("out.mp4")
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (1080, 1920, "77")


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_is_as_a_player_shows_it(felzen, degrees):
    clip = make_clip()
    # The track header's matrix, patched by hand: ffmpeg's option for it differs between versions.
    data = bytearray(Path(clip).read_bytes())
    cos, sin = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}[degrees]
    start = data.index(b"tkhd") + 44
    data[start : start + 20] = (np.array([cos, sin, 0, -sin, cos]) << 16).astype(">i4").tobytes()
    Path("turned.mp4").write_bytes(data)
    width, height = (160, 96) if degrees == 180 else (96, 160)
    raw = felzen("video", "turned.mp4", "-o", "-", "--k", "1e9").stdout  # One segment: no outlines.
    ours = np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)
    assert np.abs(ours.astype(int) - frames_of("turned.mp4", width, height)).mean() < 1


@pytest.mark.parametrize(
    ("message", "upright"),
    [
        ("rotate=90", lambda frames: np.rot90(frames, 1, (1, 2))),
        ("rotate=180", lambda frames: np.rot90(frames, 2, (1, 2))),
        ("rotate=-90", lambda frames: np.rot90(frames, -1, (1, 2))),
        ("flip=horizontal", lambda frames: frames[:, :, ::-1]),
        ("flip=vertical", lambda frames: frames[:, ::-1]),
    ],
)
def test_an_sei_message_turns_all_its_frames(felzen, message, upright):
    ffmpeg(*PATTERN, "-frames:v", 12, "-g", 5, "-pix_fmt", "yuv420p", "plain.h264")
    edit = f"h264_metadata=display_orientation=insert:{message}"
    ffmpeg("-i", "plain.h264", "-c", "copy", "-bsf:v", edit, "turned.h264")
    plain = as_frames(felzen("video", "plain.h264", *AS_SEEN).stdout, 160, 96)
    assert felzen("video", "turned.h264", *AS_SEEN).stdout == upright(plain).tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns_jpeg_frames(felzen, photos, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(photos()).save("a.jpg", exif=exif, quality=95, subsampling=0)
    Path("a.mjpeg").write_bytes(3 * Path("a.jpg").read_bytes())
    upright = ImageOps.exif_transpose(Image.open("a.jpg"))
    for name, count in ("a.jpg", 1), ("a.mjpeg", 3):
        frames = as_frames(felzen("video", name, *AS_SEEN).stdout, *upright.size)
        assert len(frames) == count
        assert difference(frames, upright).mean() < 1
