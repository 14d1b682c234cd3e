"""The modes: running ops at once, tracing a function, and building a static program."""

from pirjax.frontend.modes.eager import EAGER as EAGER
from pirjax.frontend.modes.function import FunctionTrace as FunctionTrace
from pirjax.frontend.modes.static import StaticTrace as StaticTrace
from pirjax.frontend.modes.to_static import ToStaticTrace as ToStaticTrace
