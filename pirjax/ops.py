"""Declaring ops, with their shape rules and lowerings."""

from pirjax.compiler.ops import OPS as OPS
from pirjax.compiler.ops import Builder as Builder
from pirjax.compiler.ops import Context as Context
from pirjax.compiler.ops import OpDef as OpDef
from pirjax.compiler.ops import Program as Program
from pirjax.compiler.ops import compat as compat
from pirjax.compiler.ops import data_rule as data_rule
from pirjax.compiler.ops import declare as declare
from pirjax.compiler.ops import lookup as lookup
from pirjax.compiler.ops import lowering as lowering
from pirjax.compiler.ops import require as require
from pirjax.compiler.ops import rule as rule
