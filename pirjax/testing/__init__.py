"""Checking ops, pirjax's or your own, against NumPy and finite differences."""

from pirjax.testing.case import OpCase
from pirjax.testing.op_test import OpTest, missing_pieces

__all__ = ["OpCase", "OpTest", "missing_pieces"]
