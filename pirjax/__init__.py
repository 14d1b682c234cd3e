"""pirjax: Paddle's PIR in pure Python, on JAX. Use it as `import pirjax as paddle`."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from typing import TYPE_CHECKING

from pirjax._collector import making_lasting_objects as _making_lasting_objects
from pirjax._lazy import import_on_first_use as _import_on_first_use

# These give Tensor its methods, so they cannot wait.
with _making_lasting_objects():
    from pirjax import _C_ops as _C_ops
    from pirjax import autograd as autograd
    from pirjax import device as device
    from pirjax import errors as errors
    from pirjax import linalg as linalg
    from pirjax import signal as signal
    from pirjax import version as version
    from pirjax.autograd import enable_grad as enable_grad
    from pirjax.autograd import grad as grad
    from pirjax.autograd import is_grad_enabled as is_grad_enabled
    from pirjax.autograd import no_grad as no_grad
    from pirjax.autograd import set_grad_enabled as set_grad_enabled
    from pirjax.compiler.dtypes import *
    from pirjax.compiler.dtypes import DType as dtype  # noqa: F401
    from pirjax.compiler.dtypes import bool_ as bool  # noqa: F401
    from pirjax.device import *
    from pirjax.device import cuda as cuda
    from pirjax.frontend import Tensor as Tensor
    from pirjax.linalg import cholesky as cholesky
    from pirjax.linalg import eigvalsh as eigvalsh
    from pirjax.linalg import norm as norm
    from pirjax.tensor import *

if TYPE_CHECKING:
    from pirjax._deferred import *
_import_on_first_use(__name__, "_deferred")
del TYPE_CHECKING

__version__ = version.pirjax_version
__git_commit__ = version.commit

newaxis = None
half, float, double, cfloat, cdouble = float16, float32, float64, complex64, complex128  # noqa: F405
short, int, long = int16, int32, int64  # noqa: F405
