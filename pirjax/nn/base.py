"""The base class of layers."""

from __future__ import annotations

import re
import textwrap
from collections import OrderedDict
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Self

from pirjax.compiler.dtypes import DTypeLike, get_default_dtype
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import Tensor, unique_name
from pirjax.nn.conversions import Conversions
from pirjax.nn.hooks import Hook, Hooks, call_with_hooks
from pirjax.nn.initializer import Initializer
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.nn.state_dicts import StateDicts
from pirjax.runtime import DeviceLike

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def _undefined(self: Layer, *inputs: Any, **kwargs: Any) -> Any:
    raise UnsupportedError(f"{type(self).__name__} does not define forward")


class Layer(StateDicts, Conversions):
    """A function with parameters, buffers and sublayers. Subclasses define `forward`.

    Parameters and layers that are assigned as attributes are registered under that name. Other
    tensors become buffers that the state dict leaves out.
    """

    _built = False
    _helper = SimpleNamespace(get_default_dtype=get_default_dtype)
    """Private in Paddle, but its model libraries ask it for the default type."""

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = "float32") -> None:
        super().__init__()
        self._dtype = dtype
        scope = name_scope or _WORD_BOUNDARY.sub("_", type(self).__name__).lower()
        self._full_name = unique_name(scope)
        self._forward_pre_hooks: Hooks = OrderedDict()
        self._forward_post_hooks: Hooks = OrderedDict()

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
        settings = attr, dtype, is_bias, default_initializer, device
        return None if attr is False else new_parameter(self._full_name, shape, *settings)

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
        if self._forward_pre_hooks or self._forward_post_hooks or self._needs_building():
            return self._dygraph_call_func(*inputs, **kwargs)
        return self.forward(*inputs, **kwargs)

    def _dygraph_call_func(self, /, *inputs: Any, **kwargs: Any) -> Any:
        return call_with_hooks(self, inputs, kwargs)

    def _build_once(self, *inputs: Any, **kwargs: Any) -> None:
        """A subclass may make its parameters here. It is given the first call's arguments."""

    def _needs_building(self) -> bool:
        return type(self)._build_once is not Layer._build_once and not self._built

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
