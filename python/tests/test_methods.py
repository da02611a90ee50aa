"""The function of each method, and what type checkers see of the package."""

import inspect
import subprocess
import sys
import typing
import warnings

import pytest
from numpy.testing import assert_array_equal

import felzen
from felzen import _core, _methods

FH = ("k", "min_size", "connectivity")
FUNCTIONS = [name for name in felzen.__all__ if name in vars(_methods) and name != "segment"]


def declared_type(parameter):
    number = (int if parameter.whole else float) if parameter.least < parameter.greatest else None
    return number, set(parameter.words)


def annotated_type(hint):
    parts = typing.get_args(hint) if typing.get_origin(hint) is typing.Union else [hint]
    number = next((part for part in parts if part in (int, float)), None)
    return number, {word for part in parts for word in typing.get_args(part)}


def test_every_method_has_a_function():
    assert set(FUNCTIONS) == {name.replace("-", "_") for name in felzen.methods()} | {"ncut"}


@pytest.fixture(params=FUNCTIONS)
def method(request):
    name = request.param.replace("_", "-")
    if name not in felzen.methods():
        pytest.skip(f"this build has no {name}")
    return felzen.methods()[name], getattr(felzen, request.param)


def test_signatures_follow_the_tables(method):
    info, function = method
    own = {name: row for name, row in info.parameters.items() if not name.startswith("merge")}
    expected = {name: _core.defaults[name] for name in FH if _core.takes(info.name, name)}
    expected |= {name: row.default for name, row in own.items()}
    parameters = list(inspect.signature(function).parameters.values())[1:-1]
    assert {parameter.name: parameter.default for parameter in parameters} == expected
    for parameter in parameters:
        assert f"\n{parameter.name}: " in inspect.getdoc(function).replace("    ", "")
        if parameter.name in own:
            hint = eval(parameter.annotation, vars(_methods))
            assert annotated_type(hint) == declared_type(own[parameter.name])


def test_the_common_keywords_are_those_of_segment_and_of_merging():
    hints = typing.get_type_hints(_methods.Common)
    merging = felzen.methods()["fh"].parameters
    named = set(inspect.signature(felzen.segment).parameters)
    assert set(hints) == named - {"image", "method", "parameters", *FH} | set(merging)
    for name, row in merging.items():
        assert annotated_type(hints[name]) == declared_type(row)


def test_a_function_is_segment_with_that_method(method, image):
    info, function = method
    keywords = {info.scale: info.scale_sweep[3], "sigma": 2, "mask": image[..., 0] > 20}
    assert_array_equal(
        function(image, **keywords), felzen.segment(image, method=info.name, **keywords)
    )


def test_foreign_keywords_are_refused(image):
    with pytest.raises(felzen.InvalidInput, match="use segments"):
        felzen.slic(image, k=500)
    with pytest.raises(felzen.InvalidInput, match="no parameter segmnets"):
        felzen.slic(image, segmnets=5)
    with pytest.raises(TypeError, match="method"):
        felzen.slic(image, method="fh")


def test_a_warning_points_at_the_caller(image):
    for call in (felzen.slic, felzen.segment):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            call(image, merge_to=10**6)
        assert [warning.filename for warning in caught] == [__file__]


# Under --strict, a "type: ignore" that has no error to hide is itself an error.
PROGRAM = """
from typing import Any
import felzen, numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

class Tensor:
    shape: tuple[int, ...]
    ndim: int
    dtype: object

def use(image: NDArray[np.uint8], tensor: Tensor) -> None:
    labels = assert_type(felzen.slic(image, segments=400, sigma=0), NDArray[np.int32])
    assert_type(felzen.segment([image], [1, 2], merge_to=3), list[NDArray[np.int32]])
    assert_type(felzen.segment(image=tensor, **felzen.preset("objects")), Tensor)
    assert_type(felzen.Segmenter()([tensor], mask=tensor), list[Tensor])
    assert_type(felzen.Segmenter().segment(image), NDArray[np.int32])
    assert_type(felzen.segment_graph(labels, image, 4), NDArray[np.int32])
    assert_type(felzen.render(image, labels, "mean"), NDArray[np.uint8])
    assert_type(next(felzen.VideoSegmenter().map([tensor])).labels, Tensor)
    felzen.slic(image, segmnets=400)  # type: ignore[call-overload]
    felzen.slic(image, k=400)  # type: ignore[call-overload]
    felzen.slic(image, colour_space="hsv")  # type: ignore[call-overload]
    felzen.statistics("photo.jpg", labels)  # type: ignore[arg-type]
"""


def test_type_checkers_know_the_keywords_and_the_results(tmp_path):
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "-c", PROGRAM]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
