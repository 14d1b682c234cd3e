"""Checks of an op's results and of its text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from pirjax import jit, pir
from pirjax.compiler.dtypes import as_dtype
from pirjax.frontend.generator import GENERATOR
from pirjax.runtime.tiering import Tier, eager_tier
from pirjax.testing.case import OpCase, as_arrays, as_tensors

TIERS: tuple[Tier, ...] = "numpy", "xla"
_TOLERANCES = {2: 2e-2, 4: 1e-5, 8: 1e-10}
"""By the size of a real number in bytes; both absolute and relative."""


def assert_close(got: Any, want: Any, what: str, tolerance: float | None = None) -> None:
    """The structure, shapes and types must be the same, and integers exact."""
    if isinstance(want, list) or want is None:
        assert type(got) is type(want), f"{what}: got {got!r}, expected {want!r}"
        for got_item, want_item in zip(got or (), want or (), strict=True):
            assert_close(got_item, want_item, what, tolerance)
        return
    got, want = np.asarray(got), np.asarray(want)
    described = [f"{array.dtype}{list(array.shape)}" for array in (got, want)]
    assert described[0] == described[1], f"{what}: got {described[0]}, expected {described[1]}"
    if not as_dtype(want.dtype).is_inexact:
        np.testing.assert_array_equal(got, want, err_msg=what)
        return
    tolerance = tolerance or _TOLERANCES[want.real.dtype.itemsize]
    wide = complex if want.dtype.kind == "c" else float
    np.testing.assert_allclose(
        got.astype(wide), want.astype(wide), tolerance, tolerance, err_msg=what
    )


def compare(
    case: OpCase, results: Sequence[Any], mode: str, tolerance: float | None = None
) -> None:
    arrays = as_arrays(results)
    if case.holds is not None:
        assert case.holds(*arrays), f"{case}, {mode}: the results fail the row's test"
        return
    assert case.want is not None, f"{case} has neither `want` nor `holds`"
    for position, want in case.expected(case.operands).items():
        assert_close(arrays[position], want, f"{case}, {mode}, result {position}", tolerance)


def check_values(case: OpCase, tolerance: float | None = None) -> None:
    """The eager op, on both tiers, and the compiled program all give the reference's results.

    The tiers also agree on the results that have no reference, such as random numbers.
    """
    state, by_tier = GENERATOR.get_state(), []
    for tier in TIERS:
        GENERATOR.set_state(state)
        with eager_tier(tier):
            by_tier.append(as_arrays(case.call(*as_tensors(case.operands))))
        compare(case, by_tier[-1], f"eager on the {tier} tier", tolerance)
    assert_close(by_tier[0], by_tier[1], f"{case}, one eager tier against the other", tolerance)
    compiled = jit.compile(case.trace(case.operands))
    results = compiled(case.operands) if jax.tree.leaves(case.operands) else compiled()
    compare(case, results, "compiled", tolerance)


def check_text(case: OpCase) -> None:
    """The op's program verifies, and its text parses back to the same attributes and text."""
    program = case.trace(case.operands)
    parsed = pir.parse(str(program))
    parsed.verify()
    assert parsed.text(symbolic_shapes=True) == program.text(symbolic_shapes=True)
    for original, reparsed in zip(program.walk(), parsed.walk(), strict=True):
        # By their text, so that NaN equals NaN, and 1 does not equal 1.0.
        assert repr(sorted(reparsed.attrs().items())) == repr(sorted(original.attrs().items()))
