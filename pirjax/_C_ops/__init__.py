"""One function for each op. Generated from opdefs/ by `python -m pirjax.codegen`. Do not edit."""

from pirjax._C_ops._activation import *
from pirjax._C_ops._binary import *
from pirjax._C_ops._channels import *
from pirjax._C_ops._convolution import *
from pirjax._C_ops._creation import *
from pirjax._C_ops._decoding import *
from pirjax._C_ops._geometric import *
from pirjax._C_ops._indexing import *
from pirjax._C_ops._interpolation import *
from pirjax._C_ops._linalg import *
from pirjax._C_ops._manipulation import *
from pirjax._C_ops._normalization import *
from pirjax._C_ops._optimizer import *
from pirjax._C_ops._padding import *
from pirjax._C_ops._pooling import *
from pirjax._C_ops._random import *
from pirjax._C_ops._recurrent import *
from pirjax._C_ops._reduction import *
from pirjax._C_ops._roi import *
from pirjax._C_ops._search import *
from pirjax._C_ops._sequence import *
from pirjax._C_ops._unary import *
