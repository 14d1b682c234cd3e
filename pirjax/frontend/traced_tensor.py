"""The tensor that stands for a value while a program is being built."""

from __future__ import annotations

import builtins
from collections.abc import Iterable
from typing import Any, NamedTuple

from pirjax.compiler.autodiff.graph import Edge, Node
from pirjax.compiler.ir import Place, Value
from pirjax.compiler.symbolic import Meta, TensorMeta, VectorMeta
from pirjax.errors import DTypeError, TracingError, UnknownSizeError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.names import unique_name
from pirjax.frontend.sizes import symbols_behind
from pirjax.frontend.tensor import NDArray, Tensor

_COMPUTED = Edge(Node(), 0)
_CONTROL_FLOW_HINT = (
    "keep it a tensor: use paddle.where, or paddle.static.nn.cond and while_loop. "
    "jit.trace, jit.save and full_graph=True also convert a plain `if` or loop"
)


class WriteBack(NamedTuple):
    """The op, and its attribute, through which a write reaches the world outside the program."""

    op_name: str
    attribute: str
    name: str


def _of_value(name: str) -> Any:
    return property(lambda tensor: getattr(tensor.as_value(), name))


class TracedTensor(Tensor):
    """Stands for a tensor or a tensor array of a program, and answers for that value too."""

    write_back: WriteBack | None = None
    gradient_source: Value | None = None
    """The value at which its gradient is taken, if `backward()` is to set its `.grad`."""
    depth = 0
    """How many regions were open when it was made."""

    def hold(self, payload: Value, meta: TensorMeta | None = None) -> None:
        found: Any = payload.meta or payload.symbolic_shape
        if isinstance(found, VectorMeta):
            raise DTypeError(f"expected a tensor, not a value of type {payload.ir_type}")
        self.payload, self.meta = payload, found
        current_mode().track(self)

    def _plain_class(self) -> builtins.type[Tensor]:
        return TracedTensor

    def as_value(self) -> Value:
        value: Value = self.payload
        return value

    @property
    def shape(self) -> list[Any]:
        """Sizes that vary are -1 in a static program, and symbolic while a function is traced."""
        return current_mode().shape_of(self)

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
        current_mode().before_freezing(self, bool(stop))
        self._stop_gradient = bool(stop)
        self.payload.stop_gradient = self._stop_gradient

    def read(self, how: str) -> NDArray:
        if (elements := current_mode().elements_of(self)) is not None:
            return elements
        if symbols := symbols_behind(self.payload):
            raise UnknownSizeError(
                f"{how} needs a value that depends on the size {', '.join(sorted(symbols))}",
                hint=f"fix that size in the InputSpec, or {_CONTROL_FLOW_HINT}",
                symbols=symbols,
            ).within(user_line())
        raise needs_value(how)

    def __repr__(self) -> str:
        return f"TracedTensor({self.as_value().symbolic_shape}, {self.dtype.label})"

    all_used_ops, first_use = _of_value("all_used_ops"), _of_value("first_use")
    has_one_use, use_empty = _of_value("has_one_use"), _of_value("use_empty")
    replace_all_uses_with = _of_value("replace_all_uses_with")
    block, get_defining_op = _of_value("block"), _of_value("get_defining_op")
    has_name, initialized = _of_value("has_name"), _of_value("initialized")
    is_same, type = _of_value("is_same"), _of_value("type")


def mark_computed(outputs: Iterable[Tensor]) -> None:
    """Say that gradients pass through these. The program is the tape, so no node is made."""
    for output in outputs:
        output.edge, output._stop_gradient = _COMPUTED, False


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
