"""Calling an op by its name, and intercepting every op that is called."""

from pirjax.frontend import Interpreter as Interpreter
from pirjax.frontend import bind as bind
