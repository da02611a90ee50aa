"""Georeferenced rasters, bands, microscopes' TIFFs and slides."""

import socket
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image

PLACE = {"crs": "EPSG:32618", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 4000000)}
VRT = """<VRTDataset rasterXSize="96" rasterYSize="64"><VRTRasterBand dataType="Byte" band="1">
<SimpleSource><SourceFilename relativeToVRT="{}">{}</SourceFilename><SourceBand>2</SourceBand>
</SimpleSource></VRTRasterBand></VRTDataset>"""


def write(name, pixels, driver="GTiff", **more):
    height, width, bands = pixels.shape
    with rasterio.open(name, "w", driver, width, height, bands, dtype=pixels.dtype, **more) as file:
        file.write(pixels.transpose(2, 0, 1))


def labels_of(felzen, pixels, *options):
    np.save("array.npy", pixels)
    return felzen.labels("array.npy", *options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("in.tif", {"driver": "COG"}),
        ("in.tif", {"profile": "BASELINE", "tfw": True}),
        ("in.png", {"driver": "PNG"}),
        ("in.img", {"driver": "HFA"}),
        ("in.jp2", {"driver": "JP2OpenJPEG", "reversible": True, "quality": 100}),
    ],
)
def test_labels_keep_the_place_however_it_was_stored(felzen, photos, name, options):
    write(name, photos(), **PLACE, **options)
    Path("out.tif.aux.xml").write_text("<PAMDataset><SRS>EPSG:4326</SRS></PAMDataset>")
    felzen("segment", name, "-o", "out.tif")
    with rasterio.open("out.tif") as file:
        assert (file.crs, file.transform) == tuple(PLACE.values())
        assert np.array_equal(file.read(1), labels_of(felzen, photos()))


def test_nodata_in_one_band_masks_the_pixel(felzen, photos):
    pixels = photos().astype(np.int16)
    pixels[:9, :, 1] = -9999
    write("in.tif", pixels, nodata=-9999, **PLACE)
    found = felzen.labels("in.tif", "--range", "auto")
    assert (found[:9] == -1).all()
    assert np.array_equal(found[9:], labels_of(felzen, pixels[9:], "--range", "auto"))


def test_a_vrt_reads_local_files_and_opens_no_connection(felzen, photos):
    write("in.tif", photos(), **PLACE)
    Path("local.vrt").write_text(VRT.format(1, "in.tif"))
    assert np.array_equal(felzen.labels("local.vrt"), labels_of(felzen, photos()[..., 1]))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for prefix in ("", "/vsicurl/"):
            url = f"{prefix}http://127.0.0.1:{server.getsockname()[1]}/in.tif"
            Path("remote.vrt").write_text(VRT.format(0, url))
            assert "remote.vrt" in felzen.error("segment", "remote.vrt", "-o", "out.npy")
        with pytest.raises(BlockingIOError):
            server.accept()


def test_bands_are_picked_and_can_keep_alpha_as_data(felzen, photos):
    pixels = np.dstack([photos(), photos(1)[..., 0] & 0xC0])
    Image.fromarray(pixels).save("in.png")
    found = felzen.labels("in.png", "--bands", "4,3,2")
    assert np.array_equal(found, labels_of(felzen, pixels[..., :0:-1]))
    assert "4" in felzen.error("segment", "in.png", "--bands", "5", "-o", "out.npy")


def test_each_band_can_have_its_own_range(felzen, photos):
    scaled = photos() * np.float32([1, 4, 16])
    found = labels_of(felzen, scaled, "--range", "0:255,0:1020,0:4080")
    assert np.array_equal(found, labels_of(felzen, photos()))


@pytest.mark.parametrize("kind", ["ome", "imagej"])
def test_a_microscopes_channels_are_one_image(felzen, photos, kind):
    times = np.stack([photos(i).transpose(2, 0, 1)[:2] for i in range(3)])
    tifffile.imwrite("in.tif", times, metadata={"axes": "TCYX"}, **{kind: True})
    assert np.array_equal(
        felzen.labels("in.tif", "--page", 2), labels_of(felzen, photos(2)[..., :2])
    )


@pytest.mark.parametrize(
    ("name", "description"), [("in.tif", None), ("in.svs", "Aperio Image Library|AppMag = 20")]
)
def test_a_level_of_a_pyramid(felzen, photos, name, description):
    levels = [photos(0, 256, 128), photos(0, 256, 128)[::2, ::2]]
    with tifffile.TiffWriter(name) as file:
        for level, pixels in enumerate(levels):
            reduced = int(level > 0 and description is None)
            file.write(
                pixels, tile=(64, 64), subfiletype=reduced, description=description, metadata=None
            )
    for level, pixels in enumerate(levels):
        assert np.array_equal(felzen.labels(name, "--level", level), labels_of(felzen, pixels))
    assert "level" in felzen.error("segment", name, "--level", 2, "-o", "out.npy")
