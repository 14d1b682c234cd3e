"""What Paddle has in `paddle.jit.api`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.jit import StaticFunction, TranslatedLayer, ignore_module, load, save, to_static

__all__ = [
    "StaticFunction",
    "TranslatedLayer",
    "ignore_module",
    "load",
    "save",
    "to_static",
]
