"""The special case for a legacy `pylayer` op, whose backward function is not in the file."""

from __future__ import annotations

from pirjax.compiler.formats import upgrade  # noqa: F401 - before its modules, for threads
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.formats.upgrade.pylayer import with_unsaved_gradient
from pirjax.compiler.ops.program import infer_results


@special_case("pylayer")
def after_py_layer(op: LegacyOp) -> None:
    """Its forward block has been translated by now, and has written `Result`."""
    builder, results = op.state.builder, op.inputs("Result")
    marked = with_unsaved_gradient(builder, results, op.inputs("Input"))
    if marked != results:
        builder.program.note_inferred()
        infer_results(builder.made[-1], builder.program.constraints)
    op.give("Out", marked)
