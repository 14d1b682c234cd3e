"""Paddle's high-level API: a ready training loop, and descriptions of a network."""

from pirjax.hapi import callbacks as callbacks
from pirjax.hapi.dynamic_flops import flops as flops
from pirjax.hapi.model import Model as Model
from pirjax.hapi.model_summary import summary as summary
