"""What --help says, and that it is true."""

import re
import subprocess

import pytest
from test_manual import make_files

COMMANDS = ["segment", "propose", "video", "batch", "bench", "eval", "info"]


def help_of(felzen, *command):
    return felzen(*command, "--help").stdout.decode()


@pytest.mark.parametrize("command", COMMANDS)
def test_it_starts_with_examples_that_run(felzen, photos, command):
    text = help_of(felzen, command)
    examples = re.findall(r"^  felzen (.*)", text.partition("[OPTIONS]")[0], re.MULTILINE)
    assert examples[0] in help_of(felzen).partition("[OPTIONS]")[0]
    assert max(map(len, text.splitlines())) <= 100
    make_files(photos())
    if command == "video":
        clip = "ffmpeg -v error -f lavfi -i testsrc2=size=96x64 -frames:v 2 clip.mp4"
        subprocess.run(clip.split(), check=True)
    quickly = ["--seconds", 0, "--no-opencv"] if command == "bench" else []
    for example in examples:
        felzen(*example.replace("1920x1080", "64x48").split(), *quickly)


def test_each_method_lists_what_it_takes(felzen, photos):
    make_files(photos())
    text = help_of(felzen, "segment")
    groups = dict(re.findall(r"^(--(?:method|merge) \S+): (.*?)\n$", text, re.M | re.S))
    methods = felzen("eval", "--list-methods").stdout.decode().split()
    assert [name.split()[1] for name in groups] == [*methods, "distance", "msrm", "greedy"]
    for choice, group in groups.items():
        rows = re.findall(r"(--[a-z-]+) .*?Takes .*?\(default (\S+)\)", " ".join(group.split()))
        assert rows
        defaults = [word for row in rows for word in row]
        same = felzen.labels("photo.jpg", *choice.split(), *defaults)
        assert (same == felzen.labels("photo.jpg", *choice.split())).all()
    assert "--k" not in groups["--method slic"]
    assert "one of lab, rgb" in " ".join(groups["--method slic"].split())
    assert "one of boundaries, mean, random" in " ".join(text.split())
