"""What felzen.ray decides before it uses a cluster."""

import pytest

import felzen

pytest.importorskip("ray")
from felzen.ray import segment_files
from felzen.ray._driver import _plan


def test_bad_jobs_are_refused_before_a_cluster_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("ray.init", lambda: pytest.fail("a cluster was started"))
    out, files = tmp_path / "out", [tmp_path / "a.jpg", tmp_path / "a.jpg.png"]
    for images, output, options, cause in (
        (tmp_path, out, {}, "no images"),
        ([], out, {}, "no images"),
        (tmp_path, tmp_path, {}, "output folder"),
        (files, out, {"range": "wide"}, "range must"),
        (files, out, {"format": "jpg"}, "format"),
        (files, out, {"k": -1}, "k must"),
        (files, out, {"workers": 0}, "workers"),
        (files, out, {"device": "cuda:1"}, "Ray picks"),
    ):
        with pytest.raises(felzen.Error, match=cause):
            segment_files(images, output, **options)
    with pytest.raises(FileNotFoundError):
        segment_files(tmp_path / "absent", out)


def test_one_actor_per_gpu_or_else_per_cpu(monkeypatch):
    nodes = [
        {"Alive": True, "Resources": {"CPU": 4}},
        {"Alive": True, "Resources": {"CPU": 24, "GPU": 4}},
        {"Alive": False, "Resources": {"CPU": 8, "GPU": 8}},
    ]
    monkeypatch.setattr("ray.is_initialized", lambda: True)
    monkeypatch.setattr("ray.nodes", lambda: nodes)
    monkeypatch.setattr("felzen._core.built_with_cuda", True)
    assert _plan("auto", None, None) == (1, 6, 4)
    assert _plan("cpu", None, 2) == (0, 2, 14)
    del nodes[1]
    assert _plan("auto", None, None) == (0, 1, 4)
    with pytest.raises(felzen.DeviceError, match="no GPU"):
        _plan("cuda", None, None)
