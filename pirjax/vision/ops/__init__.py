"""Ops for detection."""

from pirjax.vision.ops.anchors import *
from pirjax.vision.ops.convolution import *
from pirjax.vision.ops.files import *
from pirjax.vision.ops.roi import *
from pirjax.vision.ops.selection import *
