"""Cells, each of which computes one step of a recurrent network."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from pirjax.compiler.dtypes import default_float
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.initializer import Constant, Uniform
from pirjax.nn.parameters import AttrLike, ParamAttr
from pirjax.nn.sequence_loop import leaves
from pirjax.tensor import full, matmul, tanh
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require_choice

_CELL_ARGS = """Args:
    input_size: The number of features of an input.
    hidden_size: The number of features of the hidden state.
    weight_ih_attr: A `ParamAttr` or an initializer for the weight that multiplies the input. With
        False, it holds ones and is not trained.
    weight_hh_attr: The same for the weight that multiplies the hidden state.
    bias_ih_attr: The same for the input's bias. With False, it holds zeros and is not trained.
    bias_hh_attr: The same for the hidden state's bias.
"""


class RNNCellBase(Layer):
    """A layer from an input and a state to an output and the next state.

    Args:
        name_scope: What the names of the layer's parameters start with. None means its class's
            name.
        dtype: The element type that the layer reports as its own.
    """

    def get_initial_states(
        self,
        batch_ref: Any,
        shape: Any = None,
        dtype: Any = None,
        init_value: float = 0.0,
        batch_dim_idx: int = 0,
    ) -> Any:
        """Make constant states for a batch.

        Args:
            batch_ref: A tensor, or a nest whose first tensor has the batch's size.
            shape: A state's shape without the batch, or a nest of them. None means `state_shape`.
            dtype: One element type, or one for each state. None means `state_dtype`.
            init_value: What every element holds.
            batch_dim_idx: The axis of `batch_ref` that is the batch.
        """
        batch = sizes(leaves(batch_ref)[0])[batch_dim_idx]
        dtypes = leaves(dtype or self.state_dtype)

        def build(shape: Any) -> Any:
            if isinstance(shape, dict):
                return {key: build(shape[key]) for key in sorted(shape)}
            if not all(isinstance(size, int) for size in shape):
                return getattr(shape, "_make", type(shape))(map(build, shape))
            own = shape[1:] if shape and shape[0] == -1 else shape
            return full([batch, *own], init_value, dtypes.pop(0) if dtypes[1:] else dtypes[0])

        return build(self.state_shape if shape is None else shape)

    @property
    def state_shape(self) -> Any:
        """The shape of each state, without the batch."""
        raise UnsupportedError(f"{type(self).__name__} does not define state_shape")

    @property
    def state_dtype(self) -> Any:
        """One element type for all the states, or one for each."""
        return default_float()


def _affine(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    product = matmul(x, weight, transpose_y=True)
    return product if bias is None else product + bias


class GatedCell(RNNCellBase):
    """Projects the input and the hidden state, each to `gates` times the hidden size."""

    def __init__(
        self,
        gates: int,
        input_size: int,
        hidden_size: int,
        attrs: Sequence[AttrLike],
        proj_size: int = 0,
    ) -> None:
        super().__init__()
        if not 0 <= proj_size < hidden_size:
            sizes = f"hidden_size is {hidden_size} and proj_size {proj_size}"
            raise ArgumentError(f"0 <= proj_size < hidden_size must hold, but {sizes}")
        self.input_size, self.hidden_size, self.proj_size = input_size, hidden_size, proj_size
        width = gates * hidden_size
        self.weight_ih = self._create([width, input_size], attrs[0])
        self.weight_hh = self._create([width, proj_size or hidden_size], attrs[1])
        self.bias_ih, self.bias_hh = (self._create([width], attr) for attr in attrs[2:])

    def _create(self, shape: list[int], attr: AttrLike) -> Any:
        """`attr=False` gives a frozen parameter: a weight of ones, or a bias of zeros."""
        is_bias, bound = len(shape) == 1, 1 / math.sqrt(self.hidden_size)
        if attr is False:
            attr = ParamAttr(initializer=Constant(0 if is_bias else 1), trainable=False)
        return self.create_parameter(shape, attr, None, is_bias, Uniform(-bound, bound))

    def _project(self, inputs: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        return (
            _affine(inputs, self.weight_ih, self.bias_ih),
            _affine(hidden, self.weight_hh, self.bias_hh),
        )

    def _states(self, inputs: Tensor, states: Any) -> Any:
        return self.get_initial_states(inputs) if states is None else states

    @property
    def state_shape(self) -> Any:
        return (self.hidden_size,)

    @property
    def state_dtype(self) -> Any:
        return self.weight_hh.dtype

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}"


@args_from(_CELL_ARGS)
class SimpleRNNCell(GatedCell):
    """Applies an activation to the sum of the projected input and the projected hidden state.

    Args:
        activation: "tanh" or "relu".
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: str = "tanh",
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(1, input_size, hidden_size, attrs)
        self.activation = activation

    @property
    def activation(self) -> str:
        return self._activation_name

    @activation.setter
    def activation(self, name: str) -> None:
        require_choice("activation", name, ("tanh", "relu"))
        self._activation_name = name
        self._activation_fn: Any = tanh if name == "tanh" else F.relu

    def forward(self, inputs: Tensor, states: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Take one step. The new hidden state is both the output and the next state.

        Args:
            inputs: [batch, input_size].
            states: The hidden state, [batch, hidden_size]. None means zeros.
        """
        from_input, from_hidden = self._project(inputs, self._states(inputs, states))
        hidden = self._activation_fn(from_input + from_hidden)
        return hidden, hidden

    def extra_repr(self) -> str:
        return super().extra_repr() + ", activation=relu" * (self.activation == "relu")


@args_from(_CELL_ARGS)
class LSTMCell(GatedCell):
    """Long short-term memory. Its state is a pair: the hidden state and the cell state.

    Args:
        proj_size: If not 0, the hidden state is projected to this size, which must be less than
            `hidden_size`.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        proj_size: int = 0,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(4, input_size, hidden_size, attrs, proj_size)
        self._gate_activation, self._activation = F.sigmoid, tanh
        if proj_size:
            self.weight_ho = self._create([hidden_size, proj_size], weight_hh_attr)

    def forward(
        self, inputs: Tensor, states: Sequence[Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """Take one step, and return the new hidden state and the next pair of states.

        Args:
            inputs: [batch, input_size].
            states: The hidden state, [batch, proj_size or hidden_size], and the cell state, [batch,
                hidden_size]. None means zeros.
        """
        hidden, cell = self._states(inputs, states)
        from_input, from_hidden = self._project(inputs, hidden)
        admit, keep, candidate, show = (from_input + from_hidden).chunk(4, -1)
        gate, squash = self._gate_activation, self._activation
        cell = gate(keep) * cell + gate(admit) * squash(candidate)
        hidden = gate(show) * squash(cell)
        hidden = hidden @ self.weight_ho if self.proj_size else hidden
        return hidden, (hidden, cell)

    @property
    def state_shape(self) -> Any:
        return (self.proj_size or self.hidden_size,), (self.hidden_size,)


@args_from(_CELL_ARGS)
class GRUCell(GatedCell):
    """A gated recurrent unit, whose reset gate acts after the hidden state's projection."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(3, input_size, hidden_size, attrs)
        self._gate_activation, self._activation = F.sigmoid, tanh

    def forward(self, inputs: Tensor, states: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Take one step. The new hidden state is both the output and the next state.

        Args:
            inputs: [batch, input_size].
            states: The hidden state, [batch, hidden_size]. None means zeros.
        """
        hidden = self._states(inputs, states)
        a, b = (projected.chunk(3, -1) for projected in self._project(inputs, hidden))
        reset, keep = self._gate_activation(a[0] + b[0]), self._gate_activation(a[1] + b[1])
        candidate = self._activation(a[2] + reset * b[2])
        hidden = candidate + keep * (hidden - candidate)
        return hidden, hidden
