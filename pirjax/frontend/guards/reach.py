"""Finding all the state that a call could read or change, before the call is made.

The walk follows variables and containers. Of an object's attributes, it follows those whose names
occur in any code that it has met. It gives up at anything whose behaviour it cannot see.

A class of ours may list attributes that need no guard in `_unguarded`. If it only wraps some
of its attributes, as a static function does, it names those in `_guarded_parts`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pirjax.compiler.ir import Location
from pirjax.frontend.explanation import Reason
from pirjax.frontend.guards import classes, purity
from pirjax.frontend.guards.bytecode import ABSENT, Mention, free_variable, names_in
from pirjax.frontend.guards.snapshot import Origin, Snapshot, own_attributes
from pirjax.frontend.tensor import Tensor

MOST_GUARDS = 100_000
LARGEST_ARRAY = 2**16
"""In bytes. A NumPy array is guarded by its elements."""

_PARTS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    partial: ("func", "args", "keywords"),
    property: ("fget", "fset", "fdel"),
    cached_property: ("func",),
    classmethod: ("__func__",),
    staticmethod: ("__func__",),
    slice: ("start", "stop", "step"),
}
_OPAQUE_CALL = "it may call {}, whose effects cannot be seen"


class Unguardable(Exception):
    """The Python may do something that a replay would not."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class _Namespace(NamedTuple):
    fields: Mapping[str, Any]
    left: set[str]
    """The names that the walk has not followed yet."""
    origin: Origin
    is_pure: bool


def snapshot_of(roots: Iterable[tuple[Any, Origin]]) -> tuple[Snapshot, dict[int, Any]]:
    """Guards for all that the roots can reach, and those objects by id. Raises `Unguardable`."""
    walk = _Walk()
    for root, origin in roots:
        walk.add(root, origin)
    walk.finish()
    return walk.snapshot, walk.seen


class _Walk:
    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self.seen: dict[int, Any] = {}
        self._pending: deque[tuple[Any, Origin]] = deque()
        self._names: dict[str, Location | None] = dict.fromkeys(purity.PROTOCOLS)
        self._uses_any_name = False
        self._namespaces: list[_Namespace] = []
        self._guarded: set[Any] = set()
        """The classes and the variables that have their guards."""

    def add(self, value: Any, origin: Origin) -> None:
        if type(value) not in purity.SCALARS and id(value) not in self.seen:
            self.seen[id(value)] = value
            self._pending.append((value, origin))

    def finish(self) -> None:
        self._add_class(Tensor, Origin("Tensor", None))
        while self._pending:
            while self._pending:
                self._visit(*self._pending.popleft())
            self._namespaces = [namespace for namespace in self._namespaces if namespace.left]
            for namespace in self._namespaces:
                uses_all = self._uses_any_name and not namespace.is_pure
                self._follow_fields(namespace, namespace.left if uses_all else self._names)

    def _visit(self, value: Any, origin: Origin) -> None:
        kind = type(value)
        if issubclass(kind, purity.IMMUTABLE) or kind.__module__ == "typing":
            return
        if parts := _PARTS.get(kind) or getattr(kind, "_guarded_parts", None):
            for part in parts:
                self.add(getattr(value, part), origin)
            if kind.__dictoffset__:
                self._add_fields(vars(value), origin, getattr(kind, "_unguarded", ()))
        elif kind is FunctionType:
            self._visit_function(value, origin)
        elif issubclass(kind, type):
            self._visit_class(value, origin)
        elif kind is np.ndarray and value.nbytes <= LARGEST_ARRAY and not value.dtype.hasobject:
            self.snapshot.add_reader(lambda: f"{value.shape} {value.dtype.str}", origin)
            self.snapshot.add_reader(value.tobytes, origin)
        elif purity.is_native(kind) and callable(value):
            self._visit_native_function(value, origin)
        else:
            self._visit_object(value, origin)

    # Code

    def _visit_function(self, function: FunctionType, origin: Origin) -> None:
        if purity.is_pure_function(function):
            self._note_use(function.__name__)
            # It may be a decorator's wrapper. Ours keep nothing else of the user's.
            is_ours = function.__globals__["__name__"].startswith("pirjax.")
            for name in function.__code__.co_freevars:
                if callable(inner := free_variable(function, name)) or not is_ours:
                    self.add(inner, origin)
            return
        names = names_in(function.__code__)
        for location in names.imports:
            raise Unguardable(Reason("it imports a module", location))
        for name, location in names.attributes.items():
            if name in purity.UNSEEN:
                raise Unguardable(Reason(f"it uses `.{name}`", location))
            if name.startswith("__"):
                self._note_use(name)
            self._names.setdefault(name, location)
        self.snapshot.add_reader(partial(getattr, function, "__code__"), origin)
        for part in "__defaults__", "__kwdefaults__":
            self._guard(partial(getattr, function, part), origin)
        self._add_fields(vars(function), origin)
        for mention in names.variables:
            self._follow_variable(function, mention)

    def _follow_variable(self, function: Any, mention: Mention) -> None:
        """Of a module, only the attribute that is written after it can be used."""
        name, *attributes = mention.path
        origin = Origin(name, mention.location)
        if not mention.is_global:
            value = self._read_once(
                (function, name), partial(free_variable, function, name), origin
            )
        elif (value := self._read_global(function.__globals__, name, origin)) is ABSENT:
            value = self._read_global(function.__builtins__, name, origin)
        for attribute in attributes:
            if not isinstance(value, ModuleType):
                break
            getattr(value, attribute, None)  # A module may import its attributes on demand.
            origin, scope = origin.then(f".{attribute}"), vars(value)
            if (value := self._read_global(scope, attribute, origin)) is ABSENT:
                self.add(scope.get("__getattr__"), origin)
        self.add(value, origin)

    def _read_global(self, scope: dict[str, Any], name: str, origin: Origin) -> Any:
        return self._read_once((id(scope), name), partial(scope.get, name, ABSENT), origin)

    def _read_once(self, key: Any, read: Callable[[], Any], origin: Origin) -> Any:
        return self.snapshot.add_reader(read, origin) if self._is_new(key) else read()

    def _visit_native_function(self, function: Any, origin: Origin) -> None:
        owner = getattr(function, "__self__", getattr(function, "__objclass__", None))
        name = getattr(function, "__name__", None)
        module = "numpy" if isinstance(function, np.ufunc) else getattr(function, "__module__", "")
        if owner is not None and not isinstance(owner, ModuleType):
            self.add(owner, origin)
        elif name is None or hasattr(function, "cache_clear") or not purity.is_pure(module, name):
            raise Unguardable(origin.reason(_OPAQUE_CALL))
        self._note_use(name)

    def _note_use(self, name: str | None) -> None:
        self._uses_any_name |= name in purity.ANY_ATTRIBUTE
        if name in purity.ANY_CLASS:
            self._names.setdefault("__init__", None)

    # Classes

    def _visit_class(self, cls: type, origin: Origin) -> None:
        """A class that code refers to, and so may construct."""
        self._add_class(cls, origin)
        self._add_class(type(cls), origin)
        for base in cls.__mro__:
            if purity.is_pure_class(base):
                self._note_use(base.__name__)
            elif purity.is_native(base):
                raise Unguardable(origin.reason(_OPAQUE_CALL))
            else:
                self.add(vars(base).get("__init__"), origin)

    def _add_class(self, cls: type, origin: Origin) -> None:
        if not self._is_new(cls):
            return
        for base in cls.__mro__:
            is_pure = purity.is_pure_class(base)
            if not purity.is_native(base) and (not is_pure or self._is_new((base, "members"))):
                named = Origin(base.__qualname__, origin.location)
                self.snapshot.add_length(vars(base), named)
                members = _Namespace(vars(base), classes.members_of(base), named, is_pure)
                self._namespaces.append(members)
                self._follow_fields(members, classes.implied_members(base, cls))

    # Objects

    def _visit_object(self, value: Any, origin: Origin) -> None:
        kind: Any = type(value)
        natives = list(filter(purity.is_native, kind.__mro__))
        if not purity.TRANSPARENT.issuperset(natives):
            text = f"it may use {{}}, a `{kind.__name__}` that cannot be guarded"
            raise Unguardable(origin.reason(text))
        if issubclass(kind, dict):
            mapping: Any = natives[0]
            self._add_items(keys := mapping.keys(value), origin)
            if keys:
                self._add_items(mapping.values(value), origin, keys)
            if hasattr(mapping, "default_factory"):
                self.add(value.default_factory, origin)
        elif issubclass(kind, purity.COLLECTIONS):
            self._add_items(value, origin)
        if kind not in natives:
            self.snapshot.add_reader(partial(type, value), origin)
            self._add_class(kind, origin)
            self._add_slots(value, origin)
        skipped = getattr(kind, "_unguarded", ())
        if issubclass(kind, Tensor):
            self.snapshot.add_tensor(value, origin)
            fields = _Namespace(vars(value), own_attributes(value) - {*skipped}, origin, False)
            self._follow_fields(fields, fields.left)
        elif kind.__dictoffset__:
            read = partial(object.__getattribute__, value, "__dict__")
            fields = self._add_fields(self.snapshot.add_reader(read, origin), origin, skipped)
            is_pure = purity.is_pure_class(kind) and kind is not ModuleType
            self._follow_fields(fields, fields.left if is_pure else classes.library_names(kind))

    def _add_items(self, items: Any, origin: Origin, keys: Iterable[Any] | None = None) -> None:
        if len(self.snapshot) + len(items) > MOST_GUARDS:
            raise Unguardable(origin.reason(f"with {{}}, it can reach over {MOST_GUARDS} objects"))
        self.snapshot.add_collection(items, origin)
        for key, item in zip(keys or range(len(items)), list(items)):
            if type(item) not in purity.SCALARS:
                self.add(item, origin.then(f"[{key!r}]" if type(key) in (int, str) else "[...]"))

    def _add_fields(
        self, fields: Mapping[str, Any], origin: Origin, skipped: Iterable[str] = ()
    ) -> _Namespace:
        self.snapshot.add_collection(fields.keys(), origin)
        namespace = _Namespace(fields, fields.keys() - skipped, origin, False)
        self._namespaces.append(namespace)
        return namespace

    def _follow_fields(self, namespace: _Namespace, names: Container[str]) -> None:
        for name in sorted(name for name in namespace.left if name in names):
            namespace.left.remove(name)
            origin = namespace.origin.then(f".{name}", self._names.get(name))
            self._guard(partial(namespace.fields.get, name, ABSENT), origin)

    def _add_slots(self, value: Any, origin: Origin) -> None:
        for members in map(vars, type(value).__mro__):
            for name, slot in members.items() if "__slots__" in members else ():
                if isinstance(slot, MemberDescriptorType):
                    self._guard(partial(_slot_value, slot, value), origin.then(f".{name}"))

    def _guard(self, read: Callable[[], Any], origin: Origin) -> None:
        self.add(self.snapshot.add_reader(read, origin), origin)

    def _is_new(self, key: Any) -> bool:
        is_new = key not in self._guarded
        self._guarded.add(key)
        return is_new


def _slot_value(slot: MemberDescriptorType, owner: Any) -> Any:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return ABSENT
