"""The base class of layers."""

from __future__ import annotations

import itertools
import re
import textwrap
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

from pirjax.backend import DeviceLike
from pirjax.dispatch import STATE, Parameter, Tensor, TracedTensor, unique_name
from pirjax.dtypes import DTypeLike
from pirjax.errors import ArgumentError, DTypeError, PirjaxError, ShapeError, TracingError
from pirjax.nn.initializer import Initializer
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.symbolic import format_shape

L = TypeVar("L", bound="Layer")
_REGISTRIES = ("_parameters", "_buffers", "_sub_layers")
_TICKETS = itertools.count()


class HookHandle:
    def __init__(self, layer: Layer, hooks: dict[int, Any], hook: Callable[..., Any]) -> None:
        self._layer, self._hooks, self._key = layer, hooks, next(_TICKETS)
        hooks[self._key] = hook
        layer._note_change()

    def remove(self) -> None:
        self._hooks.pop(self._key, None)
        self._layer._note_change()


class Layer:
    """A function with parameters, buffers and sublayers. Subclasses define `forward`.

    Parameters and layers that are assigned as attributes are registered under that name.
    """

    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _sub_layers: dict[str, Layer | None]
    _version: int

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = "float32") -> None:
        vars(self).update({registry: {} for registry in _REGISTRIES})
        snake_case = re.sub(
            r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", type(self).__name__
        ).lower()
        self.training = True
        self._dtype = dtype
        self._full_name = unique_name(name_scope or snake_case)
        self._forward_pre_hooks: dict[int, Callable[..., Any]] = {}
        self._forward_post_hooks: dict[int, Callable[..., Any]] = {}

    # Calling

    forward: Callable[..., Any]

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        self.guard_trace()
        for hook in list(self._forward_pre_hooks.values()):
            if (replaced := hook(self, inputs)) is not None:
                inputs = replaced if isinstance(replaced, tuple) else (replaced,)
        outputs = self.forward(*inputs, **kwargs)
        for hook in list(self._forward_post_hooks.values()):
            if (replaced := hook(self, inputs, outputs)) is not None:
                outputs = replaced
        return outputs

    def guard_trace(self) -> None:
        """Tie the trace in progress, if any, to this layer's mode and attributes."""
        if STATE.trace is not None:
            STATE.trace.guards[id(self)] = lambda: (self.training, self._version)

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> HookHandle:
        """`hook(layer, inputs)` may return new inputs."""
        return HookHandle(self, self._forward_pre_hooks, hook)

    def register_forward_post_hook(self, hook: Callable[..., Any]) -> HookHandle:
        """`hook(layer, inputs, outputs)` may return new outputs."""
        return HookHandle(self, self._forward_post_hooks, hook)

    def train(self) -> Self:
        return self.apply(lambda layer: setattr(layer, "training", True))

    def eval(self) -> Self:
        return self.apply(lambda layer: setattr(layer, "training", False))

    def apply(self, fn: Callable[[Layer], object]) -> Self:
        """Call `fn` on every sublayer, innermost first, and then on this layer."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Registering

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

    def add_parameter(self, name: str, parameter: Parameter | None) -> Parameter | None:
        self._register("_parameters", name, parameter, Parameter)
        return parameter

    def add_sublayer(self, name: str, sublayer: L) -> L:
        self._register("_sub_layers", name, sublayer, Layer)
        return sublayer

    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """Keep a tensor that is not trained. A persistable one is part of the state dict."""
        self._register("_buffers", name, tensor, Tensor)
        if tensor is not None:
            tensor.persistable = persistable

    def _register(self, registry: str, name: str, item: Any, cls: type) -> None:
        if registry not in vars(self):
            raise ArgumentError(f"{type(self).__name__} must call super().__init__() first")
        if item is not None and not isinstance(item, cls):
            raise DTypeError(f"{name} must be a {cls.__name__} or None, not {type(item).__name__}")
        for other in (vars(self), *(vars(self)[r] for r in _REGISTRIES if r != registry)):
            other.pop(name, None)
        vars(self)[registry][name] = item
        self._note_change()

    def _note_change(self) -> None:
        vars(self)["_version"] = next(_TICKETS)

    def __setattr__(self, name: str, value: Any) -> None:
        fields = vars(self)
        if isinstance(value, TracedTensor) and STATE.trace and STATE.trace.mode != "static":
            self._store_traced(name, value)
        elif isinstance(value, Parameter) or name in fields.get("_parameters", ()):
            self.add_parameter(name, value)
        elif isinstance(value, Layer) or name in fields.get("_sub_layers", ()):
            self.add_sublayer(name, value)
        elif name in fields.get("_buffers", ()):
            self.register_buffer(name, value, getattr(self._buffers[name], "persistable", True))
        else:
            if name != "training" and fields.get(name, self) is not value:
                self._note_change()
            super().__setattr__(name, value)

    def _store_traced(self, name: str, value: TracedTensor) -> None:
        """The program outlives the trace, so an assignment in `forward` must become a write."""
        target = getattr(self, name, None)
        if isinstance(target, Tensor) and target.meta.like() == value.meta.like():
            target.set_value(value)
        else:
            raise TracingError(
                f"a program cannot assign to the attribute {name} of a layer",
                hint="return the value, or register a buffer of its shape and type to hold it",
            )

    def __getattr__(self, name: str) -> Any:
        for registry in _REGISTRIES:
            if name in vars(self).get(registry, ()):
                return vars(self)[registry][name]
        hint = "" if "_parameters" in vars(self) else "; it must call super().__init__() first"
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}{hint}")

    def __delattr__(self, name: str) -> None:
        owner = next((vars(self)[r] for r in _REGISTRIES if name in vars(self)[r]), None)
        if owner is None:
            super().__delattr__(name)
        else:
            del owner[name]
        self._note_change()

    # Listing

    def full_name(self) -> str:
        return self._full_name

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        return _distinct(
            (name, layer) for name, layer in self._sub_layers.items() if layer is not None
        )

    def children(self) -> Iterator[Layer]:
        return (layer for _, layer in self.named_children())

    def named_sublayers(
        self, prefix: str = "", include_self: bool = False
    ) -> Iterator[tuple[str, Layer]]:
        return itertools.islice(_distinct(self._walk(prefix)), 0 if include_self else 1, None)

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        return _distinct(self._members(["_parameters"], prefix, include_sublayers))

    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return _distinct(self._members(["_buffers"], prefix, include_sublayers))

    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    def _walk(self, prefix: str, ancestors: tuple[Layer, ...] = ()) -> Iterator[tuple[str, Layer]]:
        yield prefix, self
        for name, layer in self._sub_layers.items():
            if layer is not None and layer not in (self, *ancestors):
                yield from layer._walk(_joined(prefix, name), (self, *ancestors))

    def _members(
        self, registries: list[str], prefix: str, include_sublayers: bool
    ) -> Iterator[tuple[str, Any]]:
        for path, layer in self._walk(prefix) if include_sublayers else [(prefix, self)]:
            for registry in registries:
                items = vars(layer)[registry].items()
                yield from ((_joined(path, name), item) for name, item in items if item is not None)

    # State

    def state_dict(self, *, include_sublayers: bool = True) -> OrderedDict[str, Tensor]:
        """The parameters and persistable buffers, by their paths."""
        members = self._members(["_parameters", "_buffers"], "", include_sublayers)
        return OrderedDict((name, tensor) for name, tensor in members if tensor.persistable)

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Copy values in, and return the missing and the unexpected keys, with a warning if any.

        A value that does not fit raises before anything has changed.
        """
        own = {path if use_structured_name else t.name: t for path, t in self.state_dict().items()}
        values = {key: _fitted(key, state_dict[key], own[key]) for key in own if key in state_dict}
        for key, value in values.items():
            own[key].set_value(value)
        missing = [key for key in own if key not in state_dict]
        unexpected = [key for key in state_dict if key not in own]
        if missing or unexpected:
            warnings.warn(
                f"state dict: missing keys {missing}, unexpected keys {unexpected}", stacklevel=2
            )
        return missing, unexpected

    set_dict = load_dict = set_state_dict

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        children = "".join(f"({name}): {layer!r}\n" for name, layer in self._sub_layers.items())
        body = "\n" + textwrap.indent(children, "  ") if children else ""
        return f"{type(self).__name__}({self.extra_repr()}{body})"


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """A shared item is listed under its first name only."""
    first: dict[int, tuple[str, Any]] = {}
    for name, item in named:
        first.setdefault(id(item), (name, item))
    return iter(first.values())


def _fitted(key: str, value: Any, target: Tensor) -> Tensor:
    try:
        tensor = Tensor(value.payload if isinstance(value, Tensor) else value, target.dtype)
    except PirjaxError as error:
        raise error.within(f"in the state dict's {key}") from None
    if tensor.shape != target.shape:
        shapes = format_shape(target.shape), format_shape(tensor.shape)
        raise ShapeError(f"{key} has shape {shapes[0]}, but the state dict's has {shapes[1]}")
    return tensor
