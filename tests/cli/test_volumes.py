import nibabel
import numpy as np
import pytest
import tifffile

SHARP = ("--sigma", 0, "--min-size", 1)


@pytest.fixture
def block():
    """A bright block in a dark volume, and their labels."""
    labels = np.zeros((6, 10, 14), np.int32)
    labels[2:5, 3:7, 4:9] = 1
    return (20 + 200 * labels).astype(np.uint8), labels


def test_axes_may_come_in_any_order(felzen, block):
    volume, labels = block
    np.save("zyx.npy", volume)
    np.save("xczy.npy", np.stack([volume] * 2).transpose(3, 0, 1, 2))
    assert np.array_equal(felzen.labels("zyx.npy", "--axes", "zyx", *SHARP), labels)
    found = felzen.labels("xczy.npy", "--axes", "xczy", *SHARP)
    assert np.array_equal(found, labels.transpose(2, 0, 1))


def test_a_stack_gives_a_stack_and_tables(felzen, block):
    volume, labels = block
    tifffile.imwrite("in.tif", volume, imagej=True, metadata={"axes": "ZYX"})
    felzen(
        *("segment", "in.tif", "--axes", "zyx", "-o", "out.tif", *SHARP),
        *("--stats", "stats.csv", "--adjacency", "pairs.csv"),
    )
    assert np.array_equal(tifffile.imread("out.tif"), labels)
    row = np.genfromtxt("stats.csv", delimiter=",", names=True)[1]
    faces = 2 * (3 * 4 + 3 * 5 + 4 * 5)
    columns = ["area", "z_min", "z_max", "centroid_z", "y_min", "centroid_y", "perimeter"]
    assert row[columns].tolist() == (60, 2, 4, 3, 3, 4.5, faces)
    assert np.loadtxt("pairs.csv", delimiter=",", skiprows=1).tolist() == [0, 1, faces]


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("extension", [".nii", ".nii.gz"])
def test_nifti_labels_keep_the_orientation(felzen, block, kind, extension):
    volume, labels = block
    affine = np.array([[0, -1, 0, 9], [1, 0, 0, -8], [0, 0, 2.5, 7], [0, 0, 0, 1]])
    kind(volume.T, affine).to_filename("in" + extension)
    felzen("segment", "in" + extension, "-o", "out" + extension, *SHARP)
    written = nibabel.load("out" + extension)
    assert np.array_equal(written.affine, affine)
    assert np.array_equal(written.dataobj, labels.T)


def test_masked_voxels_belong_to_no_segment(felzen, block):
    volume, labels = block
    np.save("in.npy", volume)
    np.save("mask.npy", labels.astype(bool))
    found = felzen.labels("in.npy", "--axes", "zyx", "--mask", "mask.npy", "--connectivity", 26)
    assert np.array_equal(found, labels - 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--axes", "zyxc"], "axes"),
        (["--axes", "zyx", "--method", "ers"], "fh or slic"),
        (["--axes", "zyx", "--spacing", "0,1,1"], "spacing"),
    ],
)
def test_refusals_name_their_cause(felzen, block, options, cause):
    np.save("in.npy", block[0])
    assert cause in felzen.error("segment", "in.npy", "-o", "out.npy", *options)
