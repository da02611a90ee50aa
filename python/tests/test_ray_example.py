"""The manual's Ray example. It needs only the package, so python/test runs it on the wheel too."""

import re
import shutil

import numpy as np

import felzen


def test_the_ray_example(cluster, repository, tmp_path):
    (tmp_path / "images").mkdir()
    photo = shutil.copy(repository / "docs/sample.jpg", tmp_path / "images")
    (code,) = re.findall(
        r"```python\n(.*?)```", (repository / "docs/clusters.md").read_text(), re.S
    )
    names = {}
    # The fixture has connected already.
    exec(code.replace("/data", str(tmp_path)).replace('ray.init(address="auto")', ""), names)
    assert names["report"].written == 1
    labels = felzen.read_image(tmp_path / "labels/sample.jpg.png").samples
    assert np.array_equal(labels, felzen.segment(felzen.read_image(photo), k=500))
