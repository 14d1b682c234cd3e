"""The declared ops, and the decorators that give them their meaning."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from pirjax.compiler.ir import AttrKind
from pirjax.compiler.ops.declarations import Declarations, sources_by_name
from pirjax.compiler.ops.opdef import Attr, OpDef, Slot, Source
from pirjax.compiler.ops.schema import opdefs_folder
from pirjax.errors import ArgumentError, OpDefError, UnsupportedError

F = TypeVar("F", bound=Callable[..., Any])
_MAX_ORDER = 16
PORTABLE = "portable"
"""In place of a platform: the default lowerings, which work on every platform."""
_PLATFORMS = "cpu", "gpu", "tpu"


class Lowering(NamedTuple):
    function: Callable[..., Any]
    wants_context: bool
    dynamic: Mapping[str, Callable[[Any], bool]] = {}


class _Tables(NamedTuple):
    """All the code that is registered."""

    rules: dict[str, Callable[..., Any]]
    data_rules: dict[str, Callable[..., Any]]
    lowerings: dict[str, dict[str, Lowering]]
    """By op, and then by platform."""

    def meaning(self, opdef: OpDef) -> tuple[object, ...]:
        name, rule = opdef.name, self.rules.get(opdef.infer or "")
        return rule, self.data_rules.get(name), self.lowerings.get(name, {})


OPS = Declarations(
    path for path in sorted(opdefs_folder().glob("*.yaml")) if path.name != "op_compat.yaml"
)
"""Every declared op and in-place variant, by full name. Grad ops are derived on request."""
_CURRENT, _BUILT_IN = _Tables({}, {}, {}), _Tables({}, {}, {})
RULES, DATA_RULES, LOWERINGS = _CURRENT
_LOOKED_UP: dict[str, OpDef] = {}
_is_extended = False

revision = 0
"""Goes up whenever what an op does may have changed. Caches of traces and code are keyed by it."""


def declare(text: str, source: str = "<yaml>") -> list[OpDef]:
    """Add the ops in a YAML text. If any entry is wrong, none is added.

    Args:
        text: A YAML list of entries, in the form of those in `opdefs/`.
        source: What error messages call the text, such as the name of its file.

    Returns:
        The declared ops, without their in-place variants.
    """
    declared = OPS.add(text, source)
    _LOOKED_UP.update(OPS.added)  # A declared grad op takes the place of a derived one.
    return declared


def lookup(name: str) -> OpDef | None:
    """The op of this full name. `X_grad` exists for every X."""
    if found := _LOOKED_UP.get(name):
        return found
    found = OPS.get(name) or _derived(name)
    return found and _LOOKED_UP.setdefault(name, found)


def _derived(name: str) -> OpDef | None:
    if (stem := name.removesuffix("_grad")) == name or name.count("_grad") > _MAX_ORDER:
        return None
    forward = lookup(stem)
    if forward is None or "structural" in forward.traits or forward.variant_of:
        return None
    return _derive_grad(forward)


def require(name: str) -> OpDef:
    opdef = _LOOKED_UP.get(name) or lookup(name)
    if opdef is None:
        raise UnsupportedError(f"pirjax has no op {name}")
    return opdef


def rule(name: str) -> Callable[[F], F]:
    """Register a shape rule under the name that entries give as `infer`.

    It takes a `Solver`, the operands' metas and the attributes, and returns the results' metas.
    A rule of the same name is replaced, for every op that uses it.
    """

    def register(function: F) -> F:
        _revise(name in RULES)
        RULES[name] = function
        return function

    return register


def data_rule(*op_names: str) -> Callable[[F], F]:
    """Register how ops act on the known elements of small tensors.

    It is called like a shape rule, but with NumPy object arrays, and returns such arrays.

    Args:
        *op_names: Full names of declared ops, such as "acme.pair_sums".
    """

    def register(function: F) -> F:
        _revise(True)
        DATA_RULES.update(
            {name if _is_loading(name) else require(name).name: function for name in op_names}
        )
        return function

    return register


def lowering(
    *op_names: str,
    platform: str | None = None,
    dynamic: Mapping[str, Callable[[Any], bool]] | None = None,
) -> Callable[[F], F]:
    """Register the JAX function behind ops. If its first parameter is `ctx`, it gets a Context.

    It replaces any earlier one, in code that is already compiled too. An op uses the first that
    exists of: yours for the platform, your default, pirjax's for the platform, pirjax's default.

    Args:
        *op_names: Full names, such as "pd_op.gelu". In-place variants and derived gradients follow.
        platform: "cpu", "gpu" or "tpu". With None, the function is the default for all of them.
        dynamic: The numeric attributes that the function can also take as JAX scalars, each with
            a test of the values for which it should. An eager op shares its code among those.
    """
    if platform not in (None, *_PLATFORMS):
        raise ArgumentError(f'platform must be "cpu", "gpu", "tpu" or None, not {platform!r}')

    def register(function: F) -> F:
        wants_context = _first_parameter(function) == "ctx"
        entry = Lowering(function, wants_context, dict(dynamic or {}))
        for name in [_with_own_lowering(name) for name in op_names]:
            entries = LOWERINGS.get(name, {})
            _revise(bool(entries))
            if platform is None:
                built_in = _BUILT_IN.lowerings.get(name, {})
                entries = {p: e for p, e in entries.items() if e != built_in.get(p)}
            if DATA_RULES.get(name) is _BUILT_IN.data_rules.get(name):  # It repeats the old one.
                DATA_RULES.pop(name, None)
            LOWERINGS[name] = entries | {platform or PORTABLE: entry}
        return function

    return register


def any_value(_: Any) -> bool:
    """The test for a `dynamic` attribute that gains nothing from being a constant."""
    return True


def _first_parameter(function: Callable[..., Any]) -> str | None:
    if inspect.isfunction(function) and not vars(function) and function.__code__.co_argcount:
        return function.__code__.co_varnames[0]  # It is no wrapper, and this is much quicker.
    return next(iter(inspect.signature(function).parameters), None)


def _is_loading(name: str) -> bool:
    """Whether pirjax is registering code for an op of its own, which then need not be read yet."""
    return not _BUILT_IN.lowerings and name in OPS.in_files


def _with_own_lowering(name: str) -> str:
    if _is_loading(name):
        return name
    opdef = require(name)
    if opdef.origin is not opdef:
        raise OpDefError(f"{name} follows from the lowering of {opdef.origin.name}; register that")
    if "structural" in opdef.traits:
        raise OpDefError(f"{name} is part of a program's structure, and has no lowering")
    return name


def _revise(has_changed: bool) -> None:
    global revision
    revision += has_changed


def find_lowering(opdef: OpDef, platform: str) -> Lowering:
    entries = LOWERINGS.get(opdef.origin.name, {})
    if found := entries.get(platform) or entries.get(PORTABLE):
        return found
    raise UnsupportedError("no lowering is registered" + f" for {platform}" * bool(entries))


def mark_built_in() -> None:
    """Record all that is registered so far as pirjax's own. Whatever follows is the user's."""
    _BUILT_IN.rules.update(RULES)
    _BUILT_IN.data_rules.update(DATA_RULES)
    _BUILT_IN.lowerings.update(LOWERINGS)


def note_extension() -> None:
    """The user has changed how files are read, in a table other than those here."""
    global _is_extended
    _is_extended = True


def is_pristine() -> bool:
    """Whether the user has added and replaced nothing, so that pirjax's source decides all."""
    return not _is_extended and not OPS.added and _CURRENT == _BUILT_IN


def is_built_in(opdef: OpDef) -> bool:
    """Whether the op is pirjax's own, and still has the rules and lowerings that it came with."""
    return opdef.origin.name in OPS.in_files and not is_replaced(opdef)


def is_replaced(opdef: OpDef) -> bool:
    """Whether the op is pirjax's own, but the user has replaced one of its rules or lowerings."""
    origin = opdef.origin
    return origin.name in OPS.in_files and _CURRENT.meaning(origin) != _BUILT_IN.meaning(origin)


def is_custom_by_platform(opdef: OpDef) -> bool:
    """Whether the op is not as built in, and has a lowering for some particular platform."""
    return not is_built_in(opdef) and any(map(LOWERINGS.get(opdef.origin.name, {}).get, _PLATFORMS))


def backward_of(opdef: OpDef) -> tuple[OpDef, list[Source]]:
    """The grad op of `opdef`, and where each of its tensor operands comes from."""
    forward = opdef.variant_of or opdef
    grad = require(forward.backward or forward.name + "_grad")
    return grad, _sources(forward, grad)


@lru_cache(4096)
def _sources(forward: OpDef, grad: OpDef) -> list[Source]:
    if forward.backward:
        return sources_by_name(forward, grad)
    sources = [Source("operand", position) for position in range(len(forward.tensors))]
    return sources + [
        Source("cotangent", i) for i, s in enumerate(forward.results) if s.has_gradient
    ]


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
