"""The names that scripts and libraries take from `paddle.framework`."""

from pirjax import static as _static  # noqa: F401 - before its modules, for threads
from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.autograd import grad as grad
from pirjax.autograd import no_grad as no_grad
from pirjax.compiler.dtypes import get_default_dtype as get_default_dtype
from pirjax.compiler.dtypes import set_default_dtype as set_default_dtype
from pirjax.compiler.ir import Block as Block
from pirjax.compiler.ops import Program as Program
from pirjax.device import CPUPlace as CPUPlace
from pirjax.device import CUDAPinnedPlace as CUDAPinnedPlace
from pirjax.device import CUDAPlace as CUDAPlace
from pirjax.device import current_place
from pirjax.framework.checks import *
from pirjax.framework.flags import *
from pirjax.framework.legacy_ops import LayerHelper as LayerHelper
from pirjax.framework.modes import *
from pirjax.framework.types import *
from pirjax.frontend import Parameter as Parameter
from pirjax.frontend import Tensor
from pirjax.nn.parameters import ParamAttr as ParamAttr
from pirjax.serialization import load as load
from pirjax.serialization import save as save
from pirjax.static.graph import disable_static as disable_static
from pirjax.static.graph import enable_static as enable_static
from pirjax.static.graph import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import seed as seed

EagerParamBase, Variable = Parameter, Tensor
_current_expected_place = _current_expected_place_ = current_place

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
