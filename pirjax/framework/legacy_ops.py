"""Calling an op as Paddle 2 did, by its legacy name and slots. The translator gives its meaning."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Any

from pirjax.compiler.dtypes import DType, DTypeLike, get_default_dtype
from pirjax.compiler.formats.legacy import translate_op
from pirjax.compiler.formats.messages import ELEMENT_CODES
from pirjax.compiler.ir import type_of
from pirjax.compiler.nests import listed
from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import Tensor, as_tensor, current_mode, write
from pirjax.frontend.tracing.replay import replay
from pirjax.tensor import zeros


def call_legacy_op(
    type: str, inputs: Mapping[str, Any], outputs: Mapping[str, int], attrs: Mapping[str, Any]
) -> dict[str, list[Tensor]]:
    """The tensors of each output slot that the op sets, given how many each slot is to have."""
    tensors = {slot: list(map(as_tensor, listed(given))) for slot, given in inputs.items()}
    types: Any = {slot: [type_of(x.meta) for x in xs] for slot, xs in tensors.items() if xs}
    plain = {name: ELEMENT_CODES[x] if isinstance(x, DType) else x for name, x in attrs.items()}
    program, results = translate_op(type, types, outputs, plain)
    env = dict(zip(program.inputs, chain(*tensors.values())))
    replay(current_mode(), program.global_block(), env)  # type: ignore[arg-type]
    return {slot: [env[value] for value in values] for slot, values in results.items()}


class LayerHelper:
    """Adds legacy ops to the program that is being built, or runs them at once.

    Args:
        layer_type: The name of the function that uses it.
        **kwargs: That function's arguments, for `input` and `input_dtype`.
    """

    get_default_dtype = staticmethod(get_default_dtype)

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs

    def multiple_input(self, input_param_name: str = "input") -> list[Tensor]:
        """The tensors that the function was given under a name."""
        return listed(self.kwargs.get(input_param_name))

    def input(self, input_param_name: str = "input") -> Tensor:
        """The one tensor that the function was given under a name."""
        if len(found := self.multiple_input(input_param_name)) != 1:
            raise ArgumentError(f"{self.layer_type} takes one {input_param_name}, not {len(found)}")
        return found[0]

    def input_dtype(self, input_param_name: str = "input") -> DType | None:
        """The element type that those tensors share."""
        if len(found := {x.dtype for x in self.multiple_input(input_param_name)}) > 1:
            raise DTypeError(f"{self.layer_type}: the types of {input_param_name} differ: {found}")
        return next(iter(found), None)

    def create_variable_for_type_inference(
        self, dtype: DTypeLike | None, stop_gradient: bool = False
    ) -> Tensor:
        """An empty tensor, to be given to `append_op` as an output."""
        variable = zeros([0], dtype)
        variable._blocks_gradient = stop_gradient  # type: ignore[attr-defined]
        return variable

    def append_op(
        self,
        type: str,
        inputs: Mapping[str, Any] | None = None,
        outputs: Mapping[str, Any] | None = None,
        attrs: Mapping[str, Any] | None = None,
    ) -> None:
        """Call an op, and write its results to the tensors in `outputs`."""
        targets = {slot: listed(given) for slot, given in (outputs or {}).items()}
        counts = {slot: len(items) for slot, items in targets.items() if items}
        for slot, results in call_legacy_op(type, inputs or {}, counts, attrs or {}).items():
            for target, result in zip(targets[slot], results):
                is_cut = getattr(target, "_blocks_gradient", False)
                write(target, result.detach() if is_cut else result)
