"""Running cells over sequences: any cell step by step, and the standard stacks as the op `rnn`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.containers import LayerList
from pirjax.nn.layer.cells import GatedCell, GRUCell, LSTMCell, RNNCellBase, SimpleRNNCell
from pirjax.nn.parameters import AttrLike
from pirjax.nn.sequence_loop import choose_rows, leaves, map_nested, repeat, swap_batch_and_time
from pirjax.tensor import concat, gather, stack, zeros
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require_choice, require_rank

__all__ = [
    "GRU",
    "LSTM",
    "RNN",
    "BiRNN",
    "GRUCell",
    "LSTMCell",
    "RNNCellBase",
    "SimpleRNN",
    "SimpleRNNCell",
]

_DIRECTIONS = {"forward": 1, "bidirect": 2, "bidirectional": 2}
_WEIGHTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
_STACK_ARGS = """Args:
    num_layers: How many layers there are. Each takes the outputs of the one before.
    direction: "forward", or "bidirect" or "bidirectional" to run both ways and join the outputs.
    time_major: Sequences are [time, batch, ...] instead of [batch, time, ...].
    dropout: The probability of dropping each element between two layers in training.
"""


def _run_cell(
    cell: RNNCellBase,
    inputs: Any,
    states: Any,
    lengths: Tensor | None,
    time_major: bool,
    is_reverse: bool,
    kwargs: dict[str, Any],
) -> tuple[Any, Any]:
    """Run a cell over time. Past a sequence's end its state is kept, but outputs go on."""
    inputs = inputs if time_major else swap_batch_and_time(inputs)
    states = cell.get_initial_states(inputs, batch_dim_idx=1) if states is None else states
    steps = sizes(leaves(inputs)[0])[0]

    def step(count: Tensor, states: Any) -> tuple[Any, Any, bool]:
        time = steps - 1 - count if is_reverse else count
        outputs, new = cell(map_nested(lambda x: gather(x, time), inputs), states, **kwargs)
        return outputs, new if lengths is None else choose_rows(time < lengths, new, states), True

    outputs, states = repeat(step, states, steps)
    outputs = map_nested(lambda x: x.flip([0]), outputs) if is_reverse else outputs
    return outputs if time_major else swap_batch_and_time(outputs), states


class RNN(Layer):
    """Runs a cell over a batch of sequences.

    Args:
        cell: A layer from an input and a state to an output and the next state.
        is_reverse: Run from the last step to the first. The outputs keep the inputs' order.
        time_major: Sequences are [time, batch, ...] instead of [batch, time, ...].
    """

    def __init__(
        self, cell: RNNCellBase, is_reverse: bool = False, time_major: bool = False
    ) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        """Return the outputs of all the steps, laid out like the inputs, and the last state.

        Args:
            inputs: [batch, time, ...] unless `time_major`, or a nest of such tensors.
            initial_states: The cell's first state. None means zeros.
            sequence_length: Each sequence's length, [batch]. Past it, the state stays as it is.
                None means that all are full.
            **kwargs: Are passed to the cell at each step.
        """
        options = sequence_length, self.time_major, self.is_reverse, kwargs
        return _run_cell(self.cell, inputs, initial_states, *options)


class BiRNN(Layer):
    """Runs a cell in each direction, and joins their outputs along the last axis.

    Args:
        cell_fw: The cell that runs from the first step to the last.
        cell_bw: The cell that runs from the last step to the first. It has the same `input_size`.
        time_major: Sequences are [time, batch, ...] instead of [batch, time, ...].
    """

    def __init__(
        self, cell_fw: RNNCellBase, cell_bw: RNNCellBase, time_major: bool = False
    ) -> None:
        super().__init__()
        if cell_fw.input_size != cell_bw.input_size:
            raise ShapeError(f"the cells take {cell_fw.input_size} and {cell_bw.input_size} inputs")
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    @args_from(RNN.forward)
    def forward(
        self,
        inputs: Any,
        initial_states: Sequence[Any] | None = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, tuple[Any, ...]]:
        """Return the joined outputs of all the steps, and the pair of last states.

        Args:
            initial_states: The first states of the forward and the backward cell. None means zeros.
            **kwargs: Are passed to both cells at each step.
        """
        first, second = (None, None) if initial_states is None else initial_states
        outputs, states = zip(
            _run_cell(self.cell_fw, inputs, first, sequence_length, self.time_major, False, kwargs),
            _run_cell(self.cell_bw, inputs, second, sequence_length, self.time_major, True, kwargs),
        )
        return map_nested(lambda *both: concat(both, -1), *outputs), states


def _one_or_tuple(states: Sequence[Tensor]) -> Any:
    return tuple(states) if len(states) > 1 else states[0]


class RNNBase(LayerList):
    """A stack of `RNN` or `BiRNN`. A state is [layers * directions, batch, size]."""

    def __init__(
        self,
        mode: str,
        make_cell: Callable[..., GatedCell],
        input_size: int,
        hidden_size: int,
        num_layers: int,
        direction: str,
        time_major: bool,
        dropout: float,
        *attrs: AttrLike,
    ) -> None:
        super().__init__()
        require_choice("direction", direction, _DIRECTIONS)
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.num_directions = num_layers, _DIRECTIONS[direction]
        self.time_major, self.dropout = time_major, dropout
        named_attrs = {f"{name}_attr": attr for name, attr in zip(_WEIGHTS, attrs)}
        runner: Any = BiRNN if self.num_directions == 2 else RNN
        for _ in range(num_layers):
            cells = [
                make_cell(input_size, hidden_size, **named_attrs)
                for _ in range(self.num_directions)
            ]
            self.append(runner(*cells, time_major=time_major))
            input_size = self.num_directions * (cells[0].proj_size or hidden_size)
        self.could_use_cudnn = not any(cell.proj_size for cell in self._cells())
        """Whether the stack runs as one op, which takes only the weights from the cells."""
        # Checkpoints have each parameter under a flat name too. Paddle assigns those names in
        # order, so they do not describe their parameters if a bias is off or there is a projection.
        biases = [kind for kind, attr in zip(_WEIGHTS[2:], attrs[2:]) if attr is not False]
        self._flat_names = [
            f"{kind}_l{layer}{suffix}"
            for layer in range(num_layers)
            for suffix in ("", "_reverse")[: self.num_directions]
            for kind in (*_WEIGHTS[:2], *biases)
        ]
        for name, parameter in zip(self._flat_names, self.parameters()):
            self.add_parameter(name, parameter)

    def _cells(self) -> list[Any]:
        return [cell for layer in self for cell in layer.children()]

    def flatten_parameters(self) -> None:
        """Give the cells the parameters that are now under the flat names."""
        slots = [(cell, name) for cell in self._cells() for name in cell._parameters]
        for flat_name, (cell, name) in zip(self._flat_names, slots):
            setattr(cell, name, getattr(self, flat_name))

    def forward(
        self, inputs: Tensor, initial_states: Any = None, sequence_length: Tensor | None = None
    ) -> tuple[Tensor, Any]:
        """Return the last layer's outputs, [batch, time, directions * size], and the last states.

        Args:
            inputs: [batch, time, input_size]. With `time_major`, time comes first here and in the
                outputs.
            initial_states: [layers * directions, batch, size], or for an LSTM a pair of them. None
                means zeros.
            sequence_length: Each sequence's length, [batch]. Past it, the state stays as it is.
                None means that all are full.
        """
        require_rank(inputs, "inputs", 3)
        cells, states = self._cells(), leaves(initial_states)
        if initial_states is None:
            batch = sizes(inputs)[1 if self.time_major else 0]
            states = [
                zeros([len(cells), batch, n], inputs.dtype) for n in leaves(cells[0].state_shape)
            ]
        run = self._cudnn_impl if self.could_use_cudnn else self._run_stepwise
        return run(inputs, states, sequence_length)

    def _cudnn_impl(
        self, x: Tensor, states: list[Tensor], lengths: Tensor | None
    ) -> tuple[Tensor, Any]:
        """The whole stack as the op `rnn`, on any device. The name is Paddle's."""
        cells, groups = self._cells(), (_WEIGHTS[:2], _WEIGHTS[2:])
        out, _, states = _C_ops.rnn(
            x if self.time_major else swap_batch_and_time(x),
            states,
            [getattr(cell, name) for group in groups for cell in cells for name in group],
            lengths,
            None,
            self.dropout,
            self.num_directions == 2,
            self.input_size,
            self.hidden_size,
            self.num_layers,
            self.mode,
            is_test=not self.training,
        )
        return out if self.time_major else swap_batch_and_time(out), _one_or_tuple(states)

    def _run_stepwise(
        self, x: Tensor, states: list[Tensor], lengths: Tensor | None
    ) -> tuple[Tensor, Any]:
        """Call the cells one step at a time, which also serves cells that the op lacks."""
        starts = (_one_or_tuple([s[cell] for s in states]) for cell in range(len(self._cells())))
        finals: list[Tensor] = []
        for depth, layer in enumerate(self):
            x = F.dropout(x, self.dropout, training=self.training) if depth else x
            start = (next(starts), next(starts)) if self.num_directions == 2 else next(starts)
            x, final = layer(x, start, lengths)
            finals += leaves(final)
        return x, _one_or_tuple([stack(finals[i :: len(states)]) for i in range(len(states))])

    def extra_repr(self) -> str:
        usual = {"num_layers": 1, "time_major": False, "dropout": 0}
        given = [f"{k}={vars(self)[k]}" for k, value in usual.items() if vars(self)[k] != value]
        return ", ".join(map(str, [self.input_size, self.hidden_size, *given]))


@args_from(_STACK_ARGS, SimpleRNNCell)
class SimpleRNN(RNNBase):
    """A stack of recurrent layers made of `SimpleRNNCell`s."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        activation: str = "tanh",
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        layout = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        make_cell = partial(SimpleRNNCell, activation=activation)
        super().__init__(f"RNN_{activation.upper()}", make_cell, *layout, *attrs)
        self.activation = activation


@args_from(_STACK_ARGS, LSTMCell)
class LSTM(RNNBase):
    """A stack of recurrent layers made of `LSTMCell`s. Its state is a pair."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        proj_size: int = 0,
        name: str | None = None,
    ) -> None:
        layout = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("LSTM", partial(LSTMCell, proj_size=proj_size), *layout, *attrs)
        self.proj_size = proj_size


@args_from(_STACK_ARGS, GRUCell)
class GRU(RNNBase):
    """A stack of recurrent layers made of `GRUCell`s."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        layout = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("GRU", GRUCell, *layout, *attrs)
