"""A summary of a program, and `show`, which picks the summary or the listing by its length."""

from __future__ import annotations

import math
from collections import Counter

from pirjax.compiler.ops import Program
from pirjax.compiler.passes.cost import count_flops
from pirjax.compiler.symbolic import substitute
from pirjax.display.listing import listing
from pirjax.display.terms import Terms, short_name
from pirjax.display.view import View, folded, joined, table, tag

_MOST_LISTED = 100
_KINDS_SHOWN = 10


def show(program: Program) -> View:
    """What a notebook shows: a short program's listing, or a summary with the listing folded."""
    lines = listing(program)
    if program.num_ops() <= _MOST_LISTED:
        return lines
    overview = summary(program)
    body = joined([overview.body, folded("The whole IR", lines.body)])
    return View("Program", body, repr(overview))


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


def count_parameters(program: Program) -> int:
    return sum(abs(math.prod(weight.shape)) for weight in program.all_parameters())


def _flops(program: Program) -> str:
    flops = count_flops(program)
    if isinstance(flops, int):
        return f"; {flops:,} FLOPs"
    if len(str(flops)) <= 60:
        return f"; {flops} FLOPs"
    # A formula with a term for each resolution says less than an example does.
    batches = {str(value.symbolic_shape.shape[0]) for value in program.inputs if value.shape}  # type: ignore[union-attr]
    sizes = {name: 1 if name in batches else 640 for name in sorted(flops.symbols)}
    given = ", ".join(f"{name}={size}" for name, size in sizes.items())
    return f"; {substitute(flops, sizes) / 1e9:.3g} GFLOP for {given}"  # type: ignore[operator]
