"""Run by python/test in a fresh environment, with `wheel` and `cuda` where they apply."""

import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import felzen
from felzen.skimage import felzenszwalb

package = Path(felzen.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert felzen.__version__ == importlib.metadata.version("felzen")
assert felzen.built_with_cuda == ("cuda" in sys.argv)

OF_EVERY_HOST = re.compile(r"lib(c|dl|gcc_s|m|mvec|pthread|resolv|rt|stdc\+\+|z)")
binaries = [*package.glob("*.so"), *package.glob("felzen")]
libraries = subprocess.check_output(["ldd", *binaries], text=True)
found = re.findall(r"(lib[\w+.-]+)\.so\S* => (\S+)", libraries)
needed = {name for name, path in found if not path.startswith(sys.prefix)}
assert all(map(OF_EVERY_HOST.fullmatch, needed)), needed

sample = Path(__file__).parents[2] / "docs/sample.jpg"
command = Path(sys.prefix, "bin/felzen")
if "wheel" in sys.argv:
    # None of felzen's own code may ask the host for the compiler's C++ library.
    assert "GLIBCXX" not in subprocess.check_output(["objdump", "-p", *binaries], text=True)
    distribution = importlib.metadata.distribution("felzen")
    assert any("bundled/libavcodec" in str(file) for file in distribution.files)

    subprocess.run([command, "segment", sample, "-o", "labels.npy", "--verify"], check=True)
    assert np.array_equal(np.load("labels.npy"), felzen.segment(felzen.read_image(sample)))
    # These load the modules for video and for OpenCV's formats. Errors must come out of them too.
    subprocess.run([command, "video", sample, "-o", "a.mp4"], check=True)
    subprocess.run([command, "video", "a.mp4", "--labels", "frames"], check=True)
    Path("a.pfm").write_bytes(b"Pf\n1 1\n-1\n" + np.float32(0.5).tobytes())
    assert felzen.read_image("a.pfm").samples.tolist() == [[0.5]]
    Path("cut.pfm").write_bytes(b"Pf\n9 9\n-1\n")
    with pytest.raises(felzen.FileError, match="truncated"):
        felzen.read_image("cut.pfm")
    # GDAL reads this, and looks its CRS up in the wheel's own database.
    Path("a.vrt").write_text(
        '<VRTDataset rasterXSize="2" rasterYSize="2"><SRS>EPSG:32633</SRS>'
        '<GeoTransform>0,1,0,0,0,-1</GeoTransform><VRTRasterBand dataType="Byte"/></VRTDataset>'
    )
    subprocess.run([command, "segment", "a.vrt", "--polygons", "a.gpkg"], check=True)
    assert b"UTM zone 33N" in Path("a.gpkg").read_bytes()
    assert subprocess.run([command, "video", "absent.mp4", "--json"], check=False).returncode == 1
else:
    assert not command.exists()
    with pytest.raises(felzen.Error, match="arrays only"):
        felzen.read_image(sample)

# Large enough for device="auto" to look for a GPU.
halves = np.arange(2).repeat(600)[None].repeat(1000, 0)
image = (halves * 255).astype(np.uint8)
assert np.array_equal(felzen.segment(image, sigma=0), halves)
assert np.array_equal(felzenszwalb(image, sigma=0), halves)

if not felzen.gpus():
    try:
        felzen.segment(image, device="cuda")
    except felzen.DeviceError as error:
        print(f"felzen {felzen.__version__} runs on the CPU ({error})")
    else:
        raise AssertionError("device='cuda' worked without a GPU")
