"""Merging the Python state of two paths, where a branch ends or a loop comes round.

What is the same on both stays a Python value. Tensors and numbers that differ get a phi node.
"""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pirjax.compiler import dtypes, nests
from pirjax.compiler.dtypes import DType
from pirjax.compiler.symbolic import Dim, TensorMeta, format_shape
from pirjax.frontend import structure
from pirjax.frontend.conversion.context import conversion
from pirjax.frontend.conversion.sequences import Run, has_run
from pirjax.frontend.conversion.state import Contents, Snapshot, contents, fill
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import call_op
from pirjax.frontend.promotion import type_with_number, wider
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, mark_computed
from pirjax.frontend.tracing.recorder import Recorder

Build: TypeAlias = Callable[[], Any]
"""Gives a merged value, once the phi nodes have their results."""
UNDEFINED: Any = object()
"""The value on a path that has not set it, or on which it no longer matters."""
_NUMBERS = (bool, int, float, np.bool_, np.integer, np.floating)


class MergeError(Exception):
    """No value of a program can stand for both. The message says what differs."""


class Path(NamedTuple):
    """The state at the end of a path, as its differences from the state before the region."""

    changes: Mapping[int, Contents] = {}
    written: Mapping[Any, Tensor] = {}
    """The outer tensors that it has written to, each as it has left them."""
    facts: frozenset[Any] = frozenset()

    def contents(self, node: Any) -> Contents | None:
        return self.changes[id(node)] if id(node) in self.changes else contents(node)


class Phi(ABC):
    """Tensors of the program that take their values from whichever path has run."""

    results: list[Tensor]
    originals: Sequence[Tensor] = ()
    """The tensors that the result would be, in eager code."""

    @abstractmethod
    def tensors(self, side: int) -> list[Tensor]:
        """Add the ops that give the first or the second path's value in the common form."""

    @abstractmethod
    def carriers(self) -> list[Any]:
        """The first path's tensors if they have that form already, and otherwise none."""


class Merger:
    def __init__(self, trace: Recorder, snapshot: Snapshot, paths: Sequence[Path]) -> None:
        self._trace, self._snapshot, self._paths = trace, snapshot, paths
        self.phis: list[Phi] = []

    def merge(self, *values: Any, is_new: bool = False) -> Build:
        """Merge the two paths' values. With `is_new`, the result is never one of them."""
        first, second = values
        given = [(path, x) for path, x in zip(self._paths, values) if x is not UNDEFINED]
        if first is second and not is_new:
            return lambda: first
        presences = [conversion().presence(x, path.facts) for path, x in given]
        if any(p is not True for p in presences) and any(p is not False for p in presences):
            return self._optional(values)
        return self._present(values, is_new)

    def _present(self, values: Sequence[Any], is_new: bool) -> Build:
        given = [x for x in values if x is not UNDEFINED]
        model = given[0]
        if not is_new and (self._is_lasting(model) if len(given) == 1 else _are_equal(*given)):
            return lambda: model
        if all(isinstance(x, (Tensor, SymbolicSize, *_NUMBERS)) for x in given):
            return self._tensor(values)
        parts = [None if x is UNDEFINED else p.contents(x) for p, x in zip(self._paths, values)]
        are_sequences = all(isinstance(x, (list, tuple)) for x in given)
        is_alike = are_sequences or (len(set(map(type, given))) == 1 and not callable(model))
        if not is_alike or parts.count(None) != len(values) - len(given):
            raise _mismatch(given)
        children = self.merge_contents(model, *parts)
        shared = [x for x in given if not isinstance(x, tuple) and self._has_other_holder(x)]

        def rebuilt() -> Any:
            result = _rebuilt(model, children())
            for each in [result, *shared] if shared else ():
                conversion().aliases.freeze(each, contents)
            return result

        return rebuilt

    def _has_other_holder(self, node: Any) -> bool:
        """Whether a container from before the region stays in use beside its merged copy."""
        rebound = {key for path in self._paths for key in path.changes}
        return id(node) in self._snapshot.saved and any(
            key not in rebound and any(item is node for item in items.values())
            for key, (_, items) in self._snapshot.saved.items()
        )

    def _is_lasting(self, value: Any) -> bool:
        """Whether a value that only one path gives holds nothing of that path's region."""
        if isinstance(value, (TracedTensor, SymbolicSize, Run)):
            return False
        return id(value) in self._snapshot.saved or callable(value) or contents(value) is None

    def merge_contents(self, node: Any, *parts: Contents | None) -> Callable[[], Contents]:
        """Merge what a container holds on each path. None is for a path that does not have it."""
        given = [part for part in parts if part is not None]
        if isinstance(node, (list, tuple)) and _vary_in_length(given):
            run = self._run([None if part is None else list(part.values()) for part in parts])
            return lambda: {0: run()}
        if odd := given[0].keys() ^ given[-1].keys():
            raise MergeError(f"given the entry {min(odd, key=str)!r} on one path only")
        builds = {
            key: self.merge(*(UNDEFINED if part is None else part[key] for part in parts))
            for key in given[0]
        }
        return lambda: {key: build() for key, build in builds.items()}

    def _optional(self, values: Sequence[Any]) -> Build:
        """A value that is None on some paths is a placeholder there, and has a flag beside it."""
        flags = [
            x is not UNDEFINED and conversion().presence(x, path.facts)
            for path, x in zip(self._paths, values)
        ]
        build = self._present([UNDEFINED if x is None else x for x in values], is_new=True)
        presence = self.merge(*flags)

        def optional() -> Any:
            value, flag = build(), as_tensor(presence())
            for each in value, *structure.tensors(value):
                conversion().optionals.setdefault(id(each), (each, flag))
            return value

        return optional

    # Tensors

    def _tensor(self, values: Sequence[Any]) -> Build:
        originals = [self._trace.lifted.get(x, x) for x in values if isinstance(x, Tensor)]
        values = [self._as_left(path, x) for path, x in zip(self._paths, values)]
        form = _common_form([x for x in values if x is not UNDEFINED])
        self.phis.append(phi := _TensorPhi(values, form, self._trace))
        phi.originals = originals
        return lambda: phi.results[0]

    def _as_left(self, path: Path, value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        return path.written.get(self._trace.lifted.get(value, value), value)

    def _run(self, lists: Sequence[list[Any] | None]) -> Build:
        items = [item for each in lists for item in each or ()]
        forms = {_item_form(item)[0]: _item_form(item) for item in items}
        if len(forms) > 1:
            raise MergeError(f"a list of varying length with unlike items: {' and '.join(forms)}")
        ((_, template, _),) = forms.values()
        columns = zip(*(_item_form(item)[2] for item in items))
        self.phis.append(phi := _RunPhi(lists, template, list(map(_common_type, columns))))
        return lambda: Run(template, phi.results)


class _TensorPhi(Phi):
    def __init__(self, sources: Sequence[Any], form: Any, trace: Recorder) -> None:
        self.sources, self._form, self._trace = sources, form, trace

    def tensors(self, side: int) -> list[Tensor]:
        value, form = self.sources[side], self._form
        if value is UNDEFINED and not isinstance(form, TensorMeta):
            return [call_op("create_array", dtype=form.dtype)]
        if value is UNDEFINED or isinstance(value, _NUMBERS):
            number = 0 if value is UNDEFINED else np.asarray(value).item()
            shape = list(map(self._size, form.shape))
            return [self._trace.full(shape, number, form.dtype)]  # type: ignore[attr-defined]
        tensor = renamed(self._trace.lift(as_tensor(value)))
        if isinstance(form, TensorMeta):
            tensor = tensor if tensor.dtype is form.dtype else tensor.astype(form.dtype)
            tensor = tensor if tensor.ndim == form.rank else tensor.reshape([1] * form.rank)
        return [renamed(tensor)]

    def _size(self, dim: Dim) -> Any:
        """The size itself if an input has it, so that both paths agree on it. Otherwise 1."""
        for tensor in () if isinstance(dim, int) else self._trace.inputs:
            if dim in tensor.meta.shape:
                return SymbolicSize.of_axis(tensor.snapshot(), tensor.meta.shape.index(dim))
        return dim if isinstance(dim, int) else 1

    def carriers(self) -> list[Any]:
        first = self.sources[0]
        is_tensor = isinstance(first, Tensor) and first.dtype is self._form.dtype
        return [first] if is_tensor and _rank(first.meta) == _rank(self._form) else []


class _RunPhi(Phi):
    def __init__(self, sources: Sequence[Any], template: Any, types: list[DType]) -> None:
        self.sources, self._template, self._types = sources, template, types

    def tensors(self, side: int) -> list[Tensor]:
        run = Run.of(self.sources[side] or [], self._template, self._types)
        return list(map(renamed, run.arrays))

    def carriers(self) -> list[Any]:
        items = self.sources[0] or []
        return items[0].arrays if len(items) == 1 and has_run(items) else []


def renamed(tensor: Tensor) -> Tensor:
    """A new tensor for the same value, which later writes and views do not connect with it."""
    result = TracedTensor.holding(tensor.payload)
    mark_computed([result] if tensor.wants_gradient else [])
    return result


def _rank(meta: Any) -> int | None:
    return getattr(meta, "rank", None)


def _common_form(values: Sequence[Any]) -> Any:
    """A number takes a tensor's shape, and a 0-D tensor that of a tensor with one element."""
    metas = sorted((x.meta for x in values if isinstance(x, Tensor)), key=lambda m: _rank(m) or 0)
    if len({type(meta) for meta in metas}) > 1:
        raise MergeError("a tensor on one path, and a tensor array on the other")
    if metas and not isinstance(metas[0], TensorMeta):
        return metas[0]
    if not metas or any(isinstance(x, SymbolicSize) for x in values):
        metas.insert(0, TensorMeta((), dtypes.int64))
    low, high = metas[0], metas[-1]
    ranks_fit = low.rank == high.rank or (low.rank == 0 and high.size == 1)
    if not ranks_fit or (low.rank and low.dtype is not high.dtype):
        raise _mismatch(values)
    return high.like(dtype=_common_type(values))


def _common_type(values: Sequence[Any]) -> DType:
    """As if the values were added up."""
    found: list[DType] = [x.dtype for x in values if isinstance(x, Tensor)]
    numbers = [0 if isinstance(x, SymbolicSize) else x for x in values if not isinstance(x, Tensor)]
    dtype = found[0] if found else dtypes.bool_
    for other in found:
        dtype = wider(dtype, other)
    for number in numbers:
        dtype = type_with_number(dtype, np.asarray(number).item())
    return dtype


def _item_form(item: Any) -> tuple[str, Any, list[Any]]:
    """An item's nesting as text and as a template, and the tensors and numbers in it."""
    if isinstance(item, Run):
        return structure.outline(item.template), item.template, item.arrays
    is_held = (Tensor, SymbolicSize, *_NUMBERS)
    leaves = [x for x in nests.leaves(item, structure.items) if isinstance(x, is_held)]
    template = structure.map_tensors(lambda _: structure.HOLE, item, _NUMBERS)
    if not leaves:
        raise MergeError(f"a list of varying length that holds {_describe(item)}")
    return structure.outline(template), template, leaves


def _vary_in_length(parts: Sequence[Contents]) -> bool:
    lists = [list(part.values()) for part in parts]
    return any(map(has_run, lists)) or len(set(map(len, lists))) > 1


def _are_equal(first: Any, second: Any) -> bool:
    is_plain = isinstance(first, (*_NUMBERS, str, bytes, range, slice))
    return is_plain and type(first) is type(second) and repr(first) == repr(second)


def _rebuilt(model: Any, children: Contents) -> Any:
    if isinstance(model, (list, tuple)):
        plain = list if isinstance(model, list) else tuple
        return getattr(model, "_make", plain)(children.values())
    fill(result := copy.copy(model), children)
    return result


def _mismatch(values: Sequence[Any]) -> MergeError:
    return MergeError(" on one path, and ".join(map(_describe, values)) + " on the other")


def _describe(value: Any) -> str:
    if isinstance(value, Tensor) and isinstance(value.meta, TensorMeta):
        return f"a {value.dtype.label} tensor of shape {format_shape(value.meta.shape)}"
    return repr(value) if isinstance(value, (str, *_NUMBERS)) else f"a {type(value).__name__}"
