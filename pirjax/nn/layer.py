"""The base class of layers."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple, Self, TypeAlias

from pirjax.backend import DeviceLike
from pirjax.dispatch import Tensor, unique_name
from pirjax.dispatch.tensor import to_device
from pirjax.dtypes import DTypeLike, Kind, as_dtype, get_default_dtype
from pirjax.errors import ArgumentError, PirjaxError, StateDictError, UnsupportedError
from pirjax.nn.hooks import Hook, Hooks, call_with_hooks
from pirjax.nn.initializer import Initializer
from pirjax.nn.members import Members
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.symbolic import format_shape

StateDict: TypeAlias = dict[str, Tensor]
Classes: TypeAlias = type | Sequence[type] | None
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


def _undefined(layer: Layer, *inputs: Any, **kwargs: Any) -> Any:
    raise UnsupportedError(f"{type(layer).__name__} does not define forward")


class Layer(Members):
    """A function with parameters, buffers and sublayers. Subclasses define `forward`.

    Parameters and layers that are assigned as attributes are registered under that name. Other
    tensors become buffers that the state dict leaves out.
    """

    _helper = SimpleNamespace(get_default_dtype=get_default_dtype)
    """Private in Paddle, but its model libraries ask it for the default type."""

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = "float32") -> None:
        super().__init__()
        self._dtype = dtype
        scope = name_scope or _WORD_BOUNDARY.sub("_", type(self).__name__).lower()
        self._full_name = unique_name(scope)
        self._forward_pre_hooks: Hooks = OrderedDict()
        self._forward_post_hooks: Hooks = OrderedDict()
        self._state_dict_hooks: Hooks = OrderedDict()

    def full_name(self) -> str:
        return self._full_name

    def create_parameter(
        self,
        shape: Sequence[int],
        attr: AttrLike = None,
        dtype: DTypeLike | None = None,
        is_bias: bool = False,
        default_initializer: Initializer | None = None,
        device: DeviceLike = None,
    ) -> Any:
        """A new parameter, to be assigned to an attribute. `attr=False` gives None."""
        if attr is False:
            return None
        return new_parameter(
            self._full_name, shape, attr, dtype, is_bias, default_initializer, device
        )

    def create_tensor(
        self, name: str | None = None, persistable: bool | None = None, dtype: Any = None
    ) -> Tensor:
        """An empty tensor named after this layer, for `assign` to fill."""
        tensor = Tensor((), dtype)
        tensor.name = f"{self._full_name}.{name or unique_name('_generated_var')}"
        tensor.persistable = bool(persistable)
        return tensor

    create_variable = create_tensor

    # Calling

    forward: Callable[..., Any] = _undefined

    def __call__(self, /, *inputs: Any, **kwargs: Any) -> Any:
        self.guard_trace()
        if self._forward_pre_hooks or self._forward_post_hooks:
            return call_with_hooks(self, inputs, kwargs)
        return self.forward(*inputs, **kwargs)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> Hook:
        """`hook(layer, inputs[, kwargs])` may return new ones."""
        return Hook(self, self._forward_pre_hooks, with_kwargs).install(hook, prepend)

    def register_forward_post_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> Hook:
        """`hook(layer, inputs[, kwargs], outputs)` may return new outputs."""
        return Hook(self, self._forward_post_hooks, with_kwargs, always_call).install(hook, prepend)

    register_forward_hook = register_forward_post_hook

    # Training

    def train(self, mode: bool = True) -> Self:
        if not isinstance(mode, bool):
            raise ArgumentError(f"mode must be True or False, not {mode!r}")
        for layer in self.modules():
            layer.training = mode
        return self

    def eval(self) -> Self:
        Layer.train(self, False)
        return self

    def apply(self, fn: Callable[[Layer], object]) -> Self:
        """Call `fn` on every sublayer, innermost first, and then on this layer."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.trainable = requires_grad
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            if parameter.trainable:
                parameter.clear_gradient(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(not set_to_none)

    # State dicts

    def state_dict(self, *args: Any, **kwargs: Any) -> StateDict:
        """The parameters and persistable buffers by their paths; a shared one under each of them.

        It takes the arguments of `_paddle_state` or, if given a `prefix`, those of `_torch_state`.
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
        state = OrderedDict() if destination is None else destination
        prefix = structured_name_prefix
        transient = self._non_persistable_buffer_names_set
        buffers = {name: tensor for name, tensor in self._buffers.items() if name not in transient}
        for name, tensor in [*self._parameters.items(), *buffers.items()]:
            if tensor is not None:
                state[prefix + name] = tensor if keep_vars else tensor.detach()
        for name, layer in self._sub_layers.items() if include_sublayers else ():
            if layer is not None:
                layer._paddle_state(state, True, f"{prefix}{name}.", use_hook, keep_vars)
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
        """Copy values in, and return the missing and the unexpected keys, with a warning if any.

        A value of the wrong shape is left out, and its key counts as both.
        """
        own = self._paddle_state(use_hook=False)
        own = own if use_structured_name else {tensor.name: tensor for tensor in own.values()}
        values = {
            key: _as_value(key, state_dict[key], own[key]) for key in own if key in state_dict
        }
        misfits = [
            f"{key} has shape {format_shape(own[key].shape)}, not {format_shape(value.shape)}"
            for key, value in values.items()
            if value.shape != own[key].shape
        ]
        values = {key: value for key, value in values.items() if value.shape == own[key].shape}
        for key, value in values.items():
            own[key].set_value(value)
        keys = IncompatibleKeys(
            *([k for k in side if k not in values] for side in (own, state_dict))
        )
        if any(keys):
            warnings.warn("; ".join([_complaint(keys), *misfits]), stacklevel=2)
        return keys

    set_dict = load_dict = set_state_dict

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """`set_state_dict`, after which keys that do not match are an error if `strict`."""
        if assign:
            raise UnsupportedError("load_state_dict copies values in; it cannot assign tensors")
        keys = self.set_state_dict(state_dict)
        if strict and any(keys):
            raise StateDictError(_complaint(keys))
        return keys

    # Element types and devices

    def to(
        self,
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> Self:
        """Move and cast all parameters, gradients and buffers. A use always waits for the copy."""
        for layer in self.modules():
            layer._convert([*layer.parameters(False), *layer.buffers(False)], dtype, device)
        return self

    def cpu(self) -> Self:
        return self.to("cpu")

    def cuda(self, device: DeviceLike | int = None) -> Self:
        return self.to(f"gpu:{device or 0}" if isinstance(device, int | None) else device)

    def type(self, dst_type: DTypeLike) -> Self:
        return self.to(dtype=as_dtype(dst_type))

    def double(self) -> Self:
        return self.type("float64")

    def half(self) -> Self:
        return self.type("float16")

    def astype(self, dtype: DTypeLike) -> Self:
        """Cast the parameters, and leave the buffers."""
        for layer in self.modules():
            layer._convert(layer.parameters(False), as_dtype(dtype))
        return self

    def float(self, excluded_layers: Classes = None) -> Self:
        """Cast the floats to float32, except in layers of exactly these classes."""
        return self._cast_floats("float32", excluded_layers or ())

    def float16(self, excluded_layers: Classes = None) -> Self:
        """Like `float`. By default it leaves out the class `BatchNorm`."""
        return self._cast_floats("float16", excluded_layers)

    def bfloat16(self, excluded_layers: Classes = None) -> Self:
        """Like `float16`."""
        return self._cast_floats("bfloat16", excluded_layers)

    def _cast_floats(self, dtype: str, excluded: Classes) -> Self:
        from pirjax.nn import BatchNorm

        excluded = BatchNorm if excluded is None else excluded
        classes = excluded if isinstance(excluded, Sequence) else [excluded]
        for layer in self.modules():
            if type(layer) not in classes:
                tensors = *layer.parameters(False), *layer.buffers(False)
                layer._convert([t for t in tensors if t.dtype.kind is Kind.FLOAT], dtype)
        return self

    def _convert(
        self, tensors: Sequence[Tensor], dtype: DTypeLike | None, device: DeviceLike = None
    ) -> None:
        for tensor in [*tensors, *(t.grad for t in tensors if t.grad is not None)]:
            tensor.hold(to_device(tensor.payload, dtype, device))
        self._dtype = dtype or self._dtype
        self._note_change()

    # Printing

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        own = self.extra_repr()
        children = "\n".join(f"({name}): {layer!r}" for name, layer in self._sub_layers.items())
        body = (_indented(own) if "\n" in own else own) + (children and _indented(children))
        return f"{type(self).__name__}({body})"


def _indented(text: str) -> str:
    return f"\n{textwrap.indent(text, '  ')}\n"


def _complaint(keys: IncompatibleKeys) -> str:
    return "state dict: missing keys {}, unexpected keys {}".format(*keys)


def _as_value(key: str, value: Any, target: Tensor) -> Tensor:
    try:
        return Tensor.holding(to_device(getattr(value, "payload", value), target.dtype))
    except PirjaxError as error:
        raise error.within(f"in the state dict's {key}") from None
