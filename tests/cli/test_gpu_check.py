"""tools/gpu-check, with the emulator's programs in place of a GPU's."""

import os
import subprocess
from pathlib import Path

from conftest import ROOT
from PIL import Image


def gpu_check(programs):
    os.mkdir("bin")
    for name, target in programs.items():
        Path("bin", name).symlink_to(target)
    settings = {
        "PATH": f"{Path('bin').resolve()}:/usr/bin:/bin",
        "SIZES": "40x30",
        "FRAMES": "5",
        "FELZEN_DATA_DIR": "absent",
        "GTEST_FILTER": "Video.IdsWrap*",
    }
    command = [ROOT / "tools/gpu-check", "--prebuilt", "photo.png"]
    done = subprocess.run(command, env=os.environ | settings, timeout=400, check=False)
    report = Path("gpu-report.txt").read_text()
    rows = dict(line.split(maxsplit=1) for line in report.split("\n\n")[0].splitlines())
    return done.returncode, rows, report


def test_it_carries_on_past_a_failure_and_reports_all(felzen, photos):
    Image.fromarray(photos(width=48, height=32)).save("photo.png")
    build = felzen.path.parent
    status, rows, report = gpu_check(
        {
            "felzen": build / "felzen_emulated_cli",
            "felzen_gpu_tuning": build / "felzen_emulated_tuning",
            "felzen_library_tests": build / "tests/emulator/felzen_emulated_tests",
            "felzen_photograph_tests": "/bin/false",
        }
    )
    assert status == 1
    assert [name for name, verdict in rows.items() if "FAILED" in verdict] == ["photographs"], (
        report
    )
    for name in "gpu", "bench", "phases", "throughput", "tests", "methods", "batch", "video":
        assert rows[name] == "ok"
    assert "links and horizons" in report
    assert "one_block_work" in report


def test_no_gpu_is_a_failure(felzen, photos, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    Image.fromarray(photos()).save("photo.png")
    status, rows, _ = gpu_check({"felzen": felzen.path})
    assert status == 1
    assert list(rows) == ["gpu"]
    assert "no GPU" in rows["gpu"]
