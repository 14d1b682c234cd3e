"""Linear algebra on the last two axes. Importing this package also makes methods of Tensor."""

from pirjax.linalg.exports import *
from pirjax.tensor import cross as cross
from pirjax.tensor import diagonal as diagonal
from pirjax.tensor import matmul as matmul
from pirjax.tensor import matrix_transpose as matrix_transpose
from pirjax.tensor import vecdot as vecdot
