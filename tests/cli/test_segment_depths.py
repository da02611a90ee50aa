"""Files whose 16-bit samples hold fewer bits, and say so."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile

OME = (
    '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">'
    '<Image><Pixels Type="uint16" SignificantBits="{}"/></Image></OME>'
)


def write_png(name, samples, bits):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples)
    header = struct.pack(">IIBBBBB", *samples.shape[::-1], 16, 0, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"sBIT", bytes([bits])), (b"IDAT", zlib.compress(rows))]
    body = b"".join(chunk(*each) for each in [*chunks, (b"IEND", b"")])
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + body)


def tiff_writer(keywords):
    return lambda name, samples, bits: tifffile.imwrite(
        name, samples, metadata=None, **keywords(bits)
    )


WRITERS = {
    "sBIT": write_png,
    "OME": tiff_writer(lambda bits: {"description": OME.format(bits)}),
    "MaxSampleValue": tiff_writer(lambda bits: {"extratags": [(281, "H", 1, 2**bits - 1)]}),
    "SMaxSampleValue": tiff_writer(lambda bits: {"extratags": [(341, "H", 1, 2**bits - 1)]}),
    "Micro-Manager": tiff_writer(
        lambda bits: {"extratags": [(51123, "s", 0, f'{{"Camera":"A","BitDepth": {bits}}}')]}
    ),
}


def deepened(photos, bits):
    grey = photos(0, 200, 150).astype(np.int32).sum(axis=2)
    return (grey * (2**bits - 1) // 765).astype(np.uint16)


def outcome(felzen, name, *arguments):
    """The labels, or None for a refusal."""
    done = felzen.run("segment", name, "-o", "l.npy", "--k", 50, *arguments)
    return np.load("l.npy").tolist() if done.returncode == 0 else None


def undeclared(felzen, samples, *arguments):
    np.save("plain.npy", samples)
    return outcome(felzen, "plain.npy", *arguments)


@pytest.mark.parametrize("bits", [10, 12, 14])
@pytest.mark.parametrize("kind", WRITERS)
def test_a_declared_depth_sets_the_range_despite_a_hot_pixel(felzen, photos, kind, bits):
    samples = deepened(photos, bits)
    samples[5, 5] = 65535
    WRITERS[kind]("file", samples, bits)
    expected = undeclared(felzen, samples, "--range", f"0:{2**bits - 1}")
    assert outcome(felzen, "file") == expected != undeclared(felzen, samples, "--range", "0:65535")
    assert outcome(felzen, "file", "--range", "0:99") == undeclared(
        felzen, samples, "--range", "0:99"
    )


@pytest.mark.parametrize("kind", ["sBIT", "OME"])
@pytest.mark.parametrize("scaling", ["shifted", "repeated", "exact"])
def test_samples_that_were_scaled_up_keep_the_full_range_even_if_dark(
    felzen, photos, kind, scaling
):
    values = deepened(photos, 10)
    samples = {
        "shifted": values << 4,
        "repeated": values << 4 | values >> 8,
        "exact": np.round(values * (65535 / 4095)).astype(np.uint16),
    }[scaling]
    WRITERS[kind]("file", samples, 12)
    expected = undeclared(felzen, samples, "--range", "0:65535")
    assert expected
    assert outcome(felzen, "file") == expected


@pytest.mark.parametrize("kind", WRITERS)
def test_a_depth_that_the_samples_contradict_is_not_used(felzen, photos, kind):
    samples = deepened(photos, 13)
    WRITERS[kind]("file", samples, 10)
    assert outcome(felzen, "file") == undeclared(felzen, samples)


def test_a_png_that_may_or_may_not_be_scaled_declares_nothing(felzen, photos):
    samples = deepened(photos, 8) << 4
    write_png("file", samples, 12)
    assert outcome(felzen, "file") == undeclared(felzen, samples)


def test_an_images_own_greatest_sample_is_no_depth(felzen, photos):
    samples = deepened(photos, 12) // 3
    tifffile.imwrite("a.tif", samples, extratags=[(281, "H", 1, int(samples.max()))])
    assert outcome(felzen, "a.tif") == undeclared(felzen, samples)


def test_the_depth_holds_for_later_pages_inverted_ones_and_beside_nodata(felzen, photos):
    samples = deepened(photos, 12)
    expected = undeclared(felzen, samples, "--range", "0:4095")
    with tifffile.TiffWriter("a.tif") as file:
        file.write(samples * 0, description=OME.format(12), metadata=None)
        file.write(samples, metadata=None)
        file.write(4095 - samples, photometric="miniswhite", metadata=None)
        samples[:50] = 65535
        file.write(samples, extratags=[(42113, "s", 0, "65535")], metadata=None)
    assert (
        outcome(felzen, "a.tif", "--page", 1) == outcome(felzen, "a.tif", "--page", 2) == expected
    )
    assert outcome(felzen, "a.tif", "--page", 3) == outcome(
        felzen, "a.tif", "--page", 3, "--range", "0:4095"
    )
