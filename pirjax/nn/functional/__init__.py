"""The functions behind the layers."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.nn.functional.alignment import *
from pirjax.nn.functional.attention import *
from pirjax.nn.functional.bins import *
from pirjax.nn.functional.classification import *
from pirjax.nn.functional.convolution import *
from pirjax.nn.functional.dense import *
from pirjax.nn.functional.dropping import *
from pirjax.nn.functional.flash_attention import flashmask_attention as flashmask_attention
from pirjax.nn.functional.flash_attention import sdp_kernel as sdp_kernel
from pirjax.nn.functional.generated import *
from pirjax.nn.functional.image import *
from pirjax.nn.functional.margins import *
from pirjax.nn.functional.nonlinearities import *
from pirjax.nn.functional.normalization import *
from pirjax.nn.functional.padding import *
from pirjax.nn.functional.pointwise_losses import *
from pirjax.nn.functional.vocabulary import *
from pirjax.nn.functional.window_pooling import *

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
