"""What Paddle has in `paddle.framework.io`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import (
    EagerParamBase,
    Program,
    Variable,
    core,
    in_dygraph_mode,
    in_pir_mode,
    load,
    save,
)

__all__ = [
    "EagerParamBase",
    "Program",
    "Variable",
    "core",
    "in_dygraph_mode",
    "in_pir_mode",
    "load",
    "save",
]
