"""Which files a job reads."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn, TypeAlias

from felzen._errors import InvalidInput
from felzen.ray._reading import EXTENSIONS

PathLike: TypeAlias = str | os.PathLike[str]


def list_images(images: PathLike | Iterable[PathLike], output: Path) -> tuple[Path, list[str]]:
    """A root folder, and the images' names below it."""
    if isinstance(images, str | os.PathLike):
        root = Path(images).resolve()
        if root == output:
            raise InvalidInput("the output folder must not be the folder of the images")
        paths = _walk(root, output)
    else:
        paths = sorted({Path(os.path.abspath(image)) for image in images})
        root = Path(os.path.commonpath([path.parent for path in paths] or [Path("/")]))
    if not paths:
        raise InvalidInput("there are no images to segment")
    return root, [str(path.relative_to(root)) for path in paths]


def _raise(error: OSError) -> NoReturn:
    raise error


def _walk(root: Path, output: Path) -> list[Path]:
    found = []
    for folder, folders, files in os.walk(root, onerror=_raise):
        folders[:] = [name for name in folders if name[0] != "." and Path(folder, name) != output]
        visible = (Path(folder, name) for name in files if name[0] != ".")
        found += [path for path in visible if path.suffix.lower() in EXTENSIONS]
    return sorted(found)
