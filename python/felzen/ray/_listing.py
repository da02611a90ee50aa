"""Which files a job reads."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from felzen._errors import InvalidInput
from felzen.ray._reading import EXTENSIONS

PathLike: TypeAlias = str | os.PathLike[str]


def list_images(images: PathLike | Iterable[PathLike], output: Path) -> tuple[Path, list[str]]:
    """A root folder, and the images' names below it."""
    if isinstance(images, str | os.PathLike):
        root = Path(images).resolve()
        if root == output:
            raise InvalidInput("the output folder must not be the folder of the images")
        paths = sorted(_walk(root, frozenset([output])))
    else:
        paths = sorted({Path(os.path.abspath(image)) for image in images})
        root = Path(os.path.commonpath([path.parent for path in paths] or [Path("/")]))
    if not paths:
        raise InvalidInput("there are no images to segment")
    return root, [str(path.relative_to(root)) for path in paths]


def _walk(folder: Path, closed: frozenset[Path]) -> Iterator[Path]:
    """Follows links, except into `closed`: the output folder, and those that the walk is in."""
    real = folder.resolve()
    if real in closed:
        return
    for entry in list(os.scandir(folder)):
        if entry.name.startswith("."):
            continue
        path = Path(entry)
        if entry.is_dir():
            yield from _walk(path, closed | {real})
        elif path.suffix.lower() in EXTENSIONS:
            yield path
