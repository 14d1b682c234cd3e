"""Listing a layer's parameters and buffers in a state dict, and loading them from one."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from pirjax.compiler.symbolic import format_shape
from pirjax.errors import PirjaxError, StateDictError, UnsupportedError
from pirjax.frontend import Tensor, to_device
from pirjax.nn.hooks import Hook, Hooks
from pirjax.nn.members import Members

StateDict: TypeAlias = dict[str, Tensor]


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


class StateDicts(Members):
    """The part of `Layer` that lists and loads its parameters and buffers."""

    def __init__(self) -> None:
        super().__init__()
        self._state_dict_hooks: Hooks = OrderedDict()

    def state_dict(self, *args: Any, **kwargs: Any) -> StateDict:
        """Return the parameters and persistable buffers by their dotted paths.

        A shared tensor appears under each of its paths. The arguments are Paddle's, or PyTorch's if
        there is a `prefix` keyword or the second argument is a string:

            state_dict(destination=None, include_sublayers=True, structured_name_prefix="",
                       use_hook=True, keep_vars=True)
            state_dict(destination=None, prefix="", keep_vars=False)

        Args:
            *args: `destination` is a dict to fill and return in place of a new one. With
                `include_sublayers` False, only this layer's own tensors are listed. Either prefix
                is put before each key as it is, with no dot. With `use_hook` False, the hooks of
                `register_state_dict_hook` are skipped. With `keep_vars` False, the values are
                detached tensors, and not the layer's own.
            **kwargs: The same arguments, by name.
        """
        has_prefix = "prefix" in kwargs or any(isinstance(arg, str) for arg in args[1:2])
        return (self._torch_state if has_prefix else self._paddle_state)(*args, **kwargs)

    def _paddle_state(
        self,
        destination: StateDict | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> StateDict:
        return self._state_dict_impl(
            destination, include_sublayers, structured_name_prefix, False, use_hook, keep_vars
        )

    def _state_dict_impl(
        self,
        destination: StateDict | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        include_non_persistable_buffer: bool = False,
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> StateDict:
        """Saving and loading call this for each sublayer, so a subclass can change its part."""
        state = OrderedDict() if destination is None else destination
        prefix = structured_name_prefix
        transient = () if include_non_persistable_buffer else self._non_persistable_buffer_names_set
        buffers = {name: tensor for name, tensor in self._buffers.items() if name not in transient}
        for name, tensor in [*self._parameters.items(), *buffers.items()]:
            if tensor is not None:
                state[prefix + name] = tensor if keep_vars else tensor.detach()
        for name, layer in self._sub_layers.items() if include_sublayers else ():
            if layer is not None:
                options = include_non_persistable_buffer, use_hook, keep_vars
                found = layer._state_dict_impl(state, True, f"{prefix}{name}.", *options)
                if found is not state:  # A hook or a subclass has made another dict.
                    state.update(found)
        for hook in self._state_dict_hooks.values() if use_hook else ():
            state = state if (result := hook(state)) is None else result
        return state

    def _torch_state(
        self, destination: StateDict | None = None, prefix: str = "", keep_vars: bool = False
    ) -> StateDict:
        return self._paddle_state(destination, True, prefix, True, keep_vars)

    def register_state_dict_hook(self, hook: Callable[[StateDict], StateDict | None]) -> Hook:
        return Hook(self, self._state_dict_hooks).install(hook)

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> IncompatibleKeys:
        """Copy values into the parameters and buffers. Each that gets none causes a warning.

        Args:
            state_dict: Tensors or arrays by their dotted paths. They are cast to the types of the
                layer's tensors.
            use_structured_name: If False, the keys are the tensors' own names, such as
                "linear_0.w_0".

        Returns:
            The missing keys and the unexpected keys. A value of the wrong shape is left out, and
            its key is in both lists.
        """
        own = self._state_dict_impl(use_hook=False)
        own = own if use_structured_name else {tensor.name: tensor for tensor in own.values()}
        values, reasons = {}, dict.fromkeys(own, "is not found in the provided dict.")
        for key in filter(state_dict.__contains__, own):
            value = _as_value(key, state_dict[key], own[key])
            if value.shape == own[key].shape:
                values[key] = value
            else:
                wanted, given = format_shape(own[key].shape), format_shape(value.shape)
                reasons[key] = f"receives a shape {given}, but the expected shape is {wanted}."
        for key, value in values.items():
            own[key].set_value(value)
        missing = [key for key in own if key not in values]
        for key in missing:  # Libraries filter these warnings by Paddle's words.
            warnings.warn(f"Skip loading for {key}. {key} {reasons[key]}", stacklevel=2)
        return IncompatibleKeys(missing, [key for key in state_dict if key not in values])

    set_dict = load_dict = set_state_dict

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """`set_state_dict` with PyTorch's arguments.

        Args:
            state_dict: Tensors or arrays by their dotted paths. They are cast to the types of the
                layer's tensors.
            strict: Raise `StateDictError` if any key does not match, after loading those that do.
            assign: Must be False: values are always copied in.
        """
        if assign:
            raise UnsupportedError("load_state_dict copies values in; it cannot assign tensors")
        keys = self.set_state_dict(state_dict)
        if strict and any(keys):
            raise StateDictError("state dict: missing keys {}, unexpected keys {}".format(*keys))
        return keys


def _as_value(key: str, value: Any, target: Tensor) -> Tensor:
    try:
        return Tensor.holding(to_device(getattr(value, "payload", value), target.dtype))
    except PirjaxError as error:
        raise error.within(f"in the state dict's {key}") from None
