"""Each row of the op table, saved by pirjax, and then loaded and run by Paddle."""

from pathlib import Path

import jax
import pytest

import pirjax
from pirjax.compiler.formats import write_model
from pirjax.compiler.formats.portable import EAGER_ONLY
from pirjax.errors import UnsupportedError
from pirjax.testing.case import as_arrays, as_tensors
from tests.compiler.ops.table import ROWS
from tests.helpers import check
from tests.oracle.paddle_side import run_saved
from tests.oracle.runner import in_paddle, selected
from tests.oracle.test_op_table import OPAQUE

pytestmark = pytest.mark.oracle

NOT_RUN = {
    "assert": "it has no result to fetch; test_saving has it in a program",
    "rms_norm": "Paddle has no kernel for it on a CPU",
    "box_clip": "Paddle's op needs LoD, and crashes without",
    "roi_align-adaptive-degenerate": "Paddle hangs or gives NaN",
    **dict.fromkeys(["unique-empty", "send_u_recv-no-edges"], "Paddle crashes on the empty input"),
}


def is_foreign(row):
    is_legacy = row.op.startswith(("legacy.", "cpu.", "gpu.")) and row.op != "legacy.multiclass_nms"
    return is_legacy or row.op.endswith("_grad") or row.opdef.name in EAGER_ONLY


CASES = {str(row): row for row in ROWS if not is_foreign(row) and str(row) not in NOT_RUN}


def public_results(row, operands):
    """Without those that Paddle leaves unset or opaque, and those that stand for LoD."""
    results = zip(row.opdef.results, row.call(*operands))
    return [
        x
        for slot, x in results
        if not slot.is_intermediate
        and slot.name not in OPAQUE
        and not slot.name.startswith(("saved_", "dropout_state", "lengths"))
    ]


def save(row, prefix):
    program = pirjax.jit.trace(lambda operands: public_results(row, operands), list(row.operands))
    write_model(Path(f"{prefix}.json"), program)  # Unlike jit.save, it keeps a row's training mode.


@pytest.fixture(scope="module")
def paddles(request, tmp_path_factory):
    folder, jobs = tmp_path_factory.mktemp("rows"), {}
    for name in selected(request, "name"):
        save(CASES[name], folder / name)
        jobs[name] = str(folder / name), jax.tree.leaves(CASES[name].operands)
    return in_paddle(run_saved, jobs, seconds=600)


@pytest.mark.parametrize("name", CASES)
def test_paddle_gives_our_results(name, paddles):
    row, theirs = CASES[name], paddles[name]
    assert isinstance(theirs, list), theirs
    ours = jax.tree.leaves(as_arrays(public_results(row, as_tensors(row.operands))))
    if row.holds or row.op in ("empty", "empty_like"):  # Paddle's elements are arbitrary.
        assert [(x.shape, x.dtype) for x in theirs] == [(x.shape, x.dtype) for x in ours]
    else:
        check(theirs, ours)


@pytest.mark.parametrize("row", list(filter(is_foreign, ROWS)), ids=str)
def test_an_op_that_paddle_lacks_is_named(row, tmp_path):
    with pytest.raises(UnsupportedError, match=f"Paddle 3 has no op that works like .*{row.op}"):
        save(row, tmp_path / "model")
    assert not list(tmp_path.iterdir())
