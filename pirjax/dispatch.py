"""Calling an op by its name."""

from pirjax.frontend import bind as bind
