"""The Tensor: a mutable name for an immutable array, with its place in the gradient tape."""

from __future__ import annotations

import textwrap
import threading
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import jax
import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.autodiff.graph import Edge, Node
from pirjax.compiler.dtypes import DType, DTypeLike, as_dtype
from pirjax.compiler.ir import Place
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops.families.numerics import converted
from pirjax.compiler.symbolic import Dim, TensorMeta, format_shape
from pirjax.errors import DTypeError, OutOfRangeError, ShapeError
from pirjax.frontend.deferred import Deferred
from pirjax.frontend.names import unique_name
from pirjax.frontend.old_rules import OLD_RULES
from pirjax.frontend.printing import format_elements
from pirjax.frontend.shape import Size, element_count, unchecked_size
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor_methods import TensorMethods
from pirjax.runtime import Backend, DeviceLike, chosen_device, find_device, place_of
from pirjax.runtime.buffers import Buffer
from pirjax.runtime.devices import has_choice, is_mesh, on_device
from pirjax.runtime.forking import require_readable
from pirjax.runtime.meshes import location_of, put, whole
from pirjax.runtime.values import is_tracer

NDArray = np.ndarray[Any, np.dtype[Any]]

PAYLOAD_LOCK = threading.RLock()
"""Held while a payload is being filled in, or replaced in place by a compiled step."""


_NOT_COPIED = frozenset(
    {"payload", "edge", "viewing", "views", "meta", "_grad", "exclusive", "deferred"}
    | {"_buffer", "sharding", "gradient_sharding", "reducer"}
)

_IMMUTABLE = frozenset({bool, int, float, str, DType, type(None)})

Strides = tuple[Dim, ...]


class View(NamedTuple):
    """How a tensor that shares its memory in Paddle relates to the tensor it was taken from."""

    base: Tensor
    take: Callable[[Tensor], Tensor]
    put: Callable[[Tensor, Tensor], Tensor]
    """From the base and the view's new value to the base's new value."""
    strides: Strides | None = None
    """None if the elements lie in row-major order without gaps."""
    passes_gradient: bool = True


class Views(dict[int, "weakref.ref[Tensor]"]):
    """The living views of a tensor, by their ids. It is cheaper to make than a weak dictionary."""

    __slots__ = ()

    def add(self, view: Tensor) -> None:
        key = id(view)
        self[key] = weakref.ref(view, lambda _: self.pop(key, None))

    def alive(self) -> list[Tensor]:
        return [view for ref in list(self.values()) if (view := ref()) is not None]


class _FirstRead:
    """Stands in for the `payload` of a tensor that has not shown it yet. Later reads are free."""

    def __get__(self, tensor: Tensor | None, owner: type | None = None) -> Any:
        if tensor is None:
            return self
        if (buffer := tensor._buffer) is not None:
            return buffer.on_device()
        if (deferred := tensor.deferred) is not None:
            deferred.resolve()  # This may compile, which must keep no other thread waiting.
        with PAYLOAD_LOCK:
            return tensor._reveal_payload()


class Tensor(TensorMethods):
    """A dense array. `pirjax.tensor` adds the operators and the methods that are also functions.

    Args:
        data: A number, nested lists or an array, which is copied. As in Paddle, without `dtype` a
            list gives float32, and an int gives so many zeros.
        dtype: The element type. With None, it follows from the data.
        place: Where to put it, such as "cpu" or "gpu:0". With None, the current device.
        zero_copy: Allows sharing an array's memory. It is copied even so, as it could change.
    """

    __array_priority__ = 1000  # So that `ndarray + tensor` comes to us.

    payload: Any = _FirstRead()
    """A JAX array or, in a TracedTensor, a value of the program."""
    _buffer: Buffer | None = None
    """What eager ops read. It gives the `payload`, unless the tensor was given that itself."""
    exclusive: jax.Array | None = None
    """The array, for as long as nothing else has had it. Only then may XLA write over it."""
    deferred: Deferred | None = None
    """What stands for the array under `to_static`, until `payload` is read."""
    sharding: Any = None
    """For a weight on a mesh, how each array that it is given gets split."""
    gradient_sharding: Any = None
    """How its `.grad` is split, if not like itself."""
    meta: TensorMeta
    edge: Edge | None = None
    """Where the tape takes this tensor's gradient."""
    viewing: View | None = None
    """For a view, how it was taken."""
    views: Views | None = None
    _grad: Any = None
    """What `.grad` gives in eager code. `autodiff.api` adds that property."""
    _has_master_grad = False
    """Whether `.grad` is float32 although the tensor has 16 bits."""
    reducer: Any = None
    """What averages the gradient over processes after a backward pass."""
    persistable = False
    _stop_gradient = True
    _name: str | None = None

    def __init__(
        self, data: Any = (), dtype: Any = ..., place: DeviceLike = None, *, zero_copy: bool = False
    ) -> None:
        if dtype is ...:
            data = [0] * data if isinstance(data, int) else data
            dtype = dtypes.float32 if isinstance(data, (list, tuple)) else None
        self.hold(to_buffer(data, dtype, place))

    @classmethod
    def holding(cls, payload: Any, meta: TensorMeta | None = None) -> Self:
        """Wrap an array as it is: it is neither converted nor copied.

        Args:
            payload: A JAX array or, for a traced tensor, a value of the program.
            meta: Its shape and element type, if the caller has them at hand.
        """
        tensor = cls.__new__(cls)
        if type(payload) is Buffer and meta and cls is Tensor:
            tensor._buffer, tensor.meta = payload, meta
        else:
            tensor.hold(payload, meta)
        return tensor

    def hold(self, payload: Any, meta: TensorMeta | None = None) -> None:
        """Stand for another array from now on. Views and the gradient tape are not told.

        Args:
            payload: A JAX array or, for a traced tensor, a value of the program.
            meta: Its shape and element type, if the caller has them at hand.
        """
        array = payload.array if type(payload) is Buffer else payload
        if self.sharding is not None:
            payload = self._as_sharded(array, meta or array)
        if type(payload) is Buffer:
            self._buffer, self.deferred, self.exclusive = payload, None, None
            vars(self).pop("payload", None)
        elif type(payload) is Deferred:
            self.deferred, self._buffer, self.exclusive = payload, None, None
            vars(self).pop("payload", None)
        else:
            self.payload, self._buffer = payload, None if payload is None else Buffer(payload)
            self.deferred = self.exclusive = None
        self.meta = meta or TensorMeta(array.shape, as_dtype(array.dtype))

    def hold_exclusively(self, array: jax.Array) -> None:
        """Take new elements that nothing else refers to. Reading `payload` shares them again."""
        self.exclusive = array if self.sharding is None else self._as_sharded(array, array)
        self.deferred = self._buffer = None
        vars(self).pop("payload", None)

    def _as_sharded(self, array: Any, like: Any) -> Any:
        if like.shape != self.meta.shape:
            self.sharding = None
        if self.sharding is None or is_tracer(array) or not hasattr(array, "shape"):
            return array
        with jax.enable_x64(True):
            return put(array, self.sharding)

    def _reveal_payload(self) -> Any:
        if self.exclusive is not None:
            self.hold(self.exclusive, self.meta)
        elif (deferred := self.deferred) is not None:
            array = deferred.resolve()
            is_on_host = isinstance(array, np.ndarray)
            self.hold(to_device(array, place=deferred.device) if is_on_host else array, self.meta)
        return self._buffer.on_device() if self._buffer else vars(self)["payload"]

    @property
    def contents(self) -> Any:
        """What another tensor can `hold` to have these elements. No pending op runs for it."""
        return STATE.mode.contents_of(self)

    def snapshot(self) -> Tensor:
        """The present value and gradient edge, safe from later writes to this tensor."""
        copy = self._plain_class().holding(STATE.mode.contents_of(self), self.meta)
        copy.edge, copy._stop_gradient = self.edge or self.gradient_edge(), self._stop_gradient
        return copy

    def _plain_class(self) -> type[Tensor]:
        return Tensor

    @property
    def wants_gradient(self) -> bool:
        return not self._stop_gradient and self.meta.dtype.is_inexact

    @property
    def _grad_dtype(self) -> DType:
        is_widened = self._has_master_grad and self.dtype.numpy.itemsize == 2
        return dtypes.float32 if is_widened else self.dtype

    def gradient_edge(self, integers: bool = False) -> Edge | None:
        """Where this tensor's gradient goes, if it wants one. A leaf gets its node here."""
        if self._stop_gradient or not (integers or self.meta.dtype.is_inexact):
            return None
        if self.edge is None:
            self.edge = Edge(Node(leaf=self), 0)
        return self.edge

    @property
    def shape(self) -> list[Any]:
        return unchecked_size(self.meta.shape)

    @property
    def dtype(self) -> DType:
        return self.meta.dtype

    @property
    def ndim(self) -> int:
        return len(self.meta.shape)

    @property
    def size(self) -> Any:
        """The number of elements. Calling it gives the shape, or one size."""
        return element_count(Size(self.shape))

    @property
    def place(self) -> Place:
        if (deferred := self.deferred) is not None:
            return place_of(find_device(deferred.device))
        if self._buffer and self._buffer.is_on_host:
            return place_of(find_device())
        return place_of(location_of(self.payload.sharding))

    @property
    def name(self) -> str:
        self._name = self._name or unique_name("generated_tensor")
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def stop_gradient(self) -> bool:
        return self._stop_gradient

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        STATE.mode.before_freezing(self, bool(stop))
        self._stop_gradient = bool(stop)

    @property
    def is_leaf(self) -> bool:
        return self.edge is None or self.edge.node.leaf is not None

    def dim(self) -> int:
        return self.ndim

    def read(self, how: str) -> NDArray:
        """The elements, read-only, for the Python code that `how` describes."""
        STATE.mode.before_read(self, how)
        return self._on_host()

    def _on_host(self) -> NDArray:
        if (buffer := self._buffer) is not None and type(array := buffer.array) is np.ndarray:
            view: NDArray = array.view()
            view.setflags(write=False)
            return view
        deferred = self.deferred
        array = deferred.resolve() if deferred and deferred.is_known else self.payload
        require_readable(array)
        return np.asarray(whole(array))

    def numpy(self) -> NDArray:
        """A copy of the elements."""
        return np.array(self.read(".numpy()"), ndmin=int(OLD_RULES))

    def tolist(self) -> Any:
        return self.read(".tolist()").tolist()

    def item(self, *index: int) -> Any:
        """The only element, or the one at a position in the flattened tensor or along each axis."""
        if not index:
            return self._only_element(".item()")
        elements = self.read(".item()")
        try:
            return elements.item(*index)
        except (IndexError, ValueError) as error:
            raise OutOfRangeError(f"item: {error}") from None

    def _only_element(self, how: str) -> Any:
        elements = self.read(how)
        if elements.size != 1:
            raise ShapeError(
                f"{how} needs one element, but the shape is {format_shape(elements.shape)}"
            )
        return elements.item()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        return np.array(self.read("np.asarray()"), dtype, copy=copy)

    def __jax_array__(self) -> jax.Array:
        if not self._is_at_hand():
            return to_device(self.read("a conversion to JAX"))
        STATE.mode.before_read(self, "a conversion to JAX")
        array: jax.Array = self.payload
        return array

    def _is_at_hand(self) -> bool:
        return STATE.mode.has_values and bool(
            self.deferred or self._buffer or isinstance(self.payload, jax.Array)
        )

    def __bool__(self) -> bool:
        return bool(self._only_element("bool()"))

    def __int__(self) -> int:
        return int(self._only_element("int()"))

    def __float__(self) -> float:
        return float(self._only_element("float()"))

    def __complex__(self) -> complex:
        return complex(self._only_element("complex()"))

    def __index__(self) -> int:
        if self.dtype.kind > dtypes.Kind.INT:
            raise DTypeError(f"an index must be an integer, not {self.dtype.label}")
        return int(self)

    def __format__(self, spec: str) -> str:
        is_number = spec or (self.ndim == 0 and self._is_at_hand())
        return format(self._only_element("format()"), spec) if is_number else str(self)

    def __hash__(self) -> int:
        return id(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the value, but no gradient and no link to another tensor."""
        return settings_of(self) | {"payload": self.read("a copy")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.hold(to_device(state["payload"]))

    def __repr__(self) -> str:
        indent = len("Tensor(")
        array = self.read("printing") if STATE.mode.has_values else self._on_host()
        elements = format_elements(array, indent)
        return (
            f"Tensor(shape={list(self.shape)}, dtype={self.dtype.label}, place={self.place}, "
            f"stop_gradient={self.stop_gradient},\n{' ' * indent}{elements})"
        )


def settings_of(tensor: Tensor) -> dict[str, Any]:
    """The attributes that a copy keeps, such as its name and `stop_gradient`."""
    return {name: value for name, value in vars(tensor).items() if name not in _NOT_COPIED}


def snapshots(attrs: dict[str, Any]) -> dict[str, Any]:
    """Attributes that are safe from later writes to their lists and tensors."""
    safe = attrs.copy()
    for name, given in attrs.items():
        if type(given) not in _IMMUTABLE:
            is_plain = type(given) is list and _IMMUTABLE.issuperset(map(type, given))
            safe[name] = given.copy() if is_plain else map_listed(_snapshot_if_tensor, given)
    return safe


def _snapshot_if_tensor(given: Any) -> Any:
    return given.snapshot() if isinstance(given, Tensor) else given


def to_numpy(data: Any, dtype: DTypeLike | None = None) -> NDArray:
    """Convert with Paddle's defaults: Python floats give float32, and arrays keep their type."""
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ShapeError(f"the data is not rectangular: {error}") from None
    if array.dtype.kind in "OSUMm":
        raise DTypeError(
            f"a tensor holds numbers, but the data is {textwrap.shorten(repr(data), 60)}"
        )
    if array.dtype == np.uint16:  # Paddle keeps bfloat16 in NumPy as its bit pattern.
        array = array.view(dtypes.bfloat16.numpy)
    if dtype is None:
        dtype = as_dtype(array.dtype.newbyteorder("="))
        if (dtype.is_inexact or dtype is dtypes.int32) and not hasattr(data, "dtype"):
            dtype = dtypes.default_of(dtype.kind)
    if array.dtype == (wanted := as_dtype(dtype).numpy):
        return array
    with np.errstate(all="ignore"):
        return array.astype(wanted)


def to_buffer(data: Any, dtype: DTypeLike | None = None, place: DeviceLike = None) -> Buffer:
    """As `to_device`, but where the CPU is the only device, NumPy's data stays with NumPy."""
    data = Backend.current.accept(data)
    if isinstance(data, jax.Array) or has_choice():
        return Buffer(to_device(data, dtype, place))
    if place is not None:
        find_device(place)
    return Buffer(np.array(to_numpy(data, dtype), order="C"))


def to_device(data: Any, dtype: DTypeLike | None = None, place: DeviceLike = None) -> jax.Array:
    """An array that nothing can change behind our back."""
    data = Backend.current.accept(data)
    device = chosen_device() if place is None else find_device(place)
    with jax.enable_x64(True):
        if isinstance(data, jax.Array):
            wanted = as_dtype(dtype or data.dtype).numpy
            array: Any = data if data.dtype == wanted else converted(data, wanted)
        else:
            # `device_put` may share the memory that it is given.
            array = np.array(to_numpy(data, dtype))
        if is_mesh(device):
            return on_device(device, jax.device_put(array))  # type: ignore[no-any-return]
        return jax.device_put(array if device is None else whole(array), device)  # type: ignore[no-any-return]
