"""Activations that the backward pass computes again."""

from pirjax.autograd.recomputation import recompute_sequential as recompute_sequential
from pirjax.distributed.fleet.recompute.recompute import recompute as recompute
