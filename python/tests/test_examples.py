"""The examples in the docstrings and the manual."""

import doctest
import importlib

import numpy as np
import pytest

import felzen


@pytest.mark.parametrize(
    "name",
    [
        "",
        "._bands",
        "._catalogue",
        "._graph",
        "._proposals",
        "._regions",
        "._segment",
        "._shapes",
        "._tree",
        "._video",
        ".opencv",
        ".selectivesearch",
        ".skimage",
    ],
)
def test_docstrings(name):
    module = importlib.import_module("felzen" + name)
    failed, attempted = doctest.testmod(module, extraglobs={"np": np, "felzen": felzen})
    assert attempted and not failed


@pytest.mark.parametrize(
    "page", ["python", "files", "trees", "proposals", "polygons", "learning", "volumes"]
)
def test_manual(page, repository, tmp_path, monkeypatch):
    pytest.importorskip("PIL")
    (tmp_path / "docs").symlink_to(repository / "docs")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(f"docs/{page}.md", module_relative=False)
    assert attempted and not failed
