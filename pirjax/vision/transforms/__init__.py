"""Transforms of Pillow images, NumPy arrays (HWC) and tensors (CHW).

As in Paddle, each kind of image has its own arithmetic: Pillow's, OpenCV's, and the tensor ops'.
"""

from pirjax.vision.transforms import functional as functional
from pirjax.vision.transforms import transforms as transforms
from pirjax.vision.transforms.functional import *
from pirjax.vision.transforms.transforms import *

__all__ = functional.__all__ + transforms.__all__
