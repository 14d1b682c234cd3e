"""The table's rows, through `_C_ops` with positional arguments, in Paddle and in pirjax."""

from functools import partial

import jax
import numpy as np
import pytest

import pirjax
from pirjax.compiler.dtypes import DType
from pirjax.testing.gradients import has_gradient
from tests.compiler.ops.table import GRADIENT_NOT_COMPARED, NOT_COMPARED, ROWS
from tests.helpers import check, normal, run_compiled
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

CASES = {
    str(row): row
    for row in ROWS
    if row.holds is None
    and str(row) not in NOT_COMPARED
    and not row.op.startswith(("cpu.", "gpu."))
}
FIRST_ROWS = {row.op: row for row in reversed(CASES.values())}
TENSOR_FORMS = ["vectors", "scalars"]
STATIC_ONLY_VARIANTS = {"batch_norm"}
OPAQUE = {"inner_cache", "xshape", "w_out"}
"""The results that Paddle's functions return although only its gradients can use them."""


def argument(paddle, row, attr):
    value = attr.convert(row.attrs.get(attr.name, attr.default))
    if attr.kind.element == "place":
        return paddle.CPUPlace()
    if isinstance(value, DType):
        return getattr(paddle, value.label)
    return list(value) if isinstance(value, tuple) else value


def as_tensor(paddle, value, form):
    """A mutable attribute as one tensor of rank 1, or with a 0-D tensor for each number."""
    if form == "scalars":
        return jax.tree.map(lambda number: paddle.to_tensor(np.array(number)), value)
    is_misread = paddle is not pirjax and np.shape(value) == (1,)  # Paddle reads stray memory.
    return value if is_misread or not np.size(value) else paddle.to_tensor(np.ravel(value))


def arguments(paddle, row, form, with_gradients=False):
    def convert(x):
        return paddle.to_tensor(x, stop_gradient=not with_gradients or x.dtype.kind != "f")

    operands = [jax.tree.map(convert, operand) for operand in row.operands]
    attrs = [argument(paddle, row, attr) for attr in row.opdef.attrs]
    for position, attr in enumerate(row.opdef.attrs):
        if attr.mutable and form in TENSOR_FORMS:
            attrs[position] = as_tensor(paddle, attrs[position], form)
    return operands, attrs


def arrays(result):
    return jax.tree.map(lambda tensor: np.array(tensor.numpy()), result)


def further_results(paddle, row, result):
    """Those after the first, with None for a tensor that has no elements or no meaning."""
    at_inference = row.attrs.get("is_test") or row.attrs.get("use_global_stats")
    unset = OPAQUE | ({"saved_mean", "saved_variance"} if at_inference else set())

    def array(name, x):
        is_set = name not in unset and (paddle is pirjax or x._is_initialized())
        return np.array(x.numpy()) if is_set and 0 not in x.shape else None

    names = [slot.name for slot in row.opdef.results if not slot.is_intermediate]
    named = zip(names, result if isinstance(result, tuple) else [result], strict=True)
    return [jax.tree.map(partial(array, name), x) for name, x in named][1:]


def first(result):
    return result[0] if isinstance(result, tuple) else result


def call(paddle, name, form, with_gradients):
    row = CASES[name]
    operands, attrs = arguments(paddle, row, form, with_gradients)
    result = getattr(paddle._C_ops, row.op + "_" * (form == "in_place"))(*operands, *attrs)
    outputs, gradients = jax.tree.leaves(first(result)), []
    if with_gradients:
        seeds = [paddle.to_tensor(normal(*out.shape)).astype(out.dtype) for out in outputs]
        inputs = jax.tree.leaves([x for x, s in zip(operands, row.opdef.tensors) if s.has_gradient])
        gradients = paddle.grad(outputs, [x for x in inputs if not x.stop_gradient], seeds)
    updated = [operands[position] for position in row.opdef.inplace]
    return [*arrays([first(result), gradients, updated]), further_results(paddle, row, result)]


def call_all(paddle, gradients):
    results = {"names": dir(paddle._C_ops)}
    for key in gradients:
        try:
            results[key] = call(paddle, *key, gradients[key])
        except Exception as error:
            results[key] = f"{type(error).__name__}: {error}"
    return results


def compares_gradients(name, form):
    return form == "plain" and name not in GRADIENT_NOT_COMPARED and has_gradient(CASES[name])


def forms_of(row):
    """Every row is called as it stands, and each op's first row in the op's other forms too."""
    opdef, forms = row.opdef, ["plain"]
    if row is FIRST_ROWS[row.op]:
        has_variant = bool(opdef.inplace) and not opdef.updates
        forms += ["in_place"] * (has_variant and row.op not in STATIC_ONLY_VARIANTS)
        forms += TENSOR_FORMS * any(attr.mutable for attr in opdef.attrs)
    return forms


CALLS = [(name, form) for name, row in CASES.items() for form in forms_of(row)]


@pytest.fixture(scope="module")
def paddles(request):
    keys = zip(selected(request, "name"), selected(request, "form"), strict=True)
    return in_paddle(call_all, {key: compares_gradients(*key) for key in keys})


@pytest.mark.parametrize(("name", "form"), CALLS)
def test_row(name, form, paddles):
    want = paddles[name, form]
    assert isinstance(want, list), want
    check(call(pirjax, name, form, compares_gradients(name, form)), want)


@pytest.mark.parametrize(("name", "form"), [key for key in CALLS if key[1] in TENSOR_FORMS])
def test_attributes_may_be_traced_tensors(name, form, paddles):
    def function():
        operands, attrs = arguments(pirjax, CASES[name], form)
        return first(getattr(pirjax._C_ops, CASES[name].op)(*operands, *attrs))

    check(arrays(run_compiled(function)), paddles[name, form][0])


def test_an_op_has_a_variant_in_place_if_it_has_one_in_paddle(paddles):
    ours = set(dir(pirjax._C_ops))
    assert {name for name in paddles["names"] if name.removesuffix("_") in ours} <= ours
