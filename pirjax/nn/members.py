"""The tree of a layer's parameters, buffers and sublayers: registering, finding and listing."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

from pirjax.errors import ArgumentError, DTypeError, MemberError, TracingError
from pirjax.frontend import Parameter, Tensor, TracedTensor, current_mode, write
from pirjax.tensor.conventions import aliased

T = TypeVar("T")
Sublayer: TypeAlias = Any
"""Any subclass of `Layer`, whose own attributes callers go on to use."""
_REGISTRIES = ("_parameters", "_buffers", "_sub_layers")
_VERSIONS = itertools.count()
_recursive = aliased(include_sublayers="recurse")


class Members:
    """The part of `Layer` that keeps what is assigned to its attributes."""

    training: bool
    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _sub_layers: dict[str, Sublayer | None]
    _derived: dict[str, Callable[[Any], Tensor]]
    """Attributes that are computed from the layer whenever they are read."""
    _version: int
    """Changes whenever a member or an attribute does, which invalidates the layer's traces."""

    def __init__(self) -> None:
        vars(self).update({registry: {} for registry in (*_REGISTRIES, "_derived")})
        self._non_persistable_buffer_names_set: set[str] = set()
        self.training = True

    # What a trace depends on

    def guard_trace(self) -> None:
        """Make the current trace depend on this layer's mode, attributes and frozen tensors."""
        current_mode().guard(self, self._trace_key)

    def _trace_key(self) -> Any:
        tensors = *self._parameters.values(), *self._buffers.values()
        return self.training, self._version, [t is None or t._stop_gradient for t in tensors]

    def _note_change(self) -> None:
        vars(self)["_version"] = next(_VERSIONS)

    def _note_assignment(self, name: str, value: Any) -> None:
        old = vars(self).get(name, getattr(type(self), name, self))
        are_plain = _is_plain(old) and _is_plain(value)
        if name == "training" or old is value or (are_plain and repr(old) == repr(value)):
            return
        self._note_change()
        if are_plain:  # A program would not repeat `self.steps += 1`.
            current_mode().note_mutation(self)

    # Registering

    def add_parameter(self, name: str, parameter: Parameter | None) -> Parameter | None:
        self._require_free("_parameters", name)
        self._register("_parameters", name, parameter)
        return parameter

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        self.add_parameter(name, param)

    @aliased(persistable="persistent")
    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """Keep a tensor that is not trained as the attribute `name`.

        Args:
            tensor: The buffer itself, which is not copied. None reserves the name.
            persistable: Include it in the state dict.
        """
        self._require_free("_buffers", name)
        self._register("_buffers", name, tensor)
        transient = self._non_persistable_buffer_names_set
        (transient.discard if persistable else transient.add)(name)

    def add_sublayer(self, name: str, sublayer: T) -> T:
        self._register("_sub_layers", name, sublayer)
        return sublayer

    def add_module(self, name: str, module: Sublayer | None) -> None:
        self.add_sublayer(name, module)

    @aliased(layer="module")
    def set_sublayer(self, target: str, layer: Sublayer, strict: bool = False) -> None:
        """Add or replace a sublayer at any depth.

        Args:
            target: A dotted path, such as "encoder.0.linear". All but its last part must exist.
            layer: The layer to put there.
            strict: Only replace: raise unless a layer is there already.
        """
        if not target or not isinstance(layer, Members):
            raise ArgumentError("set_sublayer needs a path that is not empty, and a layer")
        path, _, name = target.rpartition(".")
        parent = self.get_sublayer(path)
        if strict or hasattr(parent, name):
            parent.get_sublayer(name)
        setattr(parent, name, layer)

    register_module, set_submodule = add_module, set_sublayer

    def _require_free(self, registry: str, name: str) -> None:
        if not isinstance(name, str):
            raise DTypeError(f"a member's name must be a string, not {type(name).__name__}")
        if name not in vars(self).get(registry, ()) and hasattr(self, name):
            raise MemberError(f"{type(self).__name__} already has an attribute {name!r}")

    def _register(self, registry: str, name: str, item: Any) -> None:
        if registry not in vars(self):
            raise ArgumentError(f"{type(self).__name__} must call super().__init__() first")
        cls = {"_parameters": Parameter, "_buffers": Tensor}.get(registry, Members)
        if item is not None and not isinstance(item, cls):
            wanted = "Layer" if cls is Members else cls.__name__
            raise DTypeError(f"{name} must be a {wanted} or None, not {type(item).__name__}")
        for other in (vars(self), *(vars(self)[r] for r in _REGISTRIES if r != registry)):
            other.pop(name, None)
        if vars(self)[registry].get(name, self) is not item:
            vars(self)[registry][name] = item
            self._note_change()

    def _registry_of(self, name: str) -> str | None:
        fields = vars(self)
        for registry in _REGISTRIES:
            if name in fields.get(registry, ()):
                return registry
        return None

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(getattr(type(self), name, None), property):
            super().__setattr__(name, value)
        elif current_mode().is_temporary(value):
            self._store_traced(name, value)
        elif isinstance(value, Members):
            self._register("_sub_layers", name, value)
        elif isinstance(value, Parameter):
            self._register("_parameters", name, value)
        elif registry := self._registry_of(name):
            self._register(registry, name, value)
        elif isinstance(value, Tensor) and not isinstance(value, TracedTensor):
            self._register("_buffers", name, value)
            self._non_persistable_buffer_names_set.add(name)
        else:
            self._note_assignment(name, value)
            super().__setattr__(name, value)

    def _store_traced(self, name: str, value: TracedTensor) -> None:
        """Turn an assignment in a traced `forward` into a write to the buffer of that name."""
        target = self._buffers.get(name)
        fits = target is not None and target.meta.like() == value.meta.like()
        if target is not None and fits and not (target.wants_gradient or name in vars(self)):
            write(target, value)
        elif self._is_scratch(name) and current_mode().keeps_until_end(self):
            vars(self)[name] = value
        else:
            raise TracingError(
                f"a program cannot assign to the attribute {name} of a layer",
                hint="return the value, or register a buffer of its shape and type to hold it",
            )

    def _is_scratch(self, name: str) -> bool:
        """Whether the attribute is no part of the layer's state dict."""
        return self._registry_of(name) is None or name in self._non_persistable_buffer_names_set

    def __getattr__(self, name: str) -> Any:
        if registry := self._registry_of(name):
            member = vars(self)[registry][name]
        elif name in vars(self).get("_derived", ()):
            member = self._derived[name](self)
        else:
            hint = "" if "_parameters" in vars(self) else "; it must call super().__init__() first"
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}{hint}")
        self.guard_trace()
        return guarded(member)

    def __delattr__(self, name: str) -> None:
        if registry := self._registry_of(name):
            del vars(self)[registry][name]
        else:
            super().__delattr__(name)
        self._note_change()

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._parameters, *self._buffers, *self._sub_layers]

    # Finding by a dotted path

    def get_sublayer(self, target: str) -> Sublayer:
        layer: Any = self
        for name in target.split(".") if target else ():
            if not isinstance(layer := getattr(layer, name), Members):
                raise MemberError(f"{name} in {target!r} is not a layer")
        return layer

    get_submodule = get_sublayer

    def get_parameter(self, target: str) -> Tensor:
        return self._tensor_at(target, "_parameters", "_buffers")

    def get_buffer(self, target: str) -> Tensor:
        return self._tensor_at(target, "_buffers")

    def _tensor_at(self, target: str, *registries: str) -> Tensor:
        path, _, name = target.rpartition(".")
        layer = self.get_sublayer(path)
        if layer._registry_of(name) not in registries:
            raise MemberError(f"{target!r} is not among the {registries[0][1:]}")
        tensor: Tensor = getattr(layer, name)
        return tensor

    # Listing

    def named_children(self) -> Iterator[tuple[str, Sublayer]]:
        self.guard_trace()
        children = self._sub_layers.items()
        return _distinct((name, guarded(layer)) for name, layer in children if layer is not None)

    def children(self) -> Iterator[Sublayer]:
        return (layer for _, layer in self.named_children())

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Sublayer] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Sublayer]]:
        """Yield each sublayer at any depth with its dotted path, parents before their children.

        Args:
            prefix: Starts each name, followed by a dot unless it is empty.
            include_self: Yield this layer first, under the name `prefix`.
            layers_set: Layers to leave out. With `remove_duplicate`, those yielded are added to it.
            remove_duplicate: Yield a shared layer under its first path only.
        """
        seen = set() if layers_set is None else layers_set
        for path, layer in itertools.islice(self._walk(prefix), 0 if include_self else 1, None):
            if layer not in seen:
                seen.update([layer] if remove_duplicate else [])
                yield path, layer

    def sublayers(self, include_self: bool = False) -> list[Sublayer]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_modules(
        self, memo: set[Sublayer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Sublayer]]:
        """`named_sublayers` with this layer first, in PyTorch's order of arguments.

        Args:
            memo: Layers to leave out. With `remove_duplicate`, those yielded are added to it.
            prefix: Starts each name, followed by a dot unless it is empty.
            remove_duplicate: Yield a shared layer under its first path only.
        """
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

    def modules(self) -> Iterator[Sublayer]:
        return iter(self.sublayers(include_self=True))

    @property
    def _modules(self) -> dict[str, Sublayer | None]:
        return self._sub_layers

    @_recursive
    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Yield each parameter with its dotted path.

        Args:
            prefix: Starts each name, followed by a dot unless it is empty.
            include_sublayers: If False, yield only this layer's own parameters.
            remove_duplicate: Yield a shared parameter under its first path only.
        """
        found = self._tensors("_parameters", prefix, include_sublayers)
        return _distinct(found) if remove_duplicate else found

    @_recursive
    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    @_recursive
    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """Yield each buffer, persistable or not, with its dotted path.

        Args:
            prefix: Starts each name, followed by a dot unless it is empty.
            include_sublayers: If False, yield only this layer's own buffers.
            remove_duplicate: Yield a shared buffer under its first path only.
        """
        found = self._tensors("_buffers", prefix, include_sublayers)
        return _distinct(found) if remove_duplicate else found

    @_recursive
    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    def _walk(self, prefix: str, ancestors: tuple[Members, ...] = ()) -> Iterator[tuple[str, Any]]:
        yield prefix, guarded(self)
        for name, layer in list(self._sub_layers.items()):
            if layer is not None and layer not in (self, *ancestors):
                yield from layer._walk(_joined(prefix, name), (self, *ancestors))

    def _tensors(self, registry: str, prefix: str, deep: bool) -> Iterator[tuple[str, Any]]:
        for path, layer in itertools.islice(self._walk(prefix), None if deep else 1):
            items = vars(layer)[registry].items()
            yield from ((_joined(path, name), item) for name, item in items if item is not None)


def guarded(member: T) -> T:
    """Return a member. If it is a layer, first make the current trace depend on it."""
    if isinstance(member, Members):
        member.guard_trace()
    return member


def _is_plain(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, (int, float, str))


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """A shared item is listed under its first name only."""
    first: dict[int, tuple[str, Any]] = {}
    for name, item in named:
        first.setdefault(id(item), (name, item))
    return iter(first.values())
