"""What `Model.fit`, `evaluate` and `predict` call along the way."""

from pirjax.hapi.callbacks.base import *
from pirjax.hapi.callbacks.configuration import *
from pirjax.hapi.callbacks.control import *
from pirjax.hapi.callbacks.reporting import *
