"""Each declaration against the C++ header in Paddle's wheel: saved files depend on every width."""

import importlib.util
import re
from pathlib import Path

import pytest

from pirjax.compiler.ops import OPS

pytestmark = pytest.mark.oracle

_HEADER = "include/paddle/fluid/pir/dialect/operator/ir/pd_op.h"
_CPP_TYPES = {
    "bool": ["bool"],
    "int": ["int"],
    "int64": ["int64_t"],
    "size": ["int64_t"],
    "float32": ["float"],
    "float": ["double"],
    "scalar": ["double", "float", "int", "phi::Scalar"],
    "str": ["std::string"],
    "dtype": ["phi::DataType"],
    "place": ["phi::Place"],
}
_HANDWRITTEN = {
    "assert",
    "add_n",
    "expand",
    "assign_out_",
    "increment",
    "increment_",
    "share_data_",
    "tensor_unfold",
}
"""Ops whose classes are not in that header."""
DECLARED = [
    op
    for op in OPS.values()
    if op.name.startswith("pd_op.")
    and op.source.startswith("opdefs/")
    and "structural" not in op.traits
    and not op.name.endswith("_grad")
    and op.short_name not in _HANDWRITTEN
]


@pytest.fixture(scope="module")
def builders():
    """For each op, the parameters of each of its `Build` functions, as (type, name)."""
    text = (Path(importlib.util.find_spec("paddle").origin).parent / _HEADER).read_text()
    found = {}
    for name, body in re.findall(r'return "(pd_op\.\w+)"; }(.*?)void VerifySig', text, re.DOTALL):
        lists = re.findall(
            r"&argument(.*)\);", re.sub(r"=({.*?}|[^,)]*)|const |& ?(?= )", "", body)
        )
        found[name] = [re.findall(r", (\S+) (\w+)", parameters) for parameters in lists]
    return found


def fits(opdef, parameters):
    operands = sum(type_ == "pir::Value" for type_, _ in parameters)
    attrs = {name: type_ for type_, name in parameters[operands:]}
    return (
        operands == len(opdef.operands)
        and list(attrs) == [attr.name for attr in opdef.fixed_attrs]
        and all(
            attrs[a.name]
            in [f"std::vector<{t}>" if a.kind.is_list else t for t in _CPP_TYPES[a.kind.element]]
            for a in opdef.fixed_attrs
        )
    )


@pytest.mark.parametrize("opdef", DECLARED, ids=lambda op: op.short_name)
def test_operands_and_attributes_are_paddles(opdef, builders):
    assert any(fits(opdef, each) for each in builders[opdef.name]), builders[opdef.name]
