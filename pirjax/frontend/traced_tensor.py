"""The tensor that stands for a value while a program is being built."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pirjax.compiler.ir import Place, Value
from pirjax.compiler.symbolic import Meta, TensorMeta, VectorMeta
from pirjax.errors import DTypeError, TracingError, UnknownSizeError
from pirjax.frontend.shape import Size
from pirjax.frontend.sizes import SymbolicSize, symbols_behind
from pirjax.frontend.state import STATE, unique_name, user_line
from pirjax.frontend.tensor import NDArray, Tensor

_CONTROL_FLOW_HINT = (
    "keep it a tensor: use paddle.where or paddle.static.nn.cond instead of `if`, "
    "and paddle.static.nn.while_loop instead of `while`"
)


class Home(NamedTuple):
    """The op, and its attribute, through which a write reaches the world outside the program."""

    op_name: str
    attribute: str
    name: str


class TracedTensor(Tensor):
    """Stands for a tensor or a tensor array of a program, and answers for that value too."""

    home: Home | None = None
    origin: Value | None = None
    """The value at which its gradient is taken, if `backward()` is to set its `.grad`."""
    depth: int
    """How many regions were open when it was made."""

    def hold(self, payload: Value, meta: TensorMeta | None = None) -> None:
        found: Any = payload.meta or payload.symbolic_shape
        if isinstance(found, VectorMeta):
            raise DTypeError(f"expected a tensor, not a value of type {payload.ir_type}")
        self.payload, self.meta = payload, found
        vars(self).setdefault("depth", len(STATE.trace.regions) if STATE.trace else 0)
        if STATE.trace is not None:
            STATE.trace.living[id(self)] = self

    def _plain_class(self) -> type[Tensor]:
        return TracedTensor

    def as_value(self) -> Value:
        value: Value = self.payload
        return value

    @property
    def shape(self) -> list[Any]:
        """Sizes that vary are -1 in a static program, and symbolic while a function is traced."""
        if STATE.trace is None or STATE.trace.mode == "static":
            return self.as_value().shape
        frozen = self.snapshot()
        return Size(SymbolicSize.of_axis(frozen, axis) for axis in range(self.ndim))

    @property
    def symbolic_shape(self) -> Meta:
        return self.as_value().symbolic_shape

    @property
    def place(self) -> Place:
        return Place()

    @property
    def name(self) -> str:
        """A name that it can be fetched by. An intermediate value gets one when first asked."""
        value = self.as_value()
        if self._name is None and value.has_name:
            return value.name
        self.name = name = self._name or unique_name("tmp")
        return name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        self.as_value().block.program.aliases[name] = self.payload

    @property
    def stop_gradient(self) -> bool:
        return self._stop_gradient

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        trace = STATE.trace
        if trace is not None and trace.owns(self):
            if stop and (trace.mode != "static" or trace.regions):
                self.hold(trace.builder.emit("pd_op.share_data_", self.payload)[0])
            elif not stop and self._stop_gradient:
                trace.keep_gradient(self)
        self._stop_gradient = bool(stop)
        flag_gradient(self.payload, self._stop_gradient)

    def read(self, how: str) -> NDArray:
        trace, meta = STATE.trace, self.as_value().symbolic_shape
        assert isinstance(meta, TensorMeta)
        is_constant = meta.data is not None and all(isinstance(n, (int, float)) for n in meta.data)
        if is_constant and trace is not None and trace.mode == "to_static":
            return np.array(meta.data, meta.dtype.numpy).reshape(self.shape)
        if symbols := symbols_behind(self.payload):
            raise UnknownSizeError(
                f"{how} needs a value that depends on the size {', '.join(sorted(symbols))}",
                hint=f"fix that size in the InputSpec, or {_CONTROL_FLOW_HINT}",
                symbols=symbols,
            ).within(user_line())
        raise needs_value(how)

    def __repr__(self) -> str:
        return f"TracedTensor({self.as_value().symbolic_shape}, {self.dtype.label})"


def _forwarded(name: str) -> property:
    return property(lambda tensor: getattr(tensor.as_value(), name))


for _name in (
    "all_used_ops",
    "block",
    "first_use",
    "get_defining_op",
    "has_name",
    "has_one_use",
    "initialized",
    "is_same",
    "replace_all_uses_with",
    "type",
    "use_empty",
):
    setattr(TracedTensor, _name, _forwarded(_name))


def flag_gradient(value: Value, stop_gradient: bool) -> None:
    """Show `stop_gradient` in the program. The flag is a note: no shape or result depends on it."""
    op = value.get_defining_op()
    if op is not None:
        flags = list(op.attributes.get("stop_gradient", (True,) * len(op.outputs)))
        flags[value.position] = stop_gradient
        op.attributes["stop_gradient"] = tuple(flags)


def leaked(tensor: TracedTensor) -> TracingError:
    op = tensor.as_value().get_defining_op()
    origin = f" at {op.location}" if op and op.location else ""
    return TracingError(
        f"a tensor traced{origin} is used outside the program, branch or loop that made it",
        hint="return it from that function, or use it under its own program_guard",
    ).within(user_line())


def needs_value(how: str) -> TracingError:
    message = f"{how} needs a tensor's value, which is not known while a program is being built"
    return TracingError(message, hint=_CONTROL_FLOW_HINT).within(user_line())
