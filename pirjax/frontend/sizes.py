"""The sizes that `x.shape` holds while a function is traced."""

from __future__ import annotations

import operator
from collections.abc import Callable
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from pirjax.compiler.ir import Block, Value
from pirjax.compiler.ops.infer import tensors_in
from pirjax.compiler.symbolic import Constraints, Dim, symbols_of
from pirjax.errors import UnknownSizeError
from pirjax.frontend.state import STATE, user_line

if TYPE_CHECKING:
    from pirjax.frontend.tensor import Tensor

_SHAPE_OPS = ("pd_op.shape", "pd_op.shape64", "pd_op.numel")


class SymbolicSize:
    """Acts as an int as far as the constraints allow.

    Arithmetic adds nothing to the program. Only when a size is handed to an op are the ops that
    compute it added. A comparison that the constraints do not decide gives a bool tensor.
    """

    def __init__(self, dim: Dim, constraints: Constraints, compute: Callable[[], Tensor]) -> None:
        self._dim = dim
        self._constraints = constraints
        self._compute = compute
        self._computed: dict[Block, Tensor] = {}

    @staticmethod
    def of_axis(tensor: Tensor, axis: int) -> int | SymbolicSize:
        constraints = tensor.payload.block.program.constraints
        dim = tensor.payload.meta.shape[axis]
        return _size(dim, constraints, lambda: tensor._shape_tensor()[axis])

    @property
    def dim(self) -> Dim:
        return self._constraints.simplify(self._dim)

    def as_tensor(self) -> Tensor:
        """The size as a 0-D int64 tensor."""
        if STATE.trace is None:
            return self._compute()
        block = STATE.trace.builder.block
        if block not in self._computed:
            self._computed[block] = self._compute()
        return self._computed[block].snapshot()

    def _arithmetic(self, function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
        if not all(isinstance(side, (SymbolicSize, Real)) for side in (a, b)):
            return NotImplemented
        if function in (operator.truediv, operator.pow) or None in (_dim(a), _dim(b)):
            return function(*(_tensor(side, "float64") for side in (a, b)))
        return _size(
            function(_dim(a), _dim(b)), self._constraints, lambda: function(_tensor(a), _tensor(b))
        )

    def _compare(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        if not isinstance(other, (SymbolicSize, Real)):
            return NotImplemented
        a, b, at_least = self.dim, _dim(other), self._constraints.proves_at_least
        if b is not None:
            signs = [0] * (not at_least(a, b + 1) and not at_least(b, a + 1))
            signs += [1] * (not at_least(b, a)) + [-1] * (not at_least(a, b))
            if len(answers := {function(sign, 0) for sign in signs}) == 1:
                return answers.pop()
        return function(self.as_tensor(), _tensor(other))

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, int) and exponent >= 0:
            return self * self ** (exponent - 1) if exponent else 1
        return self._arithmetic(operator.pow, self, exponent)

    def __divmod__(self, other: Any) -> tuple[Any, ...]:
        return tuple(self._arithmetic(f, self, other) for f in (operator.floordiv, operator.mod))

    def __neg__(self) -> Any:
        return self._arithmetic(operator.sub, 0, self)

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __index__(self) -> int:
        dim = self.dim
        if not isinstance(dim, int):
            raise UnknownSizeError(
                f"Python needs the size {dim} as a number, but it varies from call to call",
                hint="fix that size in the InputSpec, or loop with paddle.static.nn.while_loop",
                symbols=dim.symbols,
            ).within(user_line())
        return dim

    def __hash__(self) -> int:
        return hash(self._dim)

    def __repr__(self) -> str:
        return str(self.dim)


def _install(name: str) -> None:
    function = getattr(operator, name)
    if name in ("eq", "ne", "lt", "le", "gt", "ge"):
        setattr(SymbolicSize, f"__{name}__", lambda self, other: self._compare(function, other))
    else:
        setattr(SymbolicSize, f"__{name}__", lambda a, b: a._arithmetic(function, a, b))
        setattr(SymbolicSize, f"__r{name}__", lambda b, a: b._arithmetic(function, a, b))


for _name in (
    "add",
    "sub",
    "mul",
    "floordiv",
    "mod",
    "truediv",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
):
    _install(_name)


def symbols_behind(value: Value) -> frozenset[str]:
    """The symbols that `value` is computed from; empty if any tensor's elements go into it."""
    simplify = value.block.program.constraints.simplify
    symbols, pending, seen = frozenset[str](), [value], {value}
    while pending:
        op = pending.pop().get_defining_op()
        if op is None or op.has("structural") or op.has("random"):
            return frozenset()
        if op.op_name in _SHAPE_OPS:
            shapes = (tensor.shape for tensor in tensors_in(op.reads()[0].meta))
            symbols |= symbols_of(*(simplify(dim) for shape in shapes for dim in shape))
        elif known := _symbols_in_data(op.outputs[0]):
            symbols |= symbols_of(*map(simplify, known))
        else:
            pending += [operand for operand in op.reads() if operand not in seen]
            seen.update(op.reads())
    return symbols


def _symbols_in_data(value: Value) -> list[Any]:
    tensors = list(tensors_in(value.meta))
    if not all(tensor.is_known and not tensor.dtype.is_inexact for tensor in tensors):
        return []
    return [item for tensor in tensors for item in tensor.data or ()]


def _size(dim: Dim, constraints: Constraints, compute: Callable[[], Tensor]) -> int | SymbolicSize:
    dim = constraints.simplify(dim)
    return dim if isinstance(dim, int) else SymbolicSize(dim, constraints, compute)


def _dim(size: Any) -> Dim | None:
    if isinstance(size, SymbolicSize):
        return size.dim
    return int(size) if isinstance(size, Integral) else None


def _tensor(size: Any, dtype: str = "int64") -> Any:
    return size.as_tensor().astype(dtype) if isinstance(size, SymbolicSize) else size
