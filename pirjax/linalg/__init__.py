"""Linear algebra on the last two axes. Importing this package also makes methods of Tensor."""

from pirjax.linalg.exponential import *
from pirjax.linalg.factoring import *
from pirjax.linalg.generated import *
from pirjax.linalg.norms import *
from pirjax.linalg.solving import *
from pirjax.linalg.statistics import *
from pirjax.tensor import cross as cross
from pirjax.tensor import diagonal as diagonal
from pirjax.tensor import inverse as inv  # noqa: F401
from pirjax.tensor import matmul as matmul
from pirjax.tensor import matrix_transpose as matrix_transpose
from pirjax.tensor import methods as _methods
from pirjax.tensor import vecdot as vecdot

_methods.add_functions(dict(globals()))
