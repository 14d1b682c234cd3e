"""Checking ops, pirjax's or your own, against NumPy and finite differences."""

from pirjax.runtime.tiering import eager_tier
from pirjax.testing.case import OpCase
from pirjax.testing.op_test import OpTest, missing_pieces
from pirjax.testing.shape_checker import check_shapes

__all__ = ["OpCase", "OpTest", "check_shapes", "eager_tier", "missing_pieces"]
