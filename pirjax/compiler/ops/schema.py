"""Reads op declarations from YAML and validates them. `docs/extending.md` has the schema."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml

from pirjax.compiler.ir import AttrKind
from pirjax.compiler.ir.attributes import ELEMENT_KINDS
from pirjax.compiler.ops.opdef import TENSOR_CLASSES, Attr, Mutability, OpDef, Slot
from pirjax.errors import OpDefError, PirjaxError

T = TypeVar("T")

TRAITS = {
    "pure": "has no effect but its results, so it may be erased when they are unused",
    "elementwise": "computes each element from the broadcast operands' elements at that place",
    "constant_jacobian": "has gradients that do not depend on its operands' elements",
    "gradient": "belongs to a backward pass. An op that is another's `backward` has it too",
    "random": "draws random numbers",
    "view": "gives a result that shares its first operand's memory in Paddle's eager mode",
    "overwrites_leaves": "may update a leaf that wants its gradient, as if under `no_grad`",
    "keeps_statistics": "updates its `inplace` operands in training, as its variant does",
    "ranged": "reads or writes the part of its first operand between `starts` and `ends`",
    "sized": "has results whose sizes depend on the data, each up to a bound",
    "array": "runs on the host, as every op on a tensor array does",
    "collective": "exchanges tensors with other processes, and runs between kernels",
    "internal": "has no function in `_C_ops`",
    "structural": "is interpreted by the runtime, so it has no lowering",
    "input": "stands for an input of the program",
    "output": "marks an output of the program",
    "parameter": "reads a weight",
    "write": "gives a weight or an input a new value",
    "terminator": "ends a region",
    "variadic": "takes or gives any number of values",
    "branch": "runs one of two regions",
    "loop": "runs its region repeatedly",
    "pullback": "gives the gradients of its region's arguments",
    "custom_gradient": "runs its region in the backward pass only",
}
_FIELDS = (
    "op",
    "summary",
    "operands",
    "attrs",
    "results",
    "infer",
    "traits",
    "promote",
    "inplace",
    "backward",
    "intermediate",
    "no_gradient",
    "retired_results",
    "api",
    "doc",
)
_SLOT_TYPE = re.compile(r"(optional )?(list of )?(\w+)")
_API_ENTRY = re.compile(r"(\w+\.)+\w+(\(.*\))?")
_OP_NAME = re.compile(r"([a-z]\w*\.)?[a-z]\w*", re.ASCII)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Refuses a repeated key, of which YAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise yaml.YAMLError(f"line {node.start_mark.line + 1}: {repeated[0]} is given twice")
        return super().construct_mapping(node, deep)


def opdefs_folder() -> Path:
    """`opdefs/` lies beside the package in a checkout, and inside it once installed."""
    package = Path(__file__).parents[2]
    return package / "opdefs" if (package / "opdefs").is_dir() else package.parent / "opdefs"


def load_yaml(text: str, source: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise OpDefError(f"{source}: not valid YAML: {error}") from None


def read_opdefs(text: str, source: str) -> list[OpDef]:
    """Return the ops that `text` declares. Errors name `source`, the op and the field."""
    entries = load_yaml(text, source)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise OpDefError(f"{source}: expected a list of entries, each starting with `- op: name`")
    return [_Entry(entry, source, number).read() for number, entry in enumerate(entries, 1)]


class _Entry:
    def __init__(self, fields: dict[str, Any], source: str, number: int) -> None:
        self._fields = fields
        self._source = source
        self._where = f"{source}: op {fields.get('op', f'number {number}')}"

    @contextmanager
    def _field(self, path: str) -> Iterator[None]:
        try:
            yield
        except PirjaxError as error:
            if error.message.startswith(self._where):
                raise
            raise OpDefError(f"{self._where}: field {path}: {error.message}") from None

    def _get(self, name: str, read: Callable[[Any], T], default: Any = None) -> T:
        with self._field(name):
            return read(self._fields.get(name, default))

    def _each(self, name: str, read: Callable[[str, Any], T]) -> tuple[T, ...]:
        items = []
        for key, spec in self._get(name, lambda value: _typed(value, dict), {}).items():
            with self._field(f"{name}.{key}"):
                is_keyword_attr = name == "attrs" and keyword.iskeyword(key)  # mish has `lambda`.
                items.append(read(key if is_keyword_attr else _identifier(key), spec))
        return tuple(items)

    def _names(self, name: str, allowed: Collection[str]) -> list[str]:
        return self._get(name, lambda items: [_one_of(i, allowed) for i in _typed(items, list)], [])

    def read(self) -> OpDef:
        for unknown in (name for name in self._fields if name not in _FIELDS):
            with self._field(unknown):
                _one_of(unknown, _FIELDS)
        traits = frozenset(self._names("traits", TRAITS))
        tensors, results = self._slots()
        attrs = self._each("attrs", _attr)
        operand_names, result_names = ([s.name for s in slots] for slots in (tensors, results))
        with self._field("attrs"):
            if shared := set(operand_names) & {attr.name for attr in attrs}:
                raise OpDefError(f"{min(shared)} is already an operand")

        def inplace(operand: str, result: Any) -> tuple[int, int]:
            return (
                operand_names.index(_one_of(operand, operand_names)),
                result_names.index(_one_of(result, result_names)),
            )

        return OpDef(
            name=self._get("op", qualified),
            summary=self._get("summary", lambda value: _typed(value, str)),
            source=self._source,
            tensors=tensors,
            attrs=attrs,
            results=results,
            infer=self._get(
                "infer", lambda name: name if "structural" in traits else _identifier(name)
            ),
            traits=traits,
            promote=self._get(
                "promote", lambda value: _one_of(value, (None, "common", "widest", "float"))
            ),
            inplace=dict(self._each("inplace", inplace)),
            backward=self._get("backward", lambda value: value and qualified(value)),
            retired_results=len(self._get("retired_results", lambda v: _typed(v, list), [])),
            api=self._get("api", _api, []),
            doc=self._get("doc", lambda value: _doc(value, [*tensors, *attrs, *results]), {}),
        )

    def _slots(self) -> tuple[tuple[Slot, ...], tuple[Slot, ...]]:
        tensors, results = self._each("operands", _slot), self._each("results", _slot)
        intermediate = self._names("intermediate", [slot.name for slot in results])
        no_gradient = self._names("no_gradient", [slot.name for slot in tensors + results])

        def finish(slot: Slot) -> Slot:
            is_intermediate = slot.name in intermediate
            is_constant = is_intermediate or slot.name in no_gradient or slot.is_read_on_host
            return replace(slot, is_intermediate=is_intermediate, has_gradient=not is_constant)

        return tuple(map(finish, tensors)), tuple(map(finish, results))


def _slot(name: str, spec: Any) -> Slot:
    found = _SLOT_TYPE.fullmatch(_typed(spec, str))
    if not found:
        raise OpDefError(f"{spec!r} is not of the form `[optional] [list of] Tensor`")
    return Slot(name, _one_of(found[3], TENSOR_CLASSES), bool(found[1]), bool(found[2]))


def _attr(name: str, spec: Any) -> Attr:
    spec = spec if isinstance(spec, dict) else {"type": spec}
    for key in spec:
        _one_of(key, ("type", "default", "choices", "mutable"))
    type_ = _typed(spec.get("type"), str)
    element = _one_of(type_.removeprefix("list of "), ELEMENT_KINDS)
    attr = Attr(name, AttrKind(element, is_list=element != type_))
    mutable = _one_of(spec.get("mutable"), (None, *get_args(Mutability)))
    if mutable and type_ not in (["scalar"] if mutable == "value" else ["int", "list of int"]):
        raise OpDefError(f"an attribute of type {type_} cannot be `mutable: {mutable}`")
    choices = tuple(map(attr.convert, _typed(spec.get("choices", []), list)))
    attr = replace(attr, choices=choices, mutable=mutable)
    return replace(attr, default=attr.convert(spec["default"])) if "default" in spec else attr


def _api(value: Any) -> tuple[str, ...]:
    entries = tuple(value) if isinstance(value, list) else (value,)
    for entry in entries:
        if not _API_ENTRY.fullmatch(_typed(entry, str)):
            raise OpDefError(f"{entry!r} is not of the form `tensor.name` or `tensor.name(x, y=0)`")
    return entries


def _doc(value: Any, parts: Collection[Slot | Attr]) -> dict[str, str]:
    names = [part.name for part in parts]
    for name, text in _typed(value, dict).items():
        _one_of(name, names)
        if not isinstance(text, str):
            raise OpDefError(f"expected text for {name}, not {text!r}")
    return dict(value)


def _typed(value: Any, cls: type[T]) -> T:
    if not isinstance(value, cls):
        wanted = {str: "text", list: "a list", dict: "a mapping"}[cls]  # type: ignore[index]
        raise OpDefError("is required" if value is None else f"expected {wanted}, not {value!r}")
    return value


def _one_of(value: Any, allowed: Collection[Any]) -> Any:
    if value not in list(allowed):
        raise OpDefError(f"{value!r} is not one of {', '.join(filter(None, allowed))}")
    return value


def _identifier(value: Any) -> str:
    name = _typed(value, str)
    if not name.isidentifier() or keyword.iskeyword(name):
        raise OpDefError(f"{name!r} is not a Python identifier")
    return name


def qualified(value: Any) -> str:
    name = _typed(value, str)
    if not _OP_NAME.fullmatch(name):
        raise OpDefError(f"{name!r} is not an op's name, such as relu or builtin.combine")
    return name if "." in name else f"pd_op.{name}"
