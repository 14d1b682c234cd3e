"""A program in a few lines and tables."""

from __future__ import annotations

from collections import Counter

from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.passes.cost import count_flops, count_parameters
from pirjax.compiler.symbolic import substitute, symbols_of
from pirjax.display.terms import Terms, short_name
from pirjax.display.view import View, folded, joined, table, tag

_EXAMPLE_SIZE = 640
_KINDS_SHOWN = 10


def summary(program: Program) -> View:
    """Inputs and outputs with their symbolic shapes, and counts of ops, parameters and FLOPs."""
    terms = Terms(program)
    inputs = [(value.name, terms.type_of(value)) for value in program.inputs]
    outputs = [(op.label, terms.type_of(op.reads()[0])) for op in program.ops_with("output")]
    counts = Counter(
        short_name(op) + " (unsupported)" * (op.info is None)
        for op in program.walk()
        if not op.has("parameter")
    )
    headline = (
        f"{counts.total():,} ops; {count_parameters(program):,} parameters in "
        f"{len(program.all_parameters()):,} weights{_flops(program) if terms.facts else ''}"
    )
    kinds, head = counts.most_common(), ["Op", "Count"]
    rare = kinds[_KINDS_SHOWN:]
    panels = tag(
        "div.panels",
        tag("div", table(["Input", "Type"], inputs), table(["Output", "Type"], outputs)),
        tag(
            "div",
            table(head, kinds[:_KINDS_SHOWN]),
            *([folded(f"{len(rare)} more kinds", table(head, rare))] if rare else []),
        ),
    )
    text = "\n".join([headline, *(f"{name}: {type_}" for name, type_ in (*inputs, *outputs))])
    return View("Summary", joined([tag("p", tag("b", headline)), panels]), text)


def example_sizes(program: Program) -> dict[str, int]:
    """For the inputs' symbols: one sample in a batch, and 640 along any other axis."""
    sizes: dict[str, int] = {}
    for meta in tensors_in(*(value.symbolic_shape for value in program.inputs)):
        for axis, dim in enumerate(meta.shape):
            for name in sorted(symbols_of(dim)):
                sizes.setdefault(name, _EXAMPLE_SIZE if axis else 1)
    return sizes


def _flops(program: Program) -> str:
    flops = count_flops(program)
    if isinstance(flops, int):
        return f"; {flops:,} FLOPs"
    if len(str(flops)) <= 60:
        return f"; {flops} FLOPs"
    # A formula with a term for each resolution says less than an example does.
    example = example_sizes(program)
    sizes = {name: example.get(name, _EXAMPLE_SIZE) for name in sorted(flops.symbols)}
    given = ", ".join(f"{name}={size}" for name, size in sizes.items())
    return f"; {substitute(flops, sizes) / 1e9:.3g} GFLOP for {given}"  # type: ignore[operator]
