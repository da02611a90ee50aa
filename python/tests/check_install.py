"""Run by python/test in a fresh environment, with the argument with-cuda or without-cuda."""

import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import felzen
from felzen import _core
from felzen.skimage import felzenszwalb

package = Path(felzen.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert felzen.__version__ == importlib.metadata.version("felzen")
assert felzen.built_with_cuda == (sys.argv[1] == "with-cuda")

libraries = subprocess.check_output(["ldd", _core.__file__], text=True)
needed = set(re.findall(r"(lib[\w+]+)\.so\S* =>", libraries))
assert needed <= {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++"}, needed

# Large enough for device="auto" to look for a GPU.
halves = np.arange(2).repeat(600)[None].repeat(1000, 0)
image = (halves * 255).astype(np.uint8)
assert np.array_equal(felzen.segment(image, sigma=0), halves)
assert np.array_equal(felzenszwalb(image, sigma=0), halves)

if not felzen.gpus():
    try:
        felzen.segment(image, device="cuda")
    except felzen.DeviceError as error:
        print(f"felzen {felzen.__version__} {sys.argv[1]} runs on the CPU ({error})")
    else:
        raise AssertionError("device='cuda' worked without a GPU")
