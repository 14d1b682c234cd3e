"""The ops whose results share their operand's memory in Paddle: how each is undone, and laid out.

Arrays have no strides here. They are tracked because Paddle's `reshape` copies what it cannot view.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from pirjax.compiler.ops import OpDef
from pirjax.compiler.symbolic import Dim, Shape
from pirjax.errors import UnsupportedError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import call_op
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Strides, Tensor, View
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.writes import link, move_out, write

Attrs = dict[str, Any]

_RESHAPES = ("reshape", "flatten", "squeeze", "unsqueeze")


def relate(opdef: OpDef, base: Tensor, result: Any, attrs: Attrs) -> Any:
    """Make the result of a view op a view of `base`. An in-place op gives `base` itself."""
    name = (opdef.variant_of or opdef).short_name
    if len(attrs) < len(opdef.attrs):
        attrs = {attr.name: attr.default for attr in opdef.attrs} | attrs
    if name == "unbind":
        axes = [attrs["axis"] % base.ndim]
        for position, item in enumerate(result):
            bounds = {"axes": axes, "starts": [position], "ends": [position + 1]}
            _link("slice", base, item, bounds | {"decrease_axis": axes})
        return result
    if opdef.updates:
        memory = move_out(base)
        write(base, result)
        base, result = memory, base
    _link(name, base, result, attrs)
    return result


def _link(name: str, base: Tensor, result: Tensor, attrs: Attrs) -> None:
    strides = None
    if name not in _RESHAPES:
        strides = _strides_after(name, attrs, base, result)
    elif base.viewing is not None and base.viewing.strides is not None:
        strides = _reshaped(base.meta.shape, base.viewing.strides, result.meta.shape)
        if strides is None:
            return
    take, put = partial(call_op, name, **attrs), partial(_put_back, name, attrs)
    link(result, View(base, take, put, strides, passes_gradient=name != "view_dtype"))


# Writing


def _put_back(name: str, attrs: Attrs, base: Tensor, value: Tensor) -> Tensor:
    """The inverse of a view op: `base`, with `value` where the view lies."""
    match name:
        case "slice" | "strided_slice":
            bounds = {key: attrs[key] for key in ("starts", "ends", "axes")}
            bounds["steps"] = attrs.get("strides", [1] * len(attrs["axes"]))
            bounds["decrease_axes"] = attrs.get("decrease_axis", [])
            return call_op("set_value_with_tensor", base, value, **bounds)
        case "transpose":
            order = [axis % base.ndim for axis in attrs["perm"]]
            return call_op("transpose", value, perm=list(map(order.index, range(base.ndim))))
        case "diagonal":
            where = {"offset": attrs["offset"], "dim1": attrs["axis1"], "dim2": attrs["axis2"]}
            return call_op("fill_diagonal_tensor", base, value, **where)
        case "real":
            return call_op("complex", value, call_op("imag", base))
        case "imag":
            return call_op("complex", call_op("real", base), value)
        case "as_real":
            return call_op("as_complex", value)
        case "as_complex":
            return call_op("as_real", value)
        case "view_dtype":
            return call_op("view_dtype", value, dtype=base.dtype)
        case "as_strided" | "tensor_unfold":
            return _scattered(name, attrs, base, value)
    return call_op("reshape", value, shape=call_op("shape64", base))


def _scattered(name: str, attrs: Attrs, base: Tensor, value: Tensor) -> Tensor:
    """Take the same view of the elements' positions, and write to those."""
    if name == "as_strided":
        is_ambiguous = _may_overlap(attrs["dims"], attrs["stride"])
        attrs = attrs | {"offset": attrs["offset"] // base.dtype.numpy.itemsize * 8}
    else:
        is_ambiguous = attrs["step"] < attrs["size"]
    if is_ambiguous:
        raise UnsupportedError(
            "a view that may hold an element twice cannot be written to", hint="clone it first"
        ).within(user_line())
    shape = call_op("shape64", base)
    numbers = call_op("arange", as_tensor(0), call_op("numel", base), as_tensor(1), dtype="int64")
    positions = call_op(name, call_op("reshape", numbers, shape=shape), **attrs)
    flat = call_op("index_put", call_op("reshape", base, shape=[-1]), [positions], value)
    return call_op("reshape", flat, shape=shape)


def _may_overlap(shape: Sequence[int], strides: Sequence[int]) -> bool:
    reach = 0
    for stride, size in sorted(zip(map(abs, strides), shape)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


# Layouts


def strides_of(x: Tensor) -> Strides:
    """The steps between neighbours along each axis, in elements."""
    return (x.viewing and x.viewing.strides) or dense(x.meta.shape)


def memory_of(x: Tensor) -> Tensor:
    """A view of all the memory that x lies in. Gradients go through x where it reaches."""
    if x.viewing is None:
        return x
    root, memory = x, x.snapshot()
    with grad_mode(STATE.records_gradients and x.wants_gradient):
        while (view := root.viewing) is not None:
            root, memory = view.base, view.put(view.base, memory)
    if root.dtype is not x.dtype:
        raise UnsupportedError("strides cannot be applied to a view of another element type")
    link(memory, View(root, Tensor.snapshot, lambda base, value: value, None, x.wants_gradient))
    return memory


def is_contiguous(x: Tensor) -> bool:
    """Whether the elements follow each other in row-major order, without gaps."""
    shape = x.meta.shape
    steps = zip(shape, strides_of(x), dense(shape))
    return 0 in shape or all(size == 1 or actual == dense for size, actual, dense in steps)


@lru_cache(1024)
def dense(shape: Shape) -> Strides:
    strides: list[Dim] = [1]
    for size in reversed(shape):
        strides.append(strides[-1] * size)
    return tuple(strides[-2::-1])


def _strides_after(name: str, attrs: Attrs, base: Tensor, result: Tensor) -> Strides:
    old, rank = strides_of(base), base.ndim
    match name:
        case "transpose":
            return tuple([old[axis] for axis in attrs["perm"]])
        case "slice" if not attrs["decrease_axis"]:
            return old
        case "slice" | "strided_slice":
            steps = dict(zip((axis % rank for axis in attrs["axes"]), _ints(attrs.get("strides"))))
            dropped = [axis % rank for axis in attrs.get("decrease_axis", ())]
            return tuple(old[i] * steps.get(i, 1) for i in range(rank) if i not in dropped)
        case "diagonal":
            first, second = attrs["axis1"] % rank, attrs["axis2"] % rank
            others = (old[axis] for axis in range(rank) if axis not in (first, second))
            return (*others, old[first] + old[second])
        case "as_strided":
            return tuple(attrs["stride"])
        case "tensor_unfold" if rank:
            axis = attrs["axis"] % rank
            return (*old[:axis], old[axis] * attrs["step"], *old[axis + 1 :], old[axis])
    # The others read the same bytes as another type.
    before, after = base.dtype.numpy.itemsize, result.dtype.numpy.itemsize
    scaled = [stride * before // after for stride in old]
    return (*scaled[:-1], *old[-1:]) if name == "view_dtype" else (*scaled, 1)[: result.ndim]


def _ints(given: Any) -> list[Any]:
    """The elements of a static attribute, which the op has accepted as known."""
    if given is None or isinstance(given, (list, tuple)):
        return [number for item in given or () for number in _ints(item)]
    if isinstance(given, int):
        return [given]
    tensor: Any = as_tensor(given)
    is_traced = isinstance(tensor, TracedTensor)
    return list(tensor.symbolic_shape.data if is_traced else tensor.numpy().ravel().tolist())


def _reshaped(shape: Shape, strides: Strides, target: Shape) -> Strides | None:
    """The strides that show the same memory in the shape `target`, if there are any."""
    if 0 in shape:
        return dense(target)
    runs: list[tuple[Dim, Dim]] = []  # The sizes and strides of evenly spaced stretches.
    for size, stride in zip(reversed(shape), reversed(strides)):
        if runs and stride == runs[-1][0] * runs[-1][1]:
            runs[-1] = runs[-1][0] * size, runs[-1][1]
        elif size != 1:
            runs.append((size, stride))
    (length, stride), *later = runs or [(1, 1)]
    found: list[Dim] = []
    taken: Dim = 1
    for size in reversed(target):
        if later and taken == length and size != 1:
            (length, stride), *later = later
            taken = 1
        found.append(taken * stride)
        taken *= size
    return None if later else tuple(reversed(found))
