"""Paddle's tensor functions. Importing this package also makes them methods of Tensor."""

from pirjax.tensor import arithmetic, creation, elementwise, manipulation, random, reduction, search
from pirjax.tensor import methods as methods
from pirjax.tensor.arithmetic import *
from pirjax.tensor.array import *
from pirjax.tensor.creation import *
from pirjax.tensor.elementwise import *
from pirjax.tensor.manipulation import *
from pirjax.tensor.random import *
from pirjax.tensor.reduction import *
from pirjax.tensor.search import *

__all__ = []
__all__ += arithmetic.__all__
__all__ += creation.__all__
__all__ += elementwise.__all__
__all__ += manipulation.__all__
__all__ += random.__all__
__all__ += reduction.__all__
__all__ += search.__all__
