"""ProgramDesc, the format of Paddle 1 and 2, translated to PIR."""

from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.formats.legacy.single import translate_op
from pirjax.compiler.formats.legacy.translator import UNMAPPED, translate

__all__ = ["UNMAPPED", "LegacyOp", "special_case", "translate", "translate_op"]
