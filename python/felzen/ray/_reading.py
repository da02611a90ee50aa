"""Image files as upright arrays, at their full depth."""

from pathlib import Path
from typing import Any, NamedTuple

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile

from felzen._errors import InvalidInput

EXTENSIONS = frozenset(
    [
        ".bmp",
        ".gif",
        ".jfif",
        ".jpe",
        ".jpeg",
        ".jpg",
        ".npy",
        ".pbm",
        ".pgm",
        ".png",
        ".pnm",
        ".ppm",
        ".tif",
        ".tiff",
        ".webp",
    ]
)
_FORMATS = ("BMP", "GIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP")
_GDAL_NODATA = 42113
_GEO_TAGS = (33550, 33922, 34264, 34735)
# Values of TIFF tags.
_UNSPECIFIED = 0
_SIGNED = 2
_SEPARATE_PLANES = 2
_INKS = 5
_PNG_DEPTH_OFFSET = 24

#: EXIF orientation: whether to transpose, then the steps along rows and columns.
_UPRIGHT = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


class Picture(NamedTuple):
    samples: NDArray[Any]
    alpha: bool  #: Whether the last channel is alpha.


def read_picture(path: Path, channel_axis: int | None = None) -> Picture:
    """`channel_axis` is that of a three-dimensional .npy file."""
    with path.open("rb") as file:
        head = file.peek(_PNG_DEPTH_OFFSET + 1)
        if head.startswith(np.lib.format.MAGIC_PREFIX):
            return _read_npy(path, channel_axis)
        with Image.open(file, formats=_FORMATS) as image:
            _refuse_unsupported(image)
            deep = _is_deep(image, head)
            picture = _read_deep(image, path) if deep else _read_with_pillow(image)
            # Only now: Pillow turns a TIFF as it loads one, and then drops the tag.
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    transposed, rows, columns = _UPRIGHT.get(orientation, (False, 1, 1))
    samples = picture.samples.swapaxes(0, 1) if transposed else picture.samples
    return Picture(samples[::rows, ::columns], picture.alpha)


def _read_npy(path: Path, channel_axis: int | None) -> Picture:
    samples = np.load(path)
    shape = samples.shape
    if len(shape) not in (2, 3):
        raise InvalidInput(f"an array of shape {shape} does not look like HxW or HxWxC")
    if len(shape) == 3 and channel_axis is not None:
        samples = np.moveaxis(samples, channel_axis, -1)
    elif len(shape) == 3 and shape[2] > 4:
        raise InvalidInput(
            f"an array of shape {shape} is ambiguous: pass channel_axis=0 for CxHxW, "
            "or -1 for HxWxC"
        )
    return Picture(samples, alpha=False)


def _tiff_tags(image: ImageFile.ImageFile) -> Any:
    return getattr(image, "tag_v2", {})


def _refuse_unsupported(image: ImageFile.ImageFile) -> None:
    """Pillow would read these, but not as they are meant."""
    tags, tag = _tiff_tags(image), ExifTags.Base
    depth = max(tags.get(tag.BitsPerSample, (8,)))
    colour_model = tags.get(tag.PhotometricInterpretation, 0)
    faults = {
        "has several pages or frames": image.format != "MPO"
        and getattr(image, "is_animated", False),
        "has a nodata value": _GDAL_NODATA in tags,
        "is a plain PNM or has an unusual maxval": image.format == "PPM"
        and image.tile[0].codec_name != "raw",
        "has packed samples of 9 to 15 bits": image.mode == "I;16" and tags and depth != 16,
        "has signed 8-bit samples": depth == 8 and _SIGNED in tags.get(tag.SampleFormat, ()),
        "has 16-bit inks": image.mode == "CMYK" and depth > 8,
        "has bands beyond colour and alpha": _UNSPECIFIED in tags.get(tag.ExtraSamples, ()),
        "is in Lab or YCbCr": colour_model > _INKS and image.info["compression"] != "jpeg",
        "is georeferenced and turned": tags.get(tag.Orientation, 1) != 1
        and any(key in tags for key in _GEO_TAGS),
    }
    for fault, found in faults.items():
        if found:
            raise InvalidInput(f"the file {fault}: segment it with the felzen command")


def _is_deep(image: ImageFile.ImageFile, head: bytes) -> bool:
    """Whether Pillow would cut 16-bit colour down to 8 bits, or lose its transparency."""
    if image.format == "PNG":
        return head[_PNG_DEPTH_OFFSET] == 16
    depths = _tiff_tags(image).get(ExifTags.Base.BitsPerSample, (8,))
    return image.mode in ("RGB", "RGBA") and max(depths) > 8


def _read_deep(image: ImageFile.ImageFile, path: Path) -> Picture:
    if image.format == "PNG":
        samples = imagecodecs.png_decode(path.read_bytes())
        return Picture(samples, samples.ndim == 3 and samples.shape[2] in (2, 4))
    samples = imagecodecs.tiff_decode(path.read_bytes())
    if _tiff_tags(image).get(ExifTags.Base.PlanarConfiguration) == _SEPARATE_PLANES:
        samples = np.moveaxis(samples, 0, -1)
    return Picture(samples, image.mode == "RGBA")


def _read_with_pillow(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        # Pillow widens a 16-bit PGM to 32 bits.
        return Picture(
            samples.astype(np.uint16) if image.format == "PPM" and image.mode == "I" else samples,
            False,
        )
    alpha = image.has_transparency_data
    grey = image.mode in ("1", "L", "LA")
    samples = np.asarray(image.convert(("L" if grey else "RGB") + "A" * alpha))
    if image.mode in ("P", "PA") and (samples[..., 1:3] == samples[..., :1]).all():
        samples = samples[..., ::3]
    return Picture(samples, alpha)
