"""The source of `exports.py`, which lists a package's functions and makes them Tensor's methods."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from pathlib import Path

from pirjax.codegen import source

_NOT_METHODS = """
    BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor Generator HalfTensor
    IntTensor LongTensor ShortTensor Size add_n arange array_length array_read array_write as_tensor
    asarray assign block_diag broadcast_shape broadcast_shapes broadcast_tensors cartesian_prod cat
    column_stack concat concatenate create_array dstack einsum empty eye from_dlpack from_numpy full
    get_cuda_rng_state get_rng_state hstack is_tensor linspace log_normal logspace manual_seed
    meshgrid multi_dot multiplex normal ones rand randint randn randperm range row_stack seed
    set_cuda_rng_state set_printoptions set_rng_state shape stack standard_normal
    tensor_array_to_tensor to_dlpack to_tensor tolist tril_indices triu_indices uniform vstack zeros
"""
"""The exported names that do not work on a first tensor argument, or that Tensor defines itself."""


def exports_module(package: str, generated: Mapping[str, str]) -> str:
    """Gather the `__all__` of each module. `generated` has the files that may be stale on disk."""
    offered = {}
    for file in (Path(__file__).parents[1] / package).glob("*.py"):
        text = generated.get(f"pirjax/{package}/{file.name}") or file.read_text(encoding="utf-8")
        if file.stem != "exports" and (listed := re.search(r"\n__all__ = (\[[^]]*])", text)):
            offered[f"pirjax.{package}.{file.stem}"] = ast.literal_eval(listed[1])
    names = sorted(name for names in offered.values() for name in names)
    methods = (f"Tensor.{name} = {name}\n" for name in names if name not in _NOT_METHODS.split())
    imports = source.imports(offered | {"pirjax.frontend": ["Tensor"]})
    return (
        f'"""{source.notice(f"each `__all__` in {package}/")}"""\n\n'
        '# mypy: disable-error-code="assignment, method-assign"\n\n'
        f"{imports}\n{source.exports(names)}\n{''.join(methods)}"
    )
