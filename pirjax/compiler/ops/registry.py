"""The declared ops, and the decorators that give them their meaning."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from pirjax.compiler.ir import AttrKind
from pirjax.compiler.ops.opdef import Attr, OpDef, Slot, Source
from pirjax.compiler.ops.schema import opdefs_folder, read_opdefs
from pirjax.errors import OpDefError, UnsupportedError

F = TypeVar("F", bound=Callable[..., Any])
_MAX_ORDER = 16


class Lowering(NamedTuple):
    function: Callable[..., Any]
    wants_context: bool


OPS: dict[str, OpDef] = {}
"""Every declared op and in-place variant, by full name. Grad ops are derived on request."""
RULES: dict[str, Callable[..., Any]] = {}
DATA_RULES: dict[str, Callable[..., Any]] = {}
LOWERINGS: dict[str, Lowering] = {}
_DERIVED: dict[str, OpDef] = {}


def declare(text: str, source: str = "<yaml>") -> list[OpDef]:
    """Add the ops in a YAML text. If any entry is wrong, none is added."""
    declared = read_opdefs(text, source)
    backwards = {opdef.backward for opdef in declared}
    declared = [
        replace(opdef, traits=opdef.traits | {"gradient"}) if opdef.name in backwards else opdef
        for opdef in declared
    ]
    added: dict[str, OpDef] = {}
    for opdef in declared:
        has_variant = opdef.inplace and not opdef.updates
        variants = [replace(opdef, name=opdef.name + "_", variant_of=opdef)] if has_variant else []
        for each in (opdef, *variants):
            if each.name in OPS or each.name in added:
                raise OpDefError(f"{source}: op {each.short_name}: field op: already declared")
            added[each.name] = each
    for opdef in declared:
        if opdef.backward:
            try:
                _sources_by_name(opdef, added.get(opdef.backward) or OPS[opdef.backward])
            except KeyError as error:
                where = f"{source}: op {opdef.short_name}: field backward"
                raise OpDefError(f"{where}: {error} is not declared") from None
    OPS.update(added)
    return declared


def lookup(name: str) -> OpDef | None:
    """The op of this full name. `X_grad` exists for every X."""
    found = OPS.get(name) or _DERIVED.get(name)
    if found or (stem := name.removesuffix("_grad")) == name or name.count("_grad") > _MAX_ORDER:
        return found
    forward = lookup(stem)
    if forward is None or "structural" in forward.traits or forward.variant_of:
        return None
    return _DERIVED.setdefault(name, _derive_grad(forward))


def require(name: str) -> OpDef:
    opdef = lookup(name)
    if opdef is None:
        raise UnsupportedError(f"pirjax has no op {name}")
    return opdef


def rule(name: str) -> Callable[[F], F]:
    """Register a shape rule under the name that entries give as `infer`.

    It takes a `Solver`, the operands' metas and the attributes, and returns the results' metas.
    """

    def register(function: F) -> F:
        RULES[name] = function
        return function

    return register


def data_rule(*op_names: str) -> Callable[[F], F]:
    """Register how ops act on the known elements of small tensors.

    It is called like a shape rule, but with NumPy object arrays, and returns such arrays.
    """

    def register(function: F) -> F:
        DATA_RULES.update({require(name).name: function for name in op_names})
        return function

    return register


def lowering(*op_names: str) -> Callable[[F], F]:
    """Register the JAX function behind ops. If its first parameter is `ctx`, it gets a Context."""

    def register(function: F) -> F:
        wants_context = next(iter(inspect.signature(function).parameters), None) == "ctx"
        entry = Lowering(function, wants_context)
        LOWERINGS.update({require(name).name: entry for name in op_names})
        return function

    return register


def is_built_in(opdef: OpDef) -> bool:
    """Whether pirjax's own code alone says what the op does."""
    opdef = opdef.origin
    entry = LOWERINGS.get(opdef.name)
    functions = entry and entry.function, RULES.get(opdef.infer or ""), DATA_RULES.get(opdef.name)
    homes = (getattr(f, "func", f).__module__ or "" for f in functions if f)
    own = all(home.partition(".")[0] in ("pirjax", "jax", "_operator") for home in homes)
    return own and opdef.source.startswith("opdefs/")


def backward_of(opdef: OpDef) -> tuple[OpDef, list[Source]]:
    """The grad op of `opdef`, and where each of its tensor operands comes from."""
    forward = opdef.variant_of or opdef
    if forward.backward:
        grad = require(forward.backward)
        return grad, _sources_by_name(forward, grad)
    sources = [Source("operand", position) for position in range(len(forward.tensors))]
    sources += [Source("cotangent", i) for i, s in enumerate(forward.results) if s.has_gradient]
    return require(forward.name + "_grad"), sources


def _sources_by_name(forward: OpDef, grad: OpDef) -> list[Source]:
    sources = {slot.name: Source("operand", i) for i, slot in enumerate(forward.tensors)}
    for position, slot in enumerate(forward.results):
        sources[slot.name] = Source("result", position)
        sources[f"{slot.name}_grad"] = Source("cotangent", position)
    return [sources[slot.name] for slot in grad.tensors]


def _derive_grad(forward: OpDef) -> OpDef:
    """`X_grad` takes X's operands and its results' gradients, and gives the operands' gradients.

    Its last attribute lists the positions, among its results, of the gradients that are wanted.
    """

    def gradients(slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
        return tuple(
            Slot(f"{slot.name}_grad", is_optional=True, is_list=slot.is_list)
            for slot in slots
            if slot.has_gradient
        )

    order = forward.name.count("_grad") + 1
    results = gradients(forward.tensors)
    wrt = Attr("wrt" if order == 1 else f"wrt{order}", AttrKind("int", is_list=True))
    return OpDef(
        name=forward.name + "_grad",
        summary=f"The gradients of {forward.short_name}",
        tensors=forward.tensors + gradients(forward.results),
        attrs=(*forward.attrs, replace(wrt, default=tuple(range(len(results))))),
        results=results,
        traits=frozenset(["pure", "gradient"]),
        forward=forward,
    )


for _path in sorted(opdefs_folder().glob("*.yaml")):
    if _path.name != "op_compat.yaml":
        declare(_path.read_text(encoding="utf-8"), f"opdefs/{_path.name}")
