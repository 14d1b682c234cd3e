"""What a lowering can ask for beyond its operands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.dtypes import DType
from pirjax.compiler.symbolic import Meta, Solver
from pirjax.errors import PirjaxError


class Options(NamedTuple):
    """Choices that change the generated code."""

    platform: str = "cpu"
    precision: lax.Precision = lax.Precision.HIGHEST
    trusts_rules: bool = True
    """Whether a result whose elements the shape rule has found becomes a constant."""
    narrows_products: bool = False
    """Whether float32 convolutions and matrix products are computed in bfloat16."""
    mesh: jax.sharding.Mesh | None = None
    """The mesh that the code's arrays are split over, if they are."""
    compute_capability: tuple[int, int] | None = None
    """That of the one NVIDIA GPU that the code is for. None where it may run on any device."""


class Failure(NamedTuple):
    """An error that only the data can cause. `message` has a `{}` for the offending number."""

    error: type[PirjaxError]
    message: str
    where: Sequence[str] = ()


@dataclass
class LoweringState:
    """The state shared by the ops that are lowered into one JAX function."""

    dims: Solver
    options: Options
    key: Array | None = None
    draws: int = 0
    failures: list[Failure] = field(default_factory=list)
    status: Array | None = None
    """0, or the first failure's position plus 1; then its offending number."""
    dynamic_attrs: Mapping[str, Any] = field(default_factory=dict)
    """For a function of one op, the arrays that its lowering gets in place of some attributes."""

    def current_status(self) -> Array:
        return jnp.zeros(2, index_dtype()) if self.status is None else self.status


@dataclass
class Context:
    """What a lowering is told about its op, and its access to random keys and checks of data.

    Args:
        state: What the op shares with the others that are lowered into the same JAX function.
        results: The results' metas, as the shape rule inferred them for the actual sizes.
        counts: Left as None. A `sized` op's lowering sets it to its sizes, in the order in which
            its rule made them.
    """

    state: LoweringState
    results: Sequence[Meta | None]
    counts: Array | None = None

    @property
    def dims(self) -> Solver:
        return self.state.dims

    @property
    def platform(self) -> str:
        """One of "cpu", "gpu" and "tpu", or "portable" in an export's code for several."""
        return self.state.options.platform

    @property
    def precision(self) -> lax.Precision:
        return self.state.options.precision

    @property
    def shape(self) -> tuple[Any, ...]:
        """The first result's shape, as the rule inferred it."""
        return self.results[0].shape  # type: ignore[union-attr]

    @property
    def dtype(self) -> np.dtype[Any]:
        """The first result's element type."""
        return jax_dtype(self.results[0].dtype)  # type: ignore[union-attr]

    def key(self, seed: int = 0) -> Array:
        """A key that no other draw gets. As in Paddle, a seed other than 0 fixes the draw."""
        if seed:
            return as_key(jnp.array([0, seed % 2**32], jnp.uint32))
        assert self.state.key is not None, "an op that draws needs the trait `random`"
        self.state.draws += 1
        return jax.random.fold_in(as_key(self.state.key), self.state.draws)

    def check(self, ok: Array, culprits: Array, error: type[PirjaxError], message: str) -> None:
        """Make the call raise unless all of `ok` holds, naming the largest failing culprit.

        Args:
            ok: Booleans of any shape, true where the data is valid.
            culprits: Integers that broadcast to that shape, such as the indices being checked.
            error: The class of the error, such as `OutOfRangeError`.
            message: Its text, with `{}` where the culprit goes.
        """
        if ok.size == 0:
            return
        self.state.failures.append(Failure(error, message))
        culprits = jnp.broadcast_to(culprits, ok.shape).astype(index_dtype())
        culprit = culprits.max(where=~ok, initial=jnp.iinfo(culprits.dtype).min)
        code = jnp.where(ok.all(), 0, len(self.state.failures))
        status = jnp.stack([code, culprit]).astype(index_dtype())
        if (earlier := self.state.status) is not None:
            status = jnp.where(earlier[0] > 0, earlier, status)
        self.state.status = status


def verbatim(text: str) -> str:
    """`text` as a message that names no offending number."""
    return text.replace("{", "{{").replace("}", "}}")


def as_key(words: Any) -> Array:
    """Keys are passed around as two 32-bit words."""
    key: Array = jax.random.wrap_key_data(words, impl="threefry2x32")
    return key


def jax_dtype(dtype: DType) -> np.dtype[Any]:
    """The type that JAX uses for `dtype`: 32 bits wide if the caller has x64 switched off."""
    return np.dtype(jax.dtypes.canonicalize_dtype(dtype.numpy))


def index_dtype() -> np.dtype[Any]:
    return np.dtype(jax.dtypes.canonicalize_dtype(np.int64))
