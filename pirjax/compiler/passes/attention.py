"""Finds attention that is spelled out in products and a softmax, and makes it one op.

    scores = matmul(query, key), perhaps scaled, plus any biases
    out = matmul(softmax(scores), value)

Casts to and from the type that softmax computes in may stand between these steps. If the program
holds their grad ops, those become one op too. The pass is for a GPU, and its result is never saved.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Operation, Value, erase_dead
from pirjax.compiler.ops import Program, opdef_of
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.patterns import Rewriter, attribute, meta_of, plain_name

CAUSAL_BIAS = -1e4
"""What causal attention adds to the score of a later position."""
_HIDING_BIAS = 0.99 * CAUSAL_BIAS  # bfloat16 rounds it toward 0.
_MOST_BIASES = 4
_CASTS = "pd_op.cast", "pd_op.cast_grad"


@dataclass
class _Step:
    """A forward op, with the operand through which the scores enter it."""

    op: Operation
    position: int = 0
    grad: Any = None

    @property
    def other(self) -> Any:
        return self.op.inputs[1 - self.position]


@dataclass
class _Attention:
    steps: list[_Step]
    """From the product of queries and keys to the softmax."""
    products: list[Operation] = field(default_factory=list)
    """The products of the weights with the values. There is one, unless its result is unused."""
    product_grad: Any = None

    @property
    def forward(self) -> list[Operation]:
        return [*(step.op for step in self.steps), *self.products]

    @property
    def backward(self) -> list[Operation]:
        return [op for op in (self.product_grad, *(step.grad for step in self.steps)) if op]

    @property
    def inner(self) -> list[Value]:
        """The scores and the weights, at every step and in every type."""
        return [value for step in self.steps for value in _with_casts(step.op.outputs[0])]

    def named(self, name: str) -> list[_Step]:
        return [step for step in self.steps if plain_name(step.op) == name]


def fuse_attention(program: Program) -> None:
    """Replace each attention whose scores and weights nothing else reads."""
    with program.constraints.hypothetically():
        for op in list(program.walk()):
            if op.parent and plain_name(op) == "pd_op.softmax" and (found := _match(op)):
                _replace(found)
                program.note_inferred()


def _match(softmax: Operation) -> _Attention | None:
    rank = meta_of(softmax.inputs[0]).rank
    if rank < 2 or attribute(softmax, "axis") % rank != rank - 1:
        return None
    if not (steps := _steps_to(softmax.inputs[0], _MOST_BIASES)):
        return None
    found = _Attention([*steps, _Step(softmax)])
    weights, dtype = list(_with_casts(softmax.outputs[0])), steps[0].op.outputs[0].dtype
    found.products = _products_of(weights, "pd_op.matmul", dtype)
    grads = _products_of(weights, "pd_op.matmul_grad", dtype)
    if len(found.products) > 1 or len(grads) > 1 or not (found.products or grads):
        return None
    if grads and not _match_gradients(found, grads[0]):
        return None
    is_sound = _is_self_contained(found) and _only_widens(found) and _has_one_grad_mode(found)
    return found if is_sound else None


def _steps_to(scores: Any, most_biases: int) -> list[_Step] | None:
    """The ops that compute `scores`, casts aside. Scaling must come before any bias."""
    op = scores.get_defining_op()
    name = op and plain_name(op)
    if name == "pd_op.cast":
        return _steps_to(op.inputs[0], most_biases)
    if name == "pd_op.matmul" and not attribute(op, "transpose_x") and _are_matrices(op):
        return [_Step(op)]
    if name == "pd_op.scale" and _factor(op) is not None:
        steps = _steps_to(op.inputs[0], 0)
        return steps and [*steps, _Step(op)]
    for position in (0, 1) if name == "pd_op.add" and most_biases else ():
        if steps := _steps_to(op.inputs[position], most_biases - 1):
            return [*steps, _Step(op, position)]
    return None


def _factor(scale: Operation) -> float | None:
    factor = attribute(scale, "scale")
    is_literal = scale.inputs[1].defined_by("pd_op.full") and isinstance(factor, (int, float))  # type: ignore[union-attr]
    return factor if is_literal and attribute(scale, "bias") == 0 else None


def _are_matrices(product: Operation) -> bool:
    return all(meta_of(factor).rank >= 2 for factor in product.inputs[:2])


def _with_casts(value: Value) -> Iterator[Value]:
    """The value, and all that casts make of it."""
    yield value
    for user in value.all_used_ops():
        if plain_name(user) == "pd_op.cast":
            yield from _with_casts(user.outputs[0])


def _products_of(weights: list[Value], name: str, dtype: dtypes.DType) -> list[Operation]:
    return [
        op
        for value in weights
        for op, position in value.uses
        if (plain_name(op), position, value.dtype) == (name, 0, dtype)
        and not (attribute(op, "transpose_x") or attribute(op, "transpose_y"))
        and _are_matrices(op)
    ]


def _match_gradients(found: _Attention, product_grad: Operation) -> bool:
    """Follow the weights' gradient back through a grad op for each step, for as far as it goes."""
    found.product_grad, gradient = product_grad, product_grad.outputs[0]
    if not all(_is_same(op.inputs[1], product_grad.inputs[1]) for op in found.products):
        return False
    for step in reversed(found.steps):
        if not gradient.uses:
            break
        step.grad = _grad_op_taking(gradient)
        if step.grad is None or not _differentiates(step.grad, step.op):
            return False
        gradient = step.grad.outputs[step.position]
    return True


def _grad_op_taking(gradient: Value) -> Operation | None:
    """The grad op that has this as its cotangent, casts aside, if nothing else reads it."""
    if not gradient.has_one_use():
        return None
    ((op, position),) = gradient.uses
    forward = opdef_of(op).forward
    if plain_name(op) != "pd_op.cast" and not (forward and position == len(forward.tensors)):
        return None
    is_cast = plain_name(op) in _CASTS
    return _grad_op_taking(op.outputs[0]) if is_cast and op.outputs[0].dtype.is_inexact else op


def _differentiates(grad: Operation, op: Operation) -> bool:
    forward = opdef_of(grad).forward
    return (
        forward is not None
        and forward.name == plain_name(op)
        and all(attribute(grad, attr.name) == attribute(op, attr.name) for attr in forward.attrs)
        and all(map(_is_same, op.inputs[: len(forward.tensors)], grad.inputs))
    )


def _is_same(a: Any, b: Any) -> bool:
    """A grad op may have casts of its own."""
    casts = [value.defined_by("pd_op.cast") for value in (a, b)]
    return a is b or (all(casts) and a.dtype is b.dtype and casts[0].inputs == casts[1].inputs)


def _is_self_contained(found: _Attention) -> bool:
    """Whether the scores reach no other op, and enter these only where they should."""
    inner, own = found.inner, {*found.forward, *found.backward}
    others = {op for value in inner for op in value.all_used_ops()} - own
    outer = [step.other for step in found.named("pd_op.add")]
    outer += [op.inputs[1] for op in (*found.products, found.product_grad) if op]
    return (
        all(plain_name(op) in _CASTS for op in others)
        and set(inner).isdisjoint(outer)
        and len({op.parent for op in own}) == 1
    )


def _only_widens(found: _Attention) -> bool:
    """Whether the casts go no further than the op does by itself."""
    dtype = found.inner[0].dtype
    is_narrow = dtype in (dtypes.float16, dtypes.bfloat16)
    allowed = {dtype, dtypes.float32} if is_narrow else {dtype}
    return dtype.kind is dtypes.Kind.FLOAT and {value.dtype for value in found.inner} <= allowed


def _has_one_grad_mode(found: _Attention) -> bool:
    """One op cannot cut the gradient halfway."""
    reads = (value for op in found.forward for value in op.reads())
    casts = [cast for value in reads for cast in _casts_to(value, found.inner)]
    groups = [*found.forward, *casts], found.backward
    return all(len({op.has_attr(NO_GRAD) for op in ops}) < 2 for ops in groups)


def _casts_to(value: Any, inner: list[Value]) -> Iterator[Operation]:
    while value in inner and (cast := value.defined_by("pd_op.cast")):
        yield cast
        value = cast.inputs[0]


def _is_causal(found: _Attention) -> bool:
    """Whether the only bias hides just the later keys. Beside another, it might not hide them."""
    if len(adds := found.named("pd_op.add")) != 1:
        return False
    (add,), scores = adds, meta_of(found.steps[0].op.outputs[0])
    bias = cast.inputs[0] if (cast := add.other.defined_by("pd_op.cast")) else add.other
    triu = bias.defined_by("pd_op.triu")
    if not triu or attribute(triu, "diagonal") != 1 or meta_of(bias).shape != scores.shape[-2:]:
        return False
    full = triu.inputs[0].defined_by("pd_op.full") or triu.inputs[0].defined_by(
        "pd_op.full_with_tensor"
    )
    fill = full and _fill_of(full)
    has_gradient = add.grad and add.grad.outputs[1 - add.position].uses
    return isinstance(fill, (int, float)) and fill <= _HIDING_BIAS and not has_gradient


def _fill_of(full: Any) -> Any:
    scalar = full if full.op_name == "pd_op.full" else full.inputs[0].defined_by("pd_op.full")
    return scalar and attribute(scalar, "value")


def _replace(found: _Attention) -> None:
    first, is_causal = found.steps[0], _is_causal(found)
    adds = [] if is_causal else found.named("pd_op.add")
    scale = 1.0
    for step in found.named("pd_op.scale"):
        scale *= attribute(step.op, "scale")
    attrs = {"scale": scale, "is_causal": is_causal}

    def as_rows(rewriter: Rewriter, key: Any) -> Any:
        if attribute(first.op, "transpose_y"):
            return key
        *leading, rows, columns = range(meta_of(key).rank)
        return rewriter.one("pd_op.transpose", key, perm=[*leading, columns, rows])

    def operands(rewriter: Rewriter) -> list[Any]:
        (query, key), value = first.op.inputs, rewriter.root.inputs[1]
        return [query, as_rows(rewriter, key), value, [add.other for add in adds] or None]

    replaced: list[tuple[Value, Value]] = []
    rewriters = [Rewriter(op) for op in found.products]
    for rewriter in rewriters:
        out = rewriter.one("gpu.attention", *operands(rewriter), **attrs)
        replaced.append((rewriter.root.outputs[0], out))
    if grad := found.product_grad:
        rewriters.append(rewriter := Rewriter(grad))
        wrt = range(4 if adds else 3)
        of_query, of_key, of_value, of_biases = rewriter.emit(
            "gpu.attention_grad", *operands(rewriter), grad.inputs[2], **attrs, wrt=wrt
        )
        replaced.append((grad.outputs[1], of_value))
        if first.grad:
            replaced += zip(first.grad.outputs, [of_query, as_rows(rewriter, of_key)])
        for add, of_bias in zip(adds, of_biases or ()):
            replaced += [(add.grad.outputs[1 - add.position], of_bias)] if add.grad else []
    for old, new in replaced:
        for use in list(old.uses):
            use.set_source(new)
    made = [op for rewriter in rewriters for op in rewriter.made]
    erase_dead([*made, *(old.get_defining_op() for old, _ in replaced)])  # type: ignore[list-item]
