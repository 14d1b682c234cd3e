"""Runs the analyses that an explorer is asked for, and puts their results in one page."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pirjax._collector import making_lasting_objects
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import find_value
from pirjax.display.changes import changes
from pirjax.display.costs import costs
from pirjax.display.divergence import divergence
from pirjax.display.dot import ops_around
from pirjax.display.explorer import overlays
from pirjax.display.explorer.document import Document
from pirjax.display.explorer.outline import outline
from pirjax.display.explorer.page import Explorer
from pirjax.display.sizes import sizes
from pirjax.display.subject import Subject, subject_of
from pirjax.display.summary import example_sizes
from pirjax.display.values import Values, values
from pirjax.errors import ArgumentError, MissingFileError, ShapeError
from pirjax.frontend.calls.compiled import require_program
from pirjax.runtime.devices import PRECISIONS


def explore(
    model: Any,
    /,
    *inputs: Any,
    against: Any = None,
    tolerance: float = 1e-4,
    passes: Iterable[Any] | None = None,
    **named_inputs: Any,
) -> Explorer:
    """An interactive graph of a model, grouped by layer, for a notebook or for `save`.

    The graph needs the extra `explorer`. Without it the view has the listing and the details.

    Args:
        model: A `Program`, a layer, a function, or the path of a saved model.
        *inputs: Arrays or tensors to run it on, which adds values, feature maps and times. A layer
            or a function is traced on them, or on `InputSpec`s, which run nothing. A loaded model
            needs none, and nor does a static function that has been called.
        against: Another model that takes the same inputs, or a precision such as "bfloat16". The
            view marks the first op at which the two runs differ.
        tolerance: The largest difference between those runs that counts as none, as a share of a
            tensor's largest magnitude.
        passes: Names, functions or patterns, as for `PassManager`. The view marks the ops that they
            would remove or rewrite.
        **named_inputs: Inputs by name.
    """
    subject = subject_of(model, inputs, named_inputs)
    if against is None:
        return explore_subject(subject, passes=passes)
    if subject.inputs is None:
        raise ArgumentError("comparing two runs needs inputs", hint="pass arrays after the model")
    if isinstance(against, str) and against in PRECISIONS:
        return explore_subject(subject, subject._replace(precision=against), tolerance, passes)
    try:
        other = subject_of(against, inputs, named_inputs)
    except MissingFileError as error:
        raise error.within(f"against takes a model, or one of {', '.join(PRECISIONS)}") from None
    return explore_subject(subject, other, tolerance, passes)


def graph(program: Program, around: Any = None, *, radius: int = 3) -> Explorer:
    """The explorer, opened at one value.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        around: A value, or its name such as "%12". With None, it opens on the whole program.
        radius: The ops within so many steps of that value's op are unfolded, in both directions.
    """
    require_program(program)
    subject = Subject("Program", program)
    document = _document(subject)
    if around is not None:
        value = find_value(program, around)
        near = ops_around(program, value, radius)
        document.opening["selected"] = document.values[document.value_index[value]]["op"]
        document.opening["unfolded"] = [document.op_index[op] for op in near]
    return Explorer(subject.title, outline(document), document.as_json())


def explore_subject(
    subject: Subject,
    other: Subject | None = None,
    tolerance: float = 1e-4,
    passes: Iterable[Any] | None = None,
) -> Explorer:
    document = _document(subject)
    if passes is not None:
        overlays.add_changes(document, changes(subject.program, passes))
    if subject.inputs is not None:
        overlays.add_values(document, run := _run(subject))
        if other is not None:
            overlays.add_divergence(document, divergence(run, _run(other), tolerance))
    return Explorer(subject.title, outline(document), document.as_json())


def _run(subject: Subject) -> Values:
    args, kwargs = subject.inputs or ((), {})
    return values(subject.program, *args, precision=subject.precision, **kwargs)


def _document(subject: Subject) -> Document:
    program = subject.program
    with making_lasting_objects():
        document = Document(program)
    document.findings += [{"text": subject.remark}] if subject.remark else []
    overlays.add_weights(document)
    if document.has_shapes:
        overlays.add_sizes(document, sizes(program))
    if subject.inputs is not None:
        args, kwargs = subject.inputs
        overlays.add_costs(document, costs(program, *args, **kwargs))
    else:
        _add_example_costs(document)
    return document


def _add_example_costs(document: Document) -> None:
    example = example_sizes(document.program) if document.has_shapes else {}
    try:
        overlays.add_costs(document, costs(document.program, sizes=example))
    except ShapeError:  # The program does not take those sizes.
        overlays.add_costs(document, costs(document.program))
    else:
        document.example = ", ".join(f"{name}={size}" for name, size in example.items())
