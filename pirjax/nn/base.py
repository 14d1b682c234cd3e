"""`Layer`, the base class of all layers: calling, hooks, training modes and printing."""

from __future__ import annotations

import re
import textwrap
from collections import OrderedDict
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Self

from pirjax._notebook import ShownInNotebooks
from pirjax.compiler.dtypes import DTypeLike, get_default_dtype
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import Tensor, current_mode, unique_name
from pirjax.nn.conversions import Conversions
from pirjax.nn.hooks import Hook, Hooks, call_with_hooks
from pirjax.nn.initializer import Initializer
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.nn.state_dicts import StateDicts
from pirjax.runtime import DeviceLike

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def _undefined(self: Layer, *inputs: Any, **kwargs: Any) -> Any:
    """Compute the layer's outputs. A subclass must define it, and users call the layer itself.

    Args:
        *inputs: The positional arguments of the call, after any pre-hooks.
        **kwargs: Its keyword arguments.
    """
    raise UnsupportedError(f"{type(self).__name__} does not define forward")


class Layer(StateDicts, Conversions, ShownInNotebooks):
    """A function with parameters, buffers and sublayers. Subclasses define `forward`.

    Parameters and layers that are assigned as attributes are registered under that name. Other
    tensors become buffers that the state dict leaves out.

    Args:
        name_scope: Starts the layer's `full_name`, and so its parameters' names. None means the
            class's name in snake case.
        dtype: Is kept as `_dtype`, for a subclass to make its parameters with.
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
        """The name scope with a serial number, such as "linear_0"."""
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
        """Create a parameter. Assigning it to an attribute then registers it.

        Args:
            shape: Its sizes, which must all be fixed.
            attr: A `ParamAttr`, or just its name, initializer or regularizer. With False, the
                result is None.
            dtype: Its element type. None means the default float type.
            is_bias: Start from zeros by default, and be named `<layer>.b_<n>`. Otherwise the
                default is `XavierUniform`, and the name is `<layer>.w_<n>`.
            default_initializer: Replaces that default, unless `attr` or `set_global_initializer`
                gives an initializer.
            device: Where it is stored. None means the current device.
        """
        settings = attr, dtype, is_bias, default_initializer, device
        return None if attr is False else new_parameter(self._full_name, shape, *settings)

    def create_tensor(
        self, name: str | None = None, persistable: bool | None = None, dtype: Any = None
    ) -> Tensor:
        """Create an empty tensor that is named after this layer, for `assign` to fill.

        Args:
            persistable: Sets the tensor's flag of that name. None means False.
            dtype: Its element type. None means the default float type.
        """
        tensor = Tensor((), dtype)
        tensor.name = f"{self._full_name}.{name or unique_name('_generated_var')}"
        tensor.persistable = bool(persistable)
        return tensor

    create_variable = create_tensor

    # Calling

    forward: Callable[..., Any] = _undefined

    def __call__(self, /, *inputs: Any, **kwargs: Any) -> Any:
        self.guard_trace()
        mode = current_mode()
        with mode.calling_layer(self):
            if self._forward_pre_hooks or self._forward_post_hooks or self._needs_building():
                return self._dygraph_call_func(*inputs, **kwargs)
            return mode.convert(self.forward)(*inputs, **kwargs)

    def _dygraph_call_func(self, /, *inputs: Any, **kwargs: Any) -> Any:
        """The slow path of a call, which runs the hooks. A subclass may override it."""
        return call_with_hooks(self, inputs, kwargs)

    def _build_once(self, *inputs: Any, **kwargs: Any) -> None:
        """A subclass may make its parameters here. It is given the first call's arguments."""

    def _needs_building(self) -> bool:
        return type(self)._build_once is not Layer._build_once and not self._built

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> Hook:
        """Call a function before each `forward`.

        Args:
            hook: Is called as `hook(layer, inputs)`, with a tuple of the positional arguments. It
                may return new ones.
            prepend: Run it before the hooks that are already registered, not after them.
            with_kwargs: Call it as `hook(layer, inputs, kwargs)`. It then returns None or a new
                pair `(inputs, kwargs)`.

        Returns:
            A handle whose `remove()` unregisters the hook.
        """
        return Hook(self, self._forward_pre_hooks, with_kwargs).install(hook, prepend)

    def register_forward_post_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> Hook:
        """Call a function after each `forward`.

        Args:
            hook: Is called as `hook(layer, inputs, outputs)`. It may return new outputs.
            prepend: Run it before the hooks that are already registered, not after them.
            with_kwargs: Call it as `hook(layer, inputs, kwargs, outputs)`.
            always_call: Call it even if `forward` or an earlier hook raises. If `forward` has not
                returned, `outputs` is None.

        Returns:
            A handle whose `remove()` unregisters the hook.
        """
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
