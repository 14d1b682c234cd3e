"""Paddle's tensor functions. Importing this package also makes them methods of Tensor.

Most also take PyTorch's names for their arguments (`input`, `other`, `dim`, `size`) and `out=`, a
tensor to store the result in. Those that create a tensor take `device=` and `requires_grad=` too.

As in Paddle, this package can also be called: `paddle.tensor(data)` is `paddle.as_tensor(data)`.

Args:
    data: A number, nested lists, a NumPy array or a tensor, which is copied.
    dtype: The element type. With None, it follows from the data.
    device: Where to put the tensor, such as "cpu" or "gpu:0". With None, the current device.
    requires_grad: Whether gradients are computed for the tensor.
    pin_memory: Must be False, since JAX offers no pinned memory.
"""

import sys
from inspect import signature as _signature
from types import ModuleType

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.tensor import methods as methods
from pirjax.tensor import operators as operators
from pirjax.tensor.exports import *
from pirjax.tensor.exports import __all__ as __all__
from pirjax.tensor.from_data import as_tensor


class _CallableModule(ModuleType):
    __call__ = staticmethod(as_tensor)
    __signature__ = _signature(as_tensor)


sys.modules[__name__].__class__ = _CallableModule

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
