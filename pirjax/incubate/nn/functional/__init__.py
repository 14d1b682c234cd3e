"""The fused functions that language models call."""

from pirjax.incubate.nn.functional.dense import *
from pirjax.incubate.nn.functional.experts import *
from pirjax.incubate.nn.functional.normalization import *
from pirjax.incubate.nn.functional.rotary import *
from pirjax.nn.functional import swiglu as swiglu
