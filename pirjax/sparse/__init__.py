"""Sparse tensors in the coordinate format, and the few functions that take them."""

from pirjax.sparse.coo import coalesce, matmul, sparse_coo_tensor, transpose

__all__ = ["coalesce", "matmul", "sparse_coo_tensor", "transpose"]
