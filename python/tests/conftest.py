import importlib.util
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

# Ray reads this on import: its nodes then take the loopback address, and look for no other.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

if emulated := os.environ.get("FELZEN_EMULATED_CORE"):
    spec = importlib.util.spec_from_file_location("felzen._core", emulated)
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def make_image():
    def make(seed=0, height=37, width=53, channels=3):
        """Noisy blocks, which give a few dozen segments."""
        random = np.random.default_rng(seed)
        blocks = random.integers(0, 240, (height // 8 + 1, width // 8 + 1, channels))
        flat = blocks.repeat(8, 0).repeat(8, 1)[:height, :width]
        return (flat + random.integers(0, 16, flat.shape)).astype(np.uint8)

    return make


@pytest.fixture
def image(make_image):
    return make_image()


@pytest.fixture(scope="session")
def repository():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("FELZEN_DATA_DIR", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no photographs: set FELZEN_DATA_DIR")
    return folder


@pytest.fixture(scope="session")
def cluster():
    """A Ray cluster on loopback. A second one, with another home, does not start."""
    ray = pytest.importorskip("ray")
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Without this file Ray asks the clouds' metadata servers where it runs, even with usage
        # statistics off. Given counts of accelerators spare it a similar search.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        patch.setenv("HOME", home)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        assert ray.util.get_node_ip_address() == "127.0.0.1"
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},
            include_dashboard=False,
            object_store_memory=128 << 20,
            _temp_dir=home,
        )
        yield
        ray.shutdown()
