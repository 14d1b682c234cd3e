"""The sizes that `x.shape` holds while a function is traced."""

from __future__ import annotations

import operator
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

from pirjax.compiler.ir import Block, Value
from pirjax.compiler.ops import tensors_in
from pirjax.compiler.symbolic import Constraints, Dim, symbols_of
from pirjax.errors import UnknownSizeError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.interpreter import call_op, current_mode
from pirjax.frontend.shape import CallableCount, VaryingSize
from pirjax.frontend.tensor import Tensor

_SHAPE_OPS = ("pd_op.shape", "pd_op.shape64", "pd_op.numel")


def _forward(function: Callable[[Any, Any], Any]) -> Callable[[SymbolicSize, Any], Any]:
    return lambda self, other: self._arithmetic(function, self, other)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[SymbolicSize, Any], Any]:
    return lambda self, other: self._arithmetic(function, other, self)


def _comparison(function: Callable[[Any, Any], Any]) -> Any:
    return lambda self, other: self._compare(function, other)


class SymbolicSize(VaryingSize):
    """Acts as an int as far as the constraints allow.

    Arithmetic adds nothing to the program. Only when a size is handed to an op are the ops that
    compute it added. A comparison that the constraints do not decide gives a bool tensor.
    """

    def __init__(self, dim: Dim, constraints: Constraints, compute: Callable[[], Tensor]) -> None:
        self._dim = dim
        self._constraints = constraints
        self._compute = compute
        self._computed: dict[Block | None, Tensor] = {}

    @staticmethod
    def of_axis(tensor: Tensor, axis: int) -> int | SymbolicSize:
        constraints = tensor.payload.block.program.constraints
        dim = tensor.payload.meta.shape[axis]
        return _size(dim, constraints, lambda: tensor._shape_tensor()[axis])

    @staticmethod
    def combine(of_dims: Callable[[Dim, Dim], Dim], op: str, a: Any, b: Any) -> Any:
        """The size that `of_dims` gives for two sizes, and the op `pd_op.<op>` computes."""
        constraints = (a if isinstance(a, SymbolicSize) else b)._constraints
        dims: Any = _dim(a), _dim(b)

        def compute() -> Tensor:
            constant = current_mode().constant
            pair = (constant(x, None) if isinstance(x, int) else x.as_tensor() for x in (a, b))
            return call_op(op, *pair)

        return _size(of_dims(*dims), constraints, compute)

    @property
    def dim(self) -> Dim:
        return self._constraints.simplify(self._dim)

    def as_tensor(self) -> Tensor:
        """The size as a 0-D int64 tensor."""
        if (block := current_mode().block) not in self._computed:
            self._computed[block] = self._compute()
        return self._computed[block].snapshot()

    def as_count(self) -> CallableCount:
        return _SymbolicCount(self._dim, self._constraints, self.as_tensor)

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

    __add__, __radd__ = _forward(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _forward(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _forward(operator.mul), _reflected(operator.mul)
    __mod__, __rmod__ = _forward(operator.mod), _reflected(operator.mod)
    __floordiv__, __rfloordiv__ = _forward(operator.floordiv), _reflected(operator.floordiv)
    __truediv__, __rtruediv__ = _forward(operator.truediv), _reflected(operator.truediv)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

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


class _SymbolicCount(CallableCount, SymbolicSize):
    pass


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
