"""The op checks as a `unittest` class, with the interface of Paddle's `OpTest`."""

from __future__ import annotations

import unittest
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pirjax.compiler.ops import OPS, compat
from pirjax.compiler.ops.registry import LOWERINGS, RULES
from pirjax.testing import gradients, outputs, rules
from pirjax.testing.case import OpCase


class OpTest(unittest.TestCase):
    """Subclass it and set `op_type`, `inputs`, `attrs` and `outputs`, or use `OpTest.of(row)`.

    Operands and results go by today's names or by ProgramDesc's, such as `X`, `ROIs` and `Out`.
    """

    op_type: str
    inputs: Sequence[Any] | Mapping[str, Any] = ()
    attrs: Mapping[str, Any] = {}
    outputs: Any = None
    _row: OpCase | None = None

    @classmethod
    def of(cls, row: OpCase) -> OpTest:
        """The checks for one row of a table."""
        test = cls()
        test._row = row
        return test

    @property
    def row(self) -> OpCase:
        return self._row or OpCase(self.op_type, self.inputs, self.attrs, self.outputs)

    def check_output(self, atol: float | None = None, *, check_pir: bool = True) -> None:
        """Check the values, compiled and on both eager tiers; the shape rule; and the text.

        `check_pir` is accepted from Paddle's tests. The program is always checked.
        """
        outputs.check_values(self.row, atol)
        rules.check_rule(self.row, atol)
        outputs.check_text(self.row)

    def check_platform(self, platform: str = "cuda") -> None:
        """Check that the op lowers for a platform, by exporting it. No such device is needed."""
        rules.check_platform(self.row, platform)

    def check_grad(
        self,
        inputs_to_check: Sequence[str] | None = None,
        output_names: str | Sequence[str] | None = None,
        max_relative_error: float | None = None,
        *,
        check_pir: bool = True,
    ) -> None:
        """Check autodiff, eager and compiled, against finite differences in float64."""
        opdef = self.row.opdef
        results = [output_names] if isinstance(output_names, str) else output_names
        gradients.check_grad(
            self.row,
            inputs_to_check and [compat.operand_named(opdef, name) for name in inputs_to_check],
            results and [compat.result_named(opdef, name) for name in results],
            max_relative_error,
        )


def missing_pieces(rows: Iterable[OpCase], source: str = "") -> list[str]:
    """List the ops that lack a shape rule, a lowering or a test row, as one sentence for each gap.

    Args:
        rows: All the test cases. An op counts as tested if one of them names it.
        source: Check only the ops whose defining file's name starts with this. By default, all.
    """
    tested = set()
    for row in rows:  # A row with a list also runs the ops that pack and unpack it.
        tested.add(row.opdef.name)
        tested |= {"builtin.combine" for slot in row.opdef.tensors if slot.is_list}
        tested |= {"builtin.split" for slot in row.opdef.results if slot.is_list}
    missing = []
    for name, opdef in OPS.items():
        if (
            opdef.source.startswith(source)
            and not opdef.variant_of
            and opdef.traits.isdisjoint({"structural", "collective"})
        ):
            has = {
                "shape rule": opdef.infer in RULES,
                "lowering": name in LOWERINGS,
                "row": name in tested,
            }
            missing += [f"{name} has no {piece}" for piece, is_there in has.items() if not is_there]
    return missing
