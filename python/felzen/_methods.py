"""One function per method. A test holds their signatures to the C++ library's tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from felzen._inputs import ChannelAxis, Convention, Masks, Range
from felzen._segment import Scales, segment
from felzen._signatures import Images, labels_images

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Common(TypedDict, total=False):
    """The keywords of `segment` that go with every method."""

    sigma: float
    start_label: int
    convention: Convention
    mask: Masks
    markers: Masks
    channel_axis: ChannelAxis
    alpha: bool
    bgr: bool
    range: Range
    axes: str | None
    spacing: Sequence[float] | None
    device: str
    threads: int
    merge: Literal["none", "distance", "msrm", "greedy"]
    merge_to: int
    merge_alpha: float
    merge_size: int
    merge_descriptor: Literal["sumdiff", "diff", "colour"]
    merge_similarity: float | Literal["auto"]
    merge_cost: float


def _by(method: str, /, image: Images, common: Common, **own: Any) -> Images:
    return segment(image, method=method, **own, **common)


@labels_images
def fh(
    image: Images,
    *,
    k: Scales = 300,
    min_size: int = 20,
    connectivity: int = 8,
    **common: Unpack[Common],
) -> Images:
    """Felzenszwalb-Huttenlocher segmentation on the pixel grid, for any number of channels.

    Args:
        k: The scale, in 0..255 units. Higher gives fewer, larger segments. May be a list.
        min_size: Segments of fewer pixels join a neighbour.
        connectivity: Neighbours per pixel, 8 or 4.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("fh", **locals())


@labels_images
def fh_knn(
    image: Images,
    *,
    k: Scales = 300,
    min_size: int = 20,
    connectivity: int = 8,
    spatial_scale: float = 1,
    split_connected: Literal["on", "off"] = "off",
    **common: Unpack[Common],
) -> Images:
    """FH on each pixel's 10 nearest neighbours in position and colour, which bridges gaps.

    Args:
        k: The scale, in 0..255 units. Higher gives fewer, larger segments. May be a list.
        min_size: Segments of fewer pixels join a neighbour.
        connectivity: Neighbours per pixel, 8 or 4.
        spatial_scale: The colour levels that a pixel's width counts as. Lower bridges wider gaps.
        split_connected: "on" gives each connected piece of a segment its own label.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("fh-knn", **locals())


@labels_images
def fh_channels(
    image: Images,
    *,
    k: Scales = 300,
    min_size: int = 20,
    connectivity: int = 8,
    **common: Unpack[Common],
) -> Images:
    """FH on each channel alone, intersected, which keeps edges that lie in one channel.

    Args:
        k: The scale, in 0..255 units. Higher gives fewer, larger segments. May be a list.
        min_size: Segments of fewer pixels join a neighbour.
        connectivity: Neighbours per pixel, 8 or 4.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("fh-channels", **locals())


@labels_images
def slic(
    image: Images,
    *,
    segments: int = 1024,
    compactness: float = 10,
    iterations: int = 10,
    colour_space: Literal["lab", "rgb"] = "lab",
    connected: Literal["on", "off"] = "on",
    min_size_factor: float | Literal["auto"] = "auto",
    **common: Unpack[Common],
) -> Images:
    """SLIC superpixels, which are compact and of similar size.

    Args:
        segments: About how many superpixels to make.
        compactness: Higher gives squarer shapes, and lower follows colour more closely.
        iterations: Rounds of k-means.
        colour_space: Whether colours are compared in Lab, or in RGB's 0..255 units.
        connected: "off" gives each cluster one label, however many pieces it has.
        min_size_factor: Pieces below this share of the mean size join a neighbour. "auto" is a
            quarter, but spares each cluster's largest piece.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("slic", **locals())


@labels_images
def ncut(
    image: Images,
    *,
    clusters: int = 8,
    segments: int = 1024,
    seed: int = 0,
    **common: Unpack[Common],
) -> Images:
    """The normalized cut of superpixels into balanced parts. It needs a build with Spectra.

    Args:
        clusters: How many parts to cut the image into.
        segments: About how many superpixels to start from.
        seed: Sets the random choices. One seed always gives the same labels.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("ncut", **locals())


@labels_images
def ants(
    image: Images,
    *,
    tau: float = 0.4,
    mode: Literal["multilevel", "flat"] = "multilevel",
    ants: Literal["on", "off"] = "on",
    choice: Literal["sample", "likeliest"] = "sample",
    segments: int = 1024,
    seed: int = 0,
    **common: Unpack[Common],
) -> Images:
    """An ant-colony partition of superpixels into a few regions that follow objects.

    Args:
        tau: Regions at least this unlike stay apart. Higher gives fewer, larger segments.
        mode: Merge pairs of regions level by level, or take what the ants' trails connect.
        ants: Without ants, the most alike neighbours merge.
        choice: Whether an ant draws its next link or takes the likeliest.
        segments: About how many superpixels to start from.
        seed: Sets the random choices. One seed always gives the same labels.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("ants", **locals())


@labels_images
def fcm(
    image: Images,
    *,
    clusters: int = 4,
    fuzziness: float = 2,
    label_by: Literal["region", "class"] = "region",
    grey_spread: float = 6,
    **common: Unpack[Common],
) -> Images:
    """Fuzzy c-means (FGFCM), which finds a few classes of brightness in a noisy image.

    Args:
        clusters: The number of classes of grey level.
        fuzziness: The exponent m. Higher lets far levels pull a centre more.
        label_by: A label for each connected region of a class, or for each class.
        grey_spread: Higher smooths more across differences in grey.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("fcm", **locals())


@labels_images
def nlfcm(
    image: Images,
    *,
    clusters: int = 4,
    fuzziness: float = 2,
    label_by: Literal["region", "class"] = "region",
    **common: Unpack[Common],
) -> Images:
    """Fuzzy c-means after a non-local filter, which keeps thin lines.

    Args:
        clusters: The number of classes of grey level.
        fuzziness: The exponent m. Higher lets far levels pull a centre more.
        label_by: A label for each connected region of a class, or for each class.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("nlfcm", **locals())


@labels_images
def ers(
    image: Images,
    *,
    segments: int = 400,
    balance: float = 0.5,
    colour_sigma: float = 2.75,
    symmetry: float = 0,
    prefilter: int = 0,
    connectivity: int = 8,
    **common: Unpack[Common],
) -> Images:
    """Entropy-rate superpixels, which are exact in number and follow edges closely.

    Args:
        segments: How many superpixels to make.
        balance: Higher gives more equal sizes.
        colour_sigma: The difference, in 0..255 units, up to which neighbours are alike.
        symmetry: The weight of local mirror symmetry. 0.5 is usual.
        prefilter: Levels of a Gaussian pyramid to smooth by first, up to 3.
        connectivity: Neighbours per pixel, 8 or 4.
        image, **common: As for `segment`, which also describes the result.
    """
    return _by("ers", **locals())
