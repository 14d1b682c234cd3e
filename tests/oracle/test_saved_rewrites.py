"""Derivatives and windows of open sizes, which are saved as other ops, and then run by Paddle."""

import jax
import pytest

import pirjax
from pirjax.compiler.autodiff.grad_ops import differentiable
from pirjax.compiler.formats import write_model
from pirjax.compiler.formats.derivatives import DECOMPOSITIONS, MOVES, RULES
from pirjax.testing.case import as_arrays, as_tensors
from tests.helpers import check
from tests.jit.test_open_windows import WINDOWS, eager_results, spec_and_inputs
from tests.jit.test_saved_derivatives import MODELS, derivatives, saved
from tests.oracle.paddle_side import predict, run_saved
from tests.oracle.runner import in_paddle, selected
from tests.oracle.test_saved_ops import CASES

pytestmark = pytest.mark.oracle

NOT_RUN = {
    **dict.fromkeys(["complex", "copysign", "conv2d-same"], "Saving refuses it"),
    **{f"pool2d-{n}": "Saving refuses it" for n in ("ceil", "inclusive", "same", "adaptive")},
    "slice-empty": "Paddle cannot expand the empty gradient",
}


def floats_of(row, operands):
    tensors = jax.tree.leaves(differentiable(row.opdef.tensors, operands))
    return [x for x in tensors if "float" in str(x.dtype)]


def is_covered(row):
    name, leaves = row.opdef.name.removeprefix("pd_op."), jax.tree.leaves(row.operands)
    has_rule = name in (*RULES, *MOVES, *DECOMPOSITIONS) or "elementwise" in row.opdef.traits
    is_plain = all(x.size and x.dtype.kind != "c" and "float16" not in x.dtype.name for x in leaves)
    return has_rule and is_plain and floats_of(row, row.operands) and not row.holds


ROWS = {name: row for name, row in CASES.items() if is_covered(row) and name not in NOT_RUN}


def results(row, operands):
    def function(*_):
        return jax.tree.leaves(row.call(*operands)[0])

    return derivatives(function, *floats_of(row, operands)[: 1 if "conv" in row.op else None])


@pytest.fixture(scope="module")
def rows(request, tmp_path_factory):
    folder, jobs, ours = tmp_path_factory.mktemp("rows"), {}, {}
    for name in selected(request, "name"):
        row = ROWS[name]
        program = pirjax.jit.trace(lambda xs, row=row: results(row, xs), list(row.operands))
        ours[name] = as_arrays(pirjax.jit.compile(program)(as_tensors(row.operands)))
        if ours[name]:
            write_model(folder / f"{name}.json", program)
            jobs[name] = str(folder / name), jax.tree.leaves(row.operands)
    return in_paddle(run_saved, jobs, seconds=600), ours


@pytest.mark.parametrize("name", ROWS)
def test_paddle_gives_our_derivatives_of_an_op(name, rows):
    theirs, ours = rows[0].get(name, []), rows[1][name]
    assert isinstance(theirs, list), theirs
    scales = [max(abs(x).max(), 1) for x in ours]  # Large terms cancel in a second derivative.
    check(
        *([x / scale for x, scale in zip(xs, scales, strict=True)] for xs in (theirs, ours)), 1e-4
    )


def predict_each(paddle, jobs):
    return {name: predict(paddle, *job) for name, job in jobs.items()}


@pytest.fixture(scope="module")
def models(request, tmp_path_factory):
    folder, jobs, ours = tmp_path_factory.mktemp("models"), {}, {}
    for name in selected(request, "model"):
        prefix = str(folder / name)
        if name in MODELS:
            inputs, expected = saved(name, prefix)
            jobs[name], ours[name] = (prefix, inputs), [expected]
        else:
            rank, function = WINDOWS[name]
            spec, inputs = spec_and_inputs(rank)
            pirjax.jit.save(function, prefix, [spec])
            jobs[name] = prefix, *([x] for x in inputs)
            ours[name] = [jax.tree.leaves(eager_results(function, x)) for x in inputs]
    return in_paddle(predict_each, jobs), ours


@pytest.mark.parametrize("model", [*MODELS, *WINDOWS])
def test_paddle_gives_our_results_with_open_sizes(model, models):
    check(models[0][model], models[1][model], 1e-4)
