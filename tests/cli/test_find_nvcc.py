"""The choice of a CUDA toolkit, among stand-ins for nvcc and nvidia-smi."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def nvcc(folder, version, compiles=True):
    text = f'[ "$1" = --version ] && echo "release {version}, V" || exit {int(not compiles)}'
    return script(folder / version / "nvcc", text)


def driver(folder, version):
    return script(folder / "nvidia-smi", f'echo "| Driver Version: 1  CUDA Version: {version} |"')


def run(command, *programs, **settings):
    path = ":".join([*(str(program.parent) for program in programs), os.environ["PATH"]])
    inherited = {k: v for k, v in os.environ.items() if k not in ("CUDACXX", "FELZEN_CONDA")}
    env = inherited | {"PATH": path} | settings
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_the_first_toolkit_that_suits_the_driver_and_the_compiler(tmp_path):
    unsuitable = [nvcc(tmp_path, "11.5"), nvcc(tmp_path, "13.0"), nvcc(tmp_path, "12.0", False)]
    suitable = nvcc(tmp_path, "12.6")
    done = run([ROOT / "tools/find-nvcc"], driver(tmp_path, "12.2"), *unsuitable, suitable)
    assert (done.returncode, done.stdout.split()[0]) == (0, str(suitable))


def test_nvcc_gets_an_older_gcc_where_it_refuses_the_default(tmp_path):
    newest, older = script(tmp_path / "new/g++", ""), script(tmp_path / "old/g++-14", "")
    text = f'[ "$1" = --version ] && echo "release 13.0, V" || [ "$3" = "{older}" ]'
    choosy = script(tmp_path / "nvcc", text)
    done = run([ROOT / "tools/find-nvcc"], newest, older, CUDACXX=str(choosy), CUDAHOSTCXX="")
    assert (done.returncode, done.stdout) == (0, f"{choosy}\n{older}\n")


@pytest.mark.parametrize(("supported", "fetched"), [("12.0", "12.4"), ("12.10", "12.10")])
def test_a_driver_without_a_toolkit_gets_one(tmp_path, supported, fetched):
    (tmp_path / "tools").mkdir()
    for name in "environment", "find-nvcc":
        shutil.copy(ROOT / "tools" / name, tmp_path / "tools")
    script(tmp_path / "tools/setup", "")
    script(tmp_path / "tools/conda-env", 'echo "$@"')
    steps = f'root="{tmp_path}"; . "$root/tools/environment"; prepare build; echo "$CUDACXX"'
    done = run(
        ["bash", "-euo", "pipefail", "-c", steps], driver(tmp_path, supported), CUDACXX="false"
    )
    env = tmp_path / "build-env"
    assert done.stdout.splitlines() == [
        f"{env} build libopencv",
        f"{env}-cuda cuda cuda-version>=12.4,<={fetched}",
        f"{env}-cuda/bin/nvcc",
    ]


def test_cmake_never_builds_for_the_cpu_unasked_beside_a_driver(tmp_path):
    smi = driver(tmp_path, "12.4")
    configure = ["cmake", "-S", ROOT, "-B", Path(tmp_path, "build"), "-DFELZEN_CLI=OFF"]
    refused = run(configure, smi, CUDACXX="false")
    assert refused.returncode != 0
    assert "-DFELZEN_CUDA=OFF" in refused.stderr
    assert run([*configure, "-DFELZEN_CUDA=OFF"], smi, CUDACXX="false").returncode == 0
