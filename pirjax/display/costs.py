"""What each op and each layer costs in arithmetic, memory and time."""

from __future__ import annotations

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pirjax._printable import printable
from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.passes.cost import flops_of
from pirjax.compiler.symbolic import Constraints, Dim, product, substitute, symbol, symbols_of
from pirjax.display.layers import LayerPath, constant_ops, layer_paths, weights_used
from pirjax.display.terms import Terms, short_name
from pirjax.display.view import View, joined, table, tag
from pirjax.errors import ArgumentError
from pirjax.frontend.calls.instrumented import InstrumentedCall
from pirjax.runtime import default_options
from pirjax.runtime.signature import solve_for
from pirjax.runtime.values import Env

_LAYERS_SHOWN = 500
_LAYERS_PRINTED = 40
"""With more, `print` gives the table by kind of op."""
_PASS_ON = "parameter", "output", "write", "branch", "loop", "custom_gradient"
"""The traits of the ops whose results take no memory of their own."""


class Cost(NamedTuple):
    """The cost of one op, or the sum for several. None stands for what is not known."""

    flops: int | None
    """0 unless it is a convolution, a matrix product or a recurrent layer, or their gradient."""
    bytes: int | None
    """Of its results; in a loop, of one iteration's. 0 if it only passes tensors on."""
    weight_bytes: int
    """Of the weights that it is the first to use."""
    seconds: float | None
    """None without inputs, and for an op that did not run or does no work of its own."""


_FREE = Cost(0, 0, 0, None)


class Costs(View):
    """Tables of costs by layer and by kind of op.

    Attributes:
        ops: The cost of each op in `program.walk()`.
        layers: The sum for each layer, with those inside it, by its path. That of `()` is `total`.
        total: The sum for the program. FLOPs or bytes are None if those of any op are.
    """

    def __init__(self, program: Program, ops: list[Cost]) -> None:
        self.ops, self.total = ops, _sum(ops)
        paths, constants = layer_paths(program), constant_ops(program)
        by_layer, by_kind = defaultdict(list), defaultdict(list)
        # A file lists its weights in any order, so the other ops decide that of the layers.
        for op, cost in sorted(zip(program.walk(), ops), key=lambda pair: pair[0] in constants):
            for depth in range(len(paths[op]) + 1):
                by_layer[paths[op][:depth]].append(cost)
            by_kind[short_name(op)].append(cost)
        self.layers = {path: _sum(own) for path, own in by_layer.items()}
        kinds = {kind: _sum(own) for kind, own in by_kind.items()}
        dearest = sorted(kinds.items(), key=lambda pair: _rank(pair[1]), reverse=True)
        panels = {
            "Layer": [_row(path, self.layers[path]) for path in _outline(self.layers)],
            "Op": [_row((kind,), cost) for kind, cost in dearest if cost != _FREE],
        }
        head, headline = ["FLOPs", "Results", "Weights", "Time"], self._headline()
        shown, count = len(panels["Layer"]), len(self.layers) - 1
        cut = f" (the outermost {shown} of {count:,} layers are shown)" * (shown < count)
        tables = (
            tag("div.scroll", table([title, *head], rows)) for title, rows in panels.items() if rows
        )
        body = joined([tag("p", tag("b", headline), cut), tag("div.panels", *tables)])
        title = "Layer" if 0 < count <= _LAYERS_PRINTED else "Op"
        super().__init__("Costs", body, f"{headline}\n{_aligned([[title, *head], *panels[title]])}")

    def _headline(self) -> str:
        _, _, results, weights, time = _row((), self.total)
        parts = [
            (_amount(self.total.flops, "FLOP") or "0 FLOP") * (self.total.flops is not None),
            f"{results or '0 B'} of results" * (self.total.bytes is not None),
            f"{weights or '0 B'} of weights",
            f"{time} with the ops run one by one" * bool(time),
            "the rest depends on sizes that are open" * (None in self.total[:2]),
        ]
        return "; ".join(filter(None, parts))


def costs(
    program: Program, /, *args: Any, sizes: Mapping[str, int] | None = None, **kwargs: Any
) -> Costs:
    """The FLOPs, memory and, given inputs, the time of each op and each layer.

    A time is that of the op alone: compiled by XLA as a kernel of its own, without passes or
    fusion, from its launch to its end, at best of up to three runs. Compiling is left out. So the
    times show where the work lies, and their sum is more than a compiled call takes.

    With inputs, FLOPs and times are summed over a loop's iterations, and the program's writes are
    dropped. Without, a loop's body counts once, and so does each branch.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        *args: Its inputs by position, as tensors or arrays.
        sizes: In place of inputs, sizes for its symbols, such as `{"batch": 1, "h": 640}`.
        **kwargs: Its inputs by name.
    """
    facts = Terms(program).facts
    if args or kwargs:
        if sizes is not None:
            raise ArgumentError("give inputs or sizes, not both")
        found = _measured(InstrumentedCall(program, args, kwargs, default_options()))
    elif facts or sizes:
        found = _inferred(program, _checked(program, {} if sizes is None else sizes))
    else:
        found = [Cost(None, None, 0, None)] * program.num_ops()
    weights = _weight_bytes(program)
    return Costs(
        program, [c._replace(weight_bytes=weights[op]) for op, c in zip(program.walk(), found)]
    )


def _measured(call: InstrumentedCall) -> list[Cost]:
    flops, largest = Counter[Operation](), dict[Operation, int]()

    def see(op: Operation, _: Sequence[Value], env: Env) -> None:
        def meta(value: Value) -> Any:
            return env[value].meta

        flops[op] += _number(flops_of(op, meta)) or 0
        largest[op] = max(largest.get(op, 0), _number(_result_bytes(op, meta)) or 0)

    for op in call.program.ops_with("input"):
        see(op, op.outputs, call.env)
    seconds = call.time(see)
    return [Cost(flops[op], largest.get(op, 0), 0, seconds.get(op)) for op in call.program.walk()]


def _inferred(program: Program, sizes: Mapping[str, int]) -> list[Cost]:
    simplify = program.constraints.simplify

    def meta(value: Value) -> Any:
        return value.meta and value.meta.map_dims(lambda dim: substitute(simplify(dim), sizes))

    return [
        Cost(_number(flops_of(op, meta)), _number(_result_bytes(op, meta)), 0, None)
        for op in program.walk()
    ]


def _checked(program: Program, given: Mapping[str, int]) -> dict[str, int]:
    """The given sizes and those that follow from them, if they meet the program's requirements."""
    if not isinstance(given, Mapping):
        raise ArgumentError(f"sizes must be a dict of symbols' sizes by name, not {given!r}")
    facts: Constraints = program.constraints
    inputs = tensors_in(*(value.meta for value in program.inputs))
    known = symbols_of(*(dim for meta in inputs for dim in meta.shape)) | facts.ceilings.keys()
    sizes: dict[str, int] = {}
    for name, size in given.items():
        if name not in known:
            hint = f"its symbols are {', '.join(sorted(known))}" if known else "it has none"
            raise ArgumentError(f"the program has no symbol named {name!r}", hint=hint)
        if not hasattr(size, "__index__") or size < 0:
            raise ArgumentError(f"the size of {name} must be an int of 0 or more, not {size!r}")
        sizes[name] = operator.index(size)
    for name in given:
        sizes.update(solve_for(substitute(facts.simplify(symbol(name)), sizes), sizes[name]))
    for requirement in facts.requirements:
        requirement.check(sizes)
    return sizes


def _result_bytes(op: Operation, meta: Callable[[Value], Any]) -> Dim:
    if any(map(op.has, _PASS_ON)) or op.op_name in ("builtin.combine", "builtin.split"):
        return 0
    results = tensors_in(*map(meta, op.outputs))
    return sum(result.size * result.dtype.numpy.itemsize for result in results)


def _weight_bytes(program: Program) -> Counter[Operation]:
    """A weight that nothing uses counts for its own op."""
    constants, users = constant_ops(program), dict[Value, Operation]()
    for op in program.walk():
        for weight in () if op in constants else weights_used(op, constants):
            users.setdefault(weight, op)
    found = Counter[Operation]()
    for op in program.ops_with("parameter"):
        if isinstance(type_ := op.outputs[0].ir_type, TensorType):
            count = _number(product(max(size, 0) for size in type_.shape)) or 0
            found[users.get(op.outputs[0], op)] += count * type_.dtype.numpy.itemsize
    return found


def _number(dim: Dim) -> int | None:
    return dim if isinstance(dim, int) else None


def _sum(parts: Sequence[Cost]) -> Cost:
    def known(counts: list[Any]) -> int | None:
        return None if None in counts else sum(counts)

    times = [part.seconds for part in parts if part.seconds is not None]
    return Cost(
        known([part.flops for part in parts]),
        known([part.bytes for part in parts]),
        sum(part.weight_bytes for part in parts),
        sum(times) if times else None,
    )


def _rank(cost: Cost) -> tuple[float, ...]:
    return cost.seconds or 0, cost.flops or 0, cost.bytes or 0, cost.weight_bytes


def _outline(layers: Iterable[LayerPath]) -> Iterator[LayerPath]:
    """Each layer before those inside it. If there are too many, the deepest are left out."""
    inside = defaultdict(list)
    for path in sorted(filter(None, layers), key=len)[:_LAYERS_SHOWN]:
        inside[path[:-1]].append(path)

    def below(parent: LayerPath) -> Iterator[LayerPath]:
        for path in inside[parent]:
            yield path
            yield from below(path)

    return below(())


def _row(path: LayerPath, cost: Cost) -> list[str]:
    indent = "· " * (len(path) - 1)
    time = "" if cost.seconds is None else f"{cost.seconds * 1e3:,.2f} ms"
    amounts = _amount(cost.flops, ""), _amount(cost.bytes, "B"), _amount(cost.weight_bytes, "B")
    return [indent + printable("".join(path[-1:])), *amounts, time]


def _amount(count: int | None, unit: str) -> str:
    if not count:
        return "?" if count is None else ""
    power = min((len(str(count)) - 1) // 3, 5)
    return f"{count / 1000**power:.4g} {' kMGTP'[power].strip()}{unit}".strip()


def _aligned(rows: list[list[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows))
    lines = ([name.ljust(first), *map(str.rjust, cells, others)] for name, *cells in rows)
    return "\n".join("  ".join(line).rstrip() for line in lines)
