"""The stack of interpreters that `bind` hands each op to.

At the bottom is a `Mode`, which runs the op or records it in a program. Any number of other
interpreters may stand above it, and see or change the op on its way down.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self, TypeAlias, TypeVar

from pirjax.compiler.autodiff.graph import Backward, Gradients, Scope
from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Block
from pirjax.compiler.ops import OpDef, Program, require
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.runtime import DeviceLike

T = TypeVar("T")
Seeds: TypeAlias = Sequence[tuple[Tensor, Tensor]]
"""The outputs at which a backward pass starts, each with its gradient."""
LoopBody: TypeAlias = Callable[[list[Tensor]], Sequence[Tensor]]
"""From the loop variables to the next condition, followed by the next variables."""
_NO_CONTEXT = nullcontext()


class Interpreter:
    """Handles each op that this thread calls inside `with interpreter:`. Override `apply`."""

    must_see_ops = True
    """If so, a `to_static` function runs its Python under this interpreter at each call."""

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        """Give an op's results. This implementation leaves it to the next interpreter down.

        The interpreter is off the stack meanwhile, so it can call any function on the operands.

        Args:
            opdef: The op's declaration, with its `name` and `traits`.
            operands: A tensor, a list of tensors or None for each of `opdef.tensors`.
            attrs: The attributes that the caller gave. A mutable one may be a tensor.
        """
        return interpret(opdef, operands, attrs)

    def before_write(self, target: Tensor, value: Tensor) -> Tensor:
        """Give what an update in place is to store. This implementation changes nothing.

        Args:
            target: The tensor that is about to be updated.
            value: Its new elements.
        """
        return value

    def __enter__(self) -> Self:
        STATE.interpreters += (self,)
        return self

    def __exit__(self, *exception: object) -> None:
        STATE.interpreters = STATE.interpreters[:-1]


def interpret(opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
    """Hand an op to the innermost interpreter. Nothing is promoted, or updated in place."""
    stack = STATE.interpreters
    if not stack:
        mode: Mode = STATE.mode  # type: ignore[assignment]
        return mode.apply(opdef, operands, attrs)
    innermost: Interpreter = stack[-1]
    STATE.interpreters = stack[:-1]
    try:
        return innermost.apply(opdef, operands, attrs)
    finally:
        STATE.interpreters = stack


def call_op(name: str, /, *operands: Any, **attrs: Any) -> Tensor:
    """`interpret`, for the first result of the op `pd_op.<name>`."""
    result: Tensor = interpret(require(f"pd_op.{name}"), list(operands), attrs)[0]
    return result


def ops_are_intercepted() -> bool:
    """Whether an interpreter or a recording would miss the ops that a shortcut leaves out."""
    stack = STATE.interpreters
    return current_mode().records_ops or (bool(stack) and any(x.must_see_ops for x in stack))


def in_static_mode() -> bool:
    """For the parts of Paddle's API that are defined differently in its static mode."""
    return current_mode().static_program is not None


def in_declarative_mode() -> bool:
    """Whether a function is being traced into a program, as by `jit.save`."""
    return not (current_mode().has_values or in_static_mode())


def current_mode() -> Mode:
    return STATE.mode  # type: ignore[return-value]


class Autodiff(ABC):
    """How a mode records differentiable calls, and where it keeps `.grad`."""

    @abstractmethod
    def get(self, tensor: Tensor) -> Tensor | None:
        """The tensor's `.grad`."""

    @abstractmethod
    def set(self, tensor: Tensor, gradient: Tensor | None) -> None: ...

    @abstractmethod
    def zero(self, tensor: Tensor) -> None: ...

    @abstractmethod
    def retain(self, tensor: Tensor) -> None:
        """Have backward passes set `.grad` of a tensor that is not a leaf."""

    @abstractmethod
    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        """Add to `.grad` of the leaves."""

    @abstractmethod
    def grad(
        self, seeds: Seeds, inputs: list[Tensor], blocked: list[Tensor], retain_graph: bool
    ) -> list[Tensor | None]:
        """The gradients of `inputs`, along the paths that avoid the `blocked` tensors."""

    @abstractmethod
    def add_hook(self, tensor: Tensor, hook: Callable[[Tensor], Any]) -> Callable[[], bool]:
        """`hook` sees the gradient, and returns a new one or None. The result removes it."""

    @abstractmethod
    def record(self, outputs: Gradients, inputs: list[Tensor], backward: Backward) -> Gradients:
        """The outputs of a call whose gradients `backward` gives. None stands for a constant."""

    def save(self, tensor: Any) -> Any:
        """What `backward` keeps of a tensor until it is called."""
        return tensor


class Mode(Interpreter, ABC):
    """The interpreter that ends the stack. `with mode:` sets the whole earlier stack aside.

    Whatever differs between running code and tracing it is a method here, so that callers need
    not ask which is happening. The implementations in this class are those of running it.
    """

    autodiff: Autodiff
    has_values = True
    """Whether Python can have the elements of any tensor, and work on those directly."""
    records_ops = False
    is_for_inference = False
    """Whether the program is being saved, to run in one process and without training."""
    backward_scope: Scope | None = None
    """The context in which the backward steps of the present calls will run."""
    static_program: Program | None = None
    """The program under construction in Paddle's static mode, where its API has other rules."""

    def __enter__(self) -> Self:
        STATE.suspended = STATE.mode, STATE.interpreters, STATE.suspended
        STATE.mode, STATE.interpreters = self, ()
        return self

    def __exit__(self, *exception: object) -> None:
        STATE.mode, STATE.interpreters, STATE.suspended = STATE.suspended

    @abstractmethod
    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]: ...

    @property
    def block(self) -> Block | None:
        """The block that ops are being added to."""
        return None

    # Making tensors

    @abstractmethod
    def constant(self, data: Any, dtype: DTypeLike | None) -> Tensor:
        """A new tensor of Python, NumPy or JAX data."""

    def copy(self, data: Any, dtype: DTypeLike | None, place: DeviceLike) -> Tensor:
        """A new tensor in some place, with the elements of data or of another tensor."""
        return Tensor(data.payload if isinstance(data, Tensor) else data, dtype, place)

    def scalar(self, number: Any, dtype: DTypeLike) -> Tensor:
        """A 0-D operand for one op."""
        return self.constant(number, dtype)

    def full(self, shape: Any, number: Any, dtype: DTypeLike) -> Tensor:
        """With the number as an operand, calls that differ only in it share compiled code."""
        return call_op("full_with_tensor", self.scalar(number, dtype), shape=shape, dtype=dtype)

    def create_array(self, dtype: DTypeLike) -> Any:
        """An empty tensor array."""
        return []

    def detach(self, tensor: Tensor) -> Tensor:
        """The same elements, without a gradient."""
        return Tensor.holding(self.lift(tensor).contents, tensor.meta)

    # Using and changing tensors

    @abstractmethod
    def can_use(self, tensor: Tensor) -> bool:
        """False for a traced tensor outside the program or region that it belongs to."""

    @abstractmethod
    def lift(self, tensor: Tensor) -> Tensor:
        """What stands for the tensor in this mode. It raises unless `can_use`."""

    def contents_of(self, tensor: Tensor) -> Any:
        return tensor.payload

    def assign(self, target: Tensor, value: Tensor) -> None:
        """Give a lifted tensor the elements of another."""
        target.hold(self.contents_of(value), value.meta)

    def loading_weights(self, *tensors: Any) -> AbstractContextManager[object]:
        """The context in which an initializer or `set_value` writes to a weight."""
        return nullcontext()

    def before_read(self, tensor: Tensor, how: str) -> None:
        """Python is about to read the elements of an eager tensor, as `how` describes."""

    def before_freezing(self, tensor: Tensor, stop: bool) -> None:
        """A tensor's `stop_gradient` is about to be set."""

    def track(self, tensor: Tensor) -> None:
        """A traced tensor has been made or given another value."""

    def shape_of(self, tensor: Tensor) -> list[Any]:
        """A traced tensor's `.shape`. A size that varies is -1, unless the mode can do better."""
        shape: list[Any] = tensor.payload.shape
        return shape

    def elements_of(self, tensor: Tensor) -> NDArray | None:
        """A traced tensor's elements, if Python may have them."""
        return None

    # Control flow

    def convert(self, function: T) -> T:
        """What to call in place of the user's function, so that its control flow is captured."""
        return function

    def calling_layer(self, layer: Any) -> AbstractContextManager[object]:
        """The context in which a layer runs."""
        return _NO_CONTEXT

    def cond(self, pred: Any, true_fn: Callable[[], T], false_fn: Callable[[], T]) -> T:
        return true_fn() if pred else false_fn()

    def while_loop(
        self, cond: Callable[..., Any], body: Callable[..., list[Any]], variables: list[Any]
    ) -> list[Any]:
        """A loop over nests of tensors and numbers."""
        while cond(*variables):
            variables = body(*variables)
        return variables

    def loop(self, condition: Tensor, start: Sequence[Tensor], body: LoopBody) -> list[Tensor]:
        """A loop over a flat list of tensors, whose body computes the condition."""
        variables = list(start)
        while condition:
            condition, *variables = body(variables)
        return variables

    def can_unroll(self, condition: Any, count: Any) -> bool:
        """Whether Python itself can run a loop that has this condition and this greatest count."""
        return True

    def call(self, run_compiled: Callable[[], T], inline: Callable[[Any], T]) -> T:
        """Call a whole program. A trace has it `inline` its ops, and passes itself for that."""
        return run_compiled()

    @abstractmethod
    def checkpoint(
        self, function: Callable[..., T], args: Any, kwargs: dict[str, Any], repeats_draws: bool
    ) -> T:
        """Call a function whose activations the backward pass is to compute again."""

    # Python's own state

    def guard(self, key: object, state: Callable[[], Any]) -> bool:
        """Let what is recorded stand only while `state()` stays the same.

        Returns whether the guard has been added, which it is once for each `key` object.
        """
        return False

    def note_mutation(self, key: object) -> None:
        """The code has changed the state that is guarded under `key`, as a program would not."""

    def prevent_replay(self, reason: str) -> None:
        """The code uses state that no guard covers, so its Python must run at each call."""

    def forbid_side_effect(self, what: str) -> None:
        """Raise if `what` would happen once, where the user expects it at each call."""

    def keeps_until_end(self, owner: object) -> bool:
        """Whether an attribute may hold a traced tensor. If so, the mode resets it at its end."""
        return False

    def is_temporary(self, value: object) -> bool:
        """Whether this is a tensor that has no meaning once the traced function has returned."""
        return False
