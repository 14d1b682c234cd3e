"""Adds the results of the other views to the explorer's document: values, costs, sizes, passes."""

from __future__ import annotations

import base64
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pirjax.compiler.symbolic import format_shape
from pirjax.display.changes import Changes
from pirjax.display.costs import Costs
from pirjax.display.divergence import Divergence
from pirjax.display.explorer.document import Document, Json
from pirjax.display.feature_maps import feature_maps
from pirjax.display.sizes import Sizes
from pirjax.display.statistics import statistics
from pirjax.display.terms import Terms, notable_attributes, short_name
from pirjax.display.values import Record, Values

_MOST_ELEMENTS = 12
"""A tensor that has no more is shown whole."""
_PICTURE_BYTES = 2**21
"""For all feature maps together."""


def add_weights(document: Document) -> None:
    program = document.program
    for value in program.all_parameters():
        if value.name in program.weights:
            entry = document.values[document.value_index[value]]
            entry |= _described(np.asarray(program.weights[value.name]))


def add_costs(document: Document, costs: Costs) -> None:
    columns = {"Time": "s", "FLOPs": "", "Memory": "B", "Weights": "B"}
    rows = [(cost.seconds, cost.flops, cost.bytes, cost.weight_bytes) for cost in costs.ops]
    for (name, unit), column in zip(columns.items(), zip(*rows)):
        if any(column):
            # An op has no time if it does no work, but no other cost only if a size is open.
            unknown = [at for at, x in enumerate(column) if x is None and name != "Time"]
            _add_metric(document, name, "sum", column, unit=unit, isCost=True, unknown=unknown)


def add_sizes(document: Document, sizes: Sizes) -> None:
    def index(op: Any) -> int | None:
        return document.op_index.get(op)

    document.sizes += [
        {
            "name": size.name,
            "origin": size.origin + f", and is shown as {size.equals}" * bool(size.equals),
            "op": index(size.op),
            "constraints": [{"text": text, "op": index(op)} for text, op in size.constraints],
        }
        for size in sizes.symbols
    ]


def add_values(document: Document, run: Values) -> None:
    """In a loop, a value is shown as it was last, or as it was when it got the first NaN."""
    latest = {record.name: record for record in [*run.records, *filter(None, [run.first_nan])]}
    magnitudes: list[float | None] = [None] * len(document.ops)
    spoilt = [0] * len(document.ops)
    computed = [r for r in latest.values() if "statistics" not in document.named[r.name]]
    for record in computed:
        entry = document.named[record.name]
        entry |= _described(record.array) | {"shape": format_shape(record.array.shape)}
        found, at = entry["statistics"], record.position
        spoilt[at] += found["nans"] + found["infinities"]
        if found["least"] is not None and at not in document.constants:
            magnitudes[at] = max(magnitudes[at] or 0, -found["least"], found["greatest"])
    _add_pictures(document, computed, run.first_nan)
    _add_metric(document, "Magnitude", "max", magnitudes)
    if any(spoilt):
        _add_metric(document, "Not finite", "sum", spoilt, unit="")
    _add_finding(document, repr(run), run.first_nan)


def add_divergence(document: Document, divergence: Divergence) -> None:
    gaps: list[float | None] = [None] * len(document.ops)
    for name, gap in divergence.gaps.items():
        entry = document.named[name]
        entry["gap"] = f"{gap:.2g}"
        # Values of other shapes are infinitely far apart, which would leave all else uncoloured.
        gaps[entry["op"]] = max(gaps[entry["op"]] or 0, gap if math.isfinite(gap) else 1)
    document.opening["metric"] = _add_metric(document, "Difference", "max", gaps)
    _add_finding(document, repr(divergence), divergence.first and divergence.first[0])


def add_changes(document: Document, changes: Changes) -> None:
    for step in changes.steps:
        if not (step.removed or step.added):
            continue
        terms = Terms(step.after)
        added = [
            " ".join([short_name(op), *map(terms.type_of, op.outputs[:1]), *notable_attributes(op)])
            for op in step.added
        ]
        gone = [index for index, fate in enumerate(changes.fates) if fate == step.name]
        summary = f"{step.before.num_ops():,} → {step.after.num_ops():,} ops"
        document.passes.append(
            {"name": step.name, "summary": summary, "removed": gone, "added": added}
        )
    if not document.passes:
        _add_finding(document, "The passes change nothing", None)
        return
    marks = [int(fate is not None) for fate in changes.fates]
    document.opening["metric"] = _add_metric(document, "Ops changed", "sum", marks)


def _add_metric(
    document: Document, name: str, combine: str, values: Iterable[float | None], **more: object
) -> int:
    """A number for each op, by which the graph can be coloured. Returns the metric's index."""
    rounded = [x and _rounded(x) for x in values]
    document.metrics.append({"name": name, "combine": combine, "values": rounded, **more})
    return len(document.metrics) - 1


def _add_finding(document: Document, text: str, record: Record | None) -> None:
    document.findings.append({"text": text, "op": record and record.position})


def _add_pictures(document: Document, records: Sequence[Record], first: Record | None) -> None:
    """If not all fit, those at the ends of the outermost groups come first."""
    depths, room = document.end_depths(), _PICTURE_BYTES
    for record in sorted(records, key=lambda r: (r is not first, depths.get(r.position, math.inf))):
        if room > 0 and (picture := feature_maps(record.array, record.channels_last)):
            encoded = base64.b64encode(picture).decode()
            document.named[record.name]["picture"] = f"data:image/webp;base64,{encoded}"
            room -= len(picture)


def _described(array: np.ndarray[Any, Any]) -> Json:
    found = statistics(array)._asdict()
    found |= {key: found[key] and _rounded(found[key]) for key in ("least", "mean", "greatest")}
    if array.size > _MOST_ELEMENTS:
        return {"statistics": found}
    elements = (
        f"{x:.4g}" if isinstance(x, float | complex) else str(x) for x in array.ravel().tolist()
    )
    return {"statistics": found, "elements": ", ".join(elements)}


def _rounded(x: float) -> float:
    """Short numbers keep the page small. Whole ones stay exact, and the largest stay finite."""
    short = float(f"{x:.4g}")
    return x if x == int(x) or math.isinf(short) else short
