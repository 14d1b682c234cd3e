"""What Paddle has in `paddle.jit.api`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.jit import StaticFunction as StaticFunction
from pirjax.jit import TranslatedLayer as TranslatedLayer
from pirjax.jit import ignore_module as ignore_module
from pirjax.jit import load as load
from pirjax.jit import save as save
from pirjax.jit import to_static as to_static
