"""ProgramDesc, the format of Paddle 1 and 2, translated to PIR."""

from pirjax.formats.legacy.operation import LegacyOp, special_case
from pirjax.formats.legacy.translator import translate

__all__ = ["LegacyOp", "special_case", "translate"]
