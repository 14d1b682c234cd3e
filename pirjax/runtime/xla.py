"""Calling XLA's compiler with the flags that suit a platform, and serializing its code."""

from __future__ import annotations

import importlib
import math
import os
import re
from typing import Any

import jax
import numpy as np
from jax.experimental import serialize_executable

_TUNED: dict[str, dict[str, Any]] = {
    "cpu": {
        # YNNPACK's reductions beat XLA's own, but its convolutions and products lose to Eigen's.
        "xla_cpu_experimental_ynn_fusion_type": "LIBRARY_FUSION_TYPE_REDUCE",
        "xla_cpu_prefer_vector_width": 512,
    }
}
_EAGER: dict[str, dict[str, Any]] = {
    "cpu": {
        # For one op, the older emitters take under half of the time, and their code is as fast.
        "xla_cpu_use_fusion_emitters": False,
        "xla_cpu_parallel_codegen_split_count": 1,
    }
}
_QUICK: dict[str, dict[str, Any]] = {
    "cpu": {
        "xla_backend_optimization_level": 0,
        "xla_llvm_disable_expensive_passes": True,
    }
}
_SMALL = 1024
"""Up to this many elements, unoptimized code takes about as long as the call itself."""
_SALT = "xla_gpu_algorithm_denylist_path"
"""CPU code that JAX has read from its own cache loses its functions when it is serialized again.
This flag does nothing on a CPU, so a new value for it each time only makes that cache miss."""
_LONGEST_FUSION = 5000
"""In instructions. Parts of XLA recurse along a fusion's chain, and can overflow their stack."""
_LAPACK = "lapack_"
"""How the names of calls into LAPACK begin."""
_HYBRID_CALL = re.compile(r'custom_call_target="\w*hybrid_')
"""A GPU's solver that works partly on the host."""
_REFUSED: set[str] = set()
"""The flags that this version of XLA does not know. None changes what is computed."""


def compile_lowered(lowered: Any, platform: str, may_be_quick: bool, will_serialize: bool) -> Any:
    """`may_be_quick` is for one op. If its arrays are all small, its code is not optimized."""
    flags = _TUNED.get(platform, {}) | (_EAGER.get(platform, {}) if may_be_quick else {})
    if may_be_quick and _largest_array(lowered) <= _SMALL:
        flags |= _QUICK.get(platform, {})
    if will_serialize and _needs_salt(platform):
        flags[_SALT] = os.urandom(8).hex()
    flags = {name: flags[name] for name in flags if name not in os.environ.get("XLA_FLAGS", "")}
    while True:
        given = {name: value for name, value in flags.items() if name not in _REFUSED}
        try:
            return lowered.compile(given)
        except jax.errors.JaxRuntimeError as error:
            if not (refused := {name for name in given if name in str(error)}):
                raise
            _REFUSED.update(refused)


def can_serialize(platform: str) -> bool:
    """Whether the code that was compiled with `will_serialize` is sure to load again."""
    return _SALT not in _REFUSED or not _needs_salt(platform)


def serialize(compiled: Any) -> Any:
    """Raises NotImplementedError for code that could crash this process, or one that loads it."""
    text = compiled.as_text()
    if not text or _longest_fusion(text) > _LONGEST_FUSION:
        raise NotImplementedError("it may have too long a chain of ops")
    serialized = serialize_executable.serialize(compiled)
    hides_lapack = f'"{_LAPACK}' in text and _LAPACK.encode() not in serialized[0]
    if hides_lapack or _HYBRID_CALL.search(text):
        raise NotImplementedError("it may call a library that only its lowering loads")
    return serialized


def deserialize(serialized: Any, device: Any) -> Any:
    """Load what `serialize` gave."""
    content, arguments, results = serialized
    if _LAPACK.encode() in content:
        _load_lapack()
    return serialize_executable.deserialize_and_load(
        content, arguments, results, device.client, [device]
    )


def _longest_fusion(text: str) -> int:
    """In HLO's text, a computation has a line for each instruction, and ends in a blank line."""
    fusions = (part for part in text.split("\n\n") if part.lstrip("\n%").startswith("fused"))
    return max((fusion.count("\n") for fusion in fusions), default=0)


def _load_lapack() -> None:
    """JAX finds LAPACK's routines when it first lowers a call. Until then, calling one crashes."""
    try:
        importlib.import_module("jaxlib.lapack").prepare_lapack_call("potrf_ffi", np.dtype("f4"))
    except (ImportError, AttributeError, TypeError):  # The public way does not survive a fork.
        jax.jit(jax.lax.linalg.cholesky).trace(np.eye(2, dtype="f4")).lower(
            lowering_platforms=("cpu",)
        )


def _needs_salt(platform: str) -> bool:
    return platform == "cpu" and bool(jax.config.jax_compilation_cache_dir)  # type: ignore[attr-defined]


def _largest_array(lowered: Any) -> int:
    arrays = jax.tree.leaves([lowered.args_info, lowered.out_info])
    return max((math.prod(array.shape) for array in arrays), default=0)
