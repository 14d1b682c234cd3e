"""The public API against Paddle's: each case runs under both, and under ours also traced."""

import functools
import os

import numpy as np
import pytest

import pirjax
from pirjax.errors import PirjaxError, UnknownSizeError
from pirjax.static import InputSpec
from pirjax.testing.outputs import assert_close
from tests.oracle.api.running import (
    Failure,
    failure_of,
    flatten,
    outcome_of,
    run_eagerly,
    run_under_paddle,
)
from tests.oracle.api.table import CASES
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle


def table_of(name):
    return name.partition(":")[0]


def cases(*, raising):
    """Each table is a group, which one worker takes whole."""
    names = [name for name, case in CASES.items() if ("raises" in case.marks) == raising]
    return [pytest.param(name, marks=pytest.mark.xdist_group(table_of(name))) for name in names]


@pytest.fixture(scope="module")
def under_paddle(request):
    """A case's outcome. One subprocess runs all the selected cases of its table."""
    names = selected(request, "name")

    @functools.cache
    def run_table(table):
        return in_paddle(run_under_paddle, [name for name in names if table_of(name) == table])

    return lambda name: run_table(table_of(name))[name]


def run_to_static(case):
    """With every size open. Python that needs a size makes `to_static` fix it."""
    function, layer = case.prepare(pirjax)
    specs = [InputSpec([None] * array.ndim, array.dtype) for array in case.arrays.values()]
    static = pirjax.jit.to_static(function, specs, full_graph=True)
    return outcome_of(static(*map(pirjax.to_tensor, case.arrays.values())), layer)


def build_static(case, open_axes):
    """The types of the results in a static program, where `x.shape` has -1 for an open size."""
    function, _ = case.prepare(pirjax)
    with pirjax.static.program_guard(pirjax.static.Program()):
        inputs = [
            pirjax.static.data(
                name, [-1] * min(open_axes, x.ndim) + [*x.shape[open_axes:]], x.dtype
            )
            for name, x in case.arrays.items()
        ]
        return [getattr(y, "shape", None) for y in flatten(function(*inputs))]


def compare(got, want, what, case):
    if isinstance(want, (list, str)):
        assert type(got) is type(want), f"{what}: got {got!r}, expected {want!r}"
    if isinstance(want, list):
        assert len(got) == len(want), f"{what}: got {len(got)} items, expected {len(want)}"
        for position, pair in enumerate(zip(got, want)):
            compare(*pair, f"{what} {position}", case)
    elif isinstance(want, str):
        assert got == want, what
    elif "types" in case.marks:
        assert (got.dtype, got.shape) == (want.dtype, want.shape), what
    else:
        loose = {4: 1e-4, 8: 1e-5}.get(want.real.dtype.itemsize)
        assert_close(got, want, what, loose if "loose" in case.marks else None)


def compare_outcomes(got, want, mode, case):
    compare(got.results, want.results, f"{mode}: result", case)
    assert list(got.state) == list(want.state)
    compare(list(got.state.values()), list(want.state.values()), f"{mode}: state", case)


@pytest.mark.parametrize("name", cases(raising=False))
def test_agrees(name, under_paddle):
    case, want = CASES[name], under_paddle(name)
    assert not isinstance(want, Failure), f"under Paddle: {want.text}"
    got = run_eagerly(pirjax, case)
    compare_outcomes(got, want, "eager", case)
    for source in {**(want.gradients or {}), **(got.gradients or {})}:
        ours, theirs = got.gradients.get(source), want.gradients.get(source)
        if ours is None or theirs is None:  # No gradient counts as zeros.
            assert not np.any(theirs if ours is None else ours), f"the gradient of {source}"
        else:
            compare(ours, theirs, f"the gradient of {source}", case)
    if "eager" in case.marks:
        return
    compare_outcomes(run_to_static(case), want, "to_static", case)
    if any(".shape" in str(part) for part in (case.call, case.layer)) or callable(case.call):
        return  # The case's own code would see -1.
    try:
        shapes = build_static(case, open_axes=1)
    except UnknownSizeError:
        shapes = build_static(case, open_axes=0)
    for shape, result in zip(shapes, want.results, strict=True):
        if shape is not None and isinstance(result, np.ndarray):
            assert [m if n == -1 else n for n, m in zip(shape, result.shape, strict=True)] == list(
                result.shape
            )


@pytest.mark.parametrize("name", cases(raising=True))
def test_raises(name, under_paddle):
    case, want = CASES[name], under_paddle(name)
    assert isinstance(want, Failure), "Paddle accepts it"
    eager = functools.partial(run_eagerly, pirjax)
    for run in [eager] if "eager" in case.marks else [eager, run_to_static]:
        with pytest.raises(PirjaxError) as caught:
            run(case)
        assert failure_of(caught.value).classes >= want.classes, f"under Paddle: {want.text}"


@pytest.mark.parametrize(
    "name", cases(raising=False)[:: 1 if "PIRJAX_ALL_CASES" in os.environ else 5]
)
def test_default_to_static_is_eager(name):
    """A fifth of the cases, unless PIRJAX_ALL_CASES is set. Random numbers must be equal too."""
    case = CASES[name]
    pirjax.seed(1)
    want = run_eagerly(pirjax, case)
    pirjax.seed(1)
    got = run_eagerly(pirjax, case, pirjax.jit.to_static)
    compare_outcomes(got, want, "to_static", case)
    assert (got.gradients or {}).keys() == (want.gradients or {}).keys()
    for source, gradient in (want.gradients or {}).items():
        compare(got.gradients[source], gradient, f"the gradient of {source}", case)
