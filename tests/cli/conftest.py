import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


class Felzen:
    """Runs the command in the test's folder."""

    path = Path(os.environ.get("FELZEN", ROOT / "build" / "felzen")).resolve()

    def run(self, *arguments, wrapper=(), **keywords):
        command = [*wrapper, self.path, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, timeout=600, check=False, **keywords)

    def start(self, *arguments, **keywords):
        return subprocess.Popen([self.path, *map(str, arguments)], **keywords)

    def __call__(self, *arguments, **keywords):
        done = self.run(*arguments, **keywords)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done

    def json(self, *arguments, **keywords):
        return json.loads(self(*arguments, "--json", **keywords).stdout)

    def labels(self, image, *arguments):
        """What `felzen segment` gives for a file."""
        self("segment", image, "-o", "single.npy", *arguments)
        return np.load("single.npy")

    def peak_memory(self, *arguments, **keywords):
        """In MiB. GNU time, as a child of pytest would start from pytest's own size."""
        done = self(*arguments, wrapper=["time", "-f", "%M"], **keywords)
        return int(done.stderr.split()[-1]) / 1024

    def error(self, *arguments, **keywords):
        """The message of a run that must fail without crashing."""
        done = self.run(*arguments, **keywords)
        assert done.returncode in (1, 2), done
        return done.stderr.decode(errors="replace")


@pytest.fixture
def felzen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Felzen()


@pytest.fixture
def sample():
    return ROOT / "docs" / "sample.jpg"


@pytest.fixture
def data():
    folder = Path(os.environ.get("FELZEN_DATA_DIR", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the data folder is absent")
    return folder


@pytest.fixture
def photos(sample):
    """Makes distinct crops of the sample photograph, as arrays."""
    whole = np.asarray(Image.open(sample))

    def crop(index=0, width=96, height=64):
        left, top = 500 + 37 * index % 900, 200 + 53 * index % 500
        return whole[top : top + height, left : left + width].copy()

    return crop
