"""Maps ops between the dialects `onednn_op` and `pd_op`, according to what they compute.

A oneDNN op that does no more than the plain op becomes the plain op. A plain op with fused work in
its attributes becomes a oneDNN op, which `expansions` then replaces.
"""

from __future__ import annotations

from pirjax.compiler.ir import Attribute, Builder, Operation, Program
from pirjax.compiler.ir.rewriter import insert_after
from pirjax.compiler.ops import compat, lookup

_ONEDNN = "onednn_op."
_MIXING_TYPES = ("conv2d", "conv3d", "depthwise_conv2d", "conv2d_transpose", "matmul")
"""oneDNN's versions of these take weights, and give results, of other types than their input's."""


def normalize_onednn_ops(program: Program) -> None:
    for op in list(program.walk()):
        if _has_fusion(op):
            op = _renamed(op, _ONEDNN + op.op_name.removeprefix("pd_op."), op.attributes)
        if op.op_name.startswith(_ONEDNN):
            _replace_by_plain_op(op)


def _has_fusion(op: Operation) -> bool:
    """Whether a plain op has an attribute of oneDNN's, which its declaration would drop."""
    if op.info is None or op.regions or not op.op_name.startswith("pd_op."):
        return False
    fusions = (item for item in op.attributes.items() if item[0].startswith("fuse"))
    return any(compat.changes_result(*item) for item in fusions)


def _replace_by_plain_op(op: Operation) -> None:
    """Replace the op by the one of that name in `pd_op`, unless that would change its meaning."""
    name = op.op_name.removeprefix(_ONEDNN)
    opdef = lookup(f"pd_op.{name}")
    if op.regions or name in _MIXING_TYPES:
        return
    attributes = dict(op.attributes)
    has_relu = name.startswith("batch_norm") and attributes.pop("fuse_with_relu", False)
    for key in attributes.keys() - opdef.attribute_kinds.keys() if opdef else ():
        if compat.changes_result(key, attributes[key]):
            return
        if compat.is_harmless(key, attributes[key]):
            del attributes[key]
    plain = _renamed(op, f"pd_op.{name}", attributes)
    if has_relu and plain.outputs:
        insert_after(plain, plain.result(0), "pd_op.relu")


def _renamed(op: Operation, name: str, attributes: dict[str, Attribute]) -> Operation:
    new_op = Builder(op.get_parent_block(), op).create(name, op.inputs, attributes, op.result_types)
    op.replace_all_uses_with(new_op.outputs)
    op.erase()
    return new_op
