"""The examples in the docstrings and the manual."""

import doctest
import importlib

import numpy as np
import pytest

import felzen


@pytest.mark.parametrize(
    "name", ["", "._catalogue", "._graph", "._regions", "._segment", "._video", ".skimage"]
)
def test_docstrings(name):
    module = importlib.import_module("felzen" + name)
    failed, attempted = doctest.testmod(module, globs={"np": np, "felzen": felzen})
    assert attempted and not failed


def test_manual(repository, monkeypatch):
    pytest.importorskip("PIL")
    monkeypatch.chdir(repository)
    failed, attempted = doctest.testfile("docs/python.md", module_relative=False)
    assert attempted and not failed
