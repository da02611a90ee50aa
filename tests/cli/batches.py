"""What the tests of `felzen batch` share."""

import json
from pathlib import Path

from PIL import Image


def save(pixels, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(name)


def outputs(folder="out"):
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return sorted(str(p.relative_to(folder)) for p in files if p.suffix != ".jsonl")


def manifest(folder="out"):
    lines = [line for p in Path(folder).glob("*.jsonl") for line in p.read_text().splitlines()]
    return [json.loads(line) for line in lines]


def counts(report):
    return report["segmented"], report["skipped"], report["failed"]


def attempt(felzen, *arguments, **keywords):
    """The counts and the messages of a batch in which files may fail."""
    done = felzen.run("batch", *arguments, "--json", **keywords)
    found = counts(json.loads(done.stdout))
    assert done.returncode == (found[2] > 0)
    return found, done.stderr.decode(errors="replace")


def fnv(text):
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value
