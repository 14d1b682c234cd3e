"""An optimizer's state: accumulators and master weights, and saving and loading them.

All of it is kept in eager tensors, which a traced step takes as weights.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, DTypeLike, as_dtype
from pirjax.compiler.ir import Place
from pirjax.errors import UsageError
from pirjax.frontend import EAGER, NDArray, Tensor, to_device, to_numpy, unique_name

_MASTERS = "master_weights"
_SERIAL_NUMBERS = re.compile(r"(?<=_fp32_master)_\d+|_\d+$")


def working_dtype(dtype: DType) -> DType:
    """The type that a step is computed in."""
    return dtypes.float32 if dtype in (dtypes.float16, dtypes.bfloat16) else dtype


class Accumulators:
    """The part of `Optimizer` that keeps each parameter's state, under Paddle's names.

    An accumulator is `<parameter>_<name>_<n>`, or `<master>_<name>_<n>`. The number only counts
    how often a process has made that name, so loading disregards it. Where parameters share a name,
    the second goes by `<parameter>@1`, and so on in the optimizer's order.
    """

    _multi_precision = False
    """Whether a 16-bit parameter has a float32 master copy, which keeps the small steps."""
    _shard_state: Callable[[str, Tensor, Tensor], None] | None = None
    """Set by `shard_optimizer`. It gets a new state tensor's name, its parameter and the tensor."""

    def __init__(self, name: str | None) -> None:
        self._name = name
        self._accumulators: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
        self._master_weights: dict[str, Tensor] = {}
        self._already_create_accumulator: set[str] = set()
        self._keys: dict[Tensor, str] = {}
        self._accumulators_holder: dict[str, tuple[str, Any]] = {}
        """Loaded (name, value) pairs that no accumulator has taken yet, by the name's stem."""
        self._masters_holder: dict[str, Any] = {}

    def _all_parameters(self) -> list[Tensor]:
        raise NotImplementedError

    def _key(self, param: Tensor) -> str:
        """The name that the state of a parameter, or of a master copy, is kept under."""
        if (known := self._keys.get(param)) is not None:
            return known
        taken = set(self._keys.values())
        for each in (*self._all_parameters(), param):
            if each not in self._keys:
                key, count = each.name, 0
                while key in taken:
                    key = f"{each.name}@{(count := count + 1)}"
                taken.add(self._keys.setdefault(each, key))
        return self._keys[param]

    # What subclasses call

    def _add_accumulator(
        self,
        name: str,
        param: Tensor,
        dtype: DTypeLike | None = None,
        fill_value: float = 0.0,
        shape: Sequence[int] | None = None,
        type: object = None,
        device: object = None,
    ) -> Tensor:
        """The parameter's accumulator of this name. A new one starts from the loaded state, if any.

        Its shape and type default to the parameter's. It is dense, and on the parameter's device.
        """
        name, key = self._prefixed(name), self._key(param)
        if key not in self._accumulators.get(name, ()):
            with EAGER:
                values = np.full(param.shape if shape is None else shape, float(fill_value))
                tensor = _state(unique_name(f"{key}_{name}"), values, dtype or param.dtype, param)
                if self._shard_state is not None:
                    self._shard_state(name, param, tensor)
                if self._accumulators_holder:
                    self._restore(tensor)
            self._accumulators[name][key] = tensor
        return self._accumulators[name][key]

    def _get_accumulator(self, name: str, param: Tensor) -> Tensor:
        found = self._accumulators.get(self._prefixed(name), {}).get(self._key(param))
        if found is None:
            raise UsageError(
                f"{param.name} has no accumulator {name!r}",
                hint="make it with _add_accumulator, in _create_accumulators",
            )
        return found

    def _get_accumulator_master(self, name: str, param: Tensor) -> Tensor:
        """The accumulator of the parameter's master copy if it has one, and else its own."""
        return self._get_accumulator(name, self._master_or_param(param))

    def _create_master_weight(self, param: Tensor) -> Tensor:
        key = self._key(param)
        if key not in self._master_weights:
            with EAGER:
                name = self._gen_master_weight_var_name(param)
                master = _state(name, param.numpy(), dtypes.float32, param)
                if self._shard_state is not None:
                    self._shard_state("master_weight", param, master)
                if self._accumulators_holder or self._masters_holder:
                    self._restore_master(key, master)
            self._master_weights[key], self._keys[master] = master, name
        return self._master_weights[key]

    def _gen_master_weight_var_name(self, param: Tensor) -> str:
        return unique_name(f"{self._key(param)}_fp32_master")

    def _master_of(self, param: Tensor) -> Tensor | None:
        has_master = self._multi_precision and self._is_dtype_fp16_or_bf16(param.dtype)
        return self._create_master_weight(param) if has_master else None

    def _master_or_param(self, param: Tensor) -> Tensor:
        return param if (master := self._master_of(param)) is None else master

    def _is_dtype_fp16_or_bf16(self, dtype: DTypeLike) -> bool:
        return as_dtype(dtype) in (dtypes.float16, dtypes.bfloat16)

    def get_opti_var_name_list(self) -> list[str]:
        """The accumulators' names."""
        return [tensor.name for tensor in self._each_accumulator()]

    def _prefixed(self, name: str) -> str:
        return f"{self._name}_{name}" if self._name else name

    def _each_accumulator(self) -> Iterator[Tensor]:
        return (tensor for by_key in self._accumulators.values() for tensor in by_key.values())

    # Checkpoints

    def _saved_state(self) -> dict[str, Any]:
        saved: dict[str, Any] = {tensor.name: tensor for tensor in self._each_accumulator()}
        masters = self._master_weights | self._masters_holder
        saved |= dict(self._accumulators_holder.values())
        return saved | ({_MASTERS: masters} if masters else {})

    def _load_state(self, saved: Mapping[str, Any]) -> None:
        """Overwrite the existing tensors, so that compiled steps go on from the loaded values."""
        self._masters_holder = dict(saved.get(_MASTERS, {}))
        self._accumulators_holder = {}
        keys = set(map(self._key, self._all_parameters()))
        seen: Counter[str] = Counter()
        for name in saved:
            if name != _MASTERS:
                stem = stem_of(name)
                earlier, seen[stem] = seen[stem], seen[stem] + 1
                if earlier:  # In a file, only their order tells parameters of one name apart.
                    owner = _owner(stem, keys)
                    stem = f"{owner}@{earlier}{stem.removeprefix(owner)}"
                self._accumulators_holder[stem] = name, saved[name]
        with EAGER:
            for key, master in self._master_weights.items():
                self._restore_master(key, master)
            for tensor in self._each_accumulator():
                self._restore(tensor)

    def _owners_of_loaded(self) -> tuple[set[str], list[str]]:
        """The keys of the parameters with loaded entries left, and the entries that match none."""
        keys = set(self._keys.values())
        owners = {name: _owner(stem, keys) for stem, (name, _) in self._accumulators_holder.items()}
        owners |= {key: key if key in keys else "" for key in self._masters_holder}
        return set(owners.values()), [name for name, owner in owners.items() if not owner]

    def _restore(self, tensor: Tensor) -> None:
        stem = stem_of(tensor.name)
        _overwrite(tensor, self._take_loaded(self._accumulators_holder, stem, stem)[1])

    def _restore_master(self, key: str, master: Tensor) -> None:
        loaded = self._take_loaded(self._masters_holder, key, f"the master copy of {key}")
        _overwrite(master, loaded)

    def _take_loaded(self, holder: dict[str, Any], key: str, what: str) -> Any:
        if key not in holder:
            left = [*dict(self._accumulators_holder.values()), *self._masters_holder]
            raise UsageError(
                f"the loaded optimizer state lacks {what}; it has {abridged(left) or 'no more'}",
                hint="state goes by the parameters' names, which count the layers made so far: "
                "make the same layers in the same order, and use the same kind of optimizer",
            )
        return holder.pop(key)


def abridged(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def _state(name: str, values: NDArray, dtype: DTypeLike, param: Tensor) -> Tensor:
    tensor = Tensor(values, dtype, _pinned_place(param))
    tensor.name, tensor.persistable = name, True
    if (sharding := param.sharding) is not None:
        tensor.sharding = sharding if tensor.shape == param.shape else sharding.update(spec=())
        tensor.hold(tensor.payload, tensor.meta)
    return tensor


def _pinned_place(tensor: Tensor) -> Place | None:
    """State is pinned to a device only if its parameter is; a mix would compile each step twice."""
    return tensor.place if tensor.payload.committed else None


def stem_of(name: str) -> str:
    """An accumulator's name without its serial numbers, which differ between processes."""
    return _SERIAL_NUMBERS.sub("", name)


def _owner(stem: str, keys: set[str]) -> str:
    """The longest parameter key that the stem starts with, or an empty string."""
    while stem and stem not in keys:
        stem = stem.rpartition("_")[0]
    return stem


def _overwrite(tensor: Tensor, loaded: Any) -> None:
    values = to_numpy(loaded, tensor.dtype)
    want, got = list(tensor.shape), list(values.shape)
    UsageError.unless(got == want, f"{tensor.name} has shape {want}, but was saved with {got}")
    tensor.hold(to_device(values, place=_pinned_place(tensor)))
