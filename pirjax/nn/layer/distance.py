"""What Paddle has in `paddle.nn.layer.distance`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.tensor.conventions import aliased

__all__ = [
    "PairwiseDistance",
]


class PairwiseDistance(FunctionLayer):
    """The norm of `x - y + epsilon` along the last axis.

    This is `nn.functional.pairwise_distance` as a layer.

    Args:
        p: The order of the norm.
        epsilon: Is added to each difference, which keeps the gradient finite for equal vectors.
        keepdim: Keep the last axis, with size 1.
    """

    p: float
    epsilon: float
    keepdim: bool
    name: str | None
    _p = synonym("p")
    _epsilon = synonym("epsilon")
    _keepdim = synonym("keepdim")
    _name = synonym("name")
    norm = synonym("p")
    eps = synonym("epsilon")

    @aliased(p="norm", epsilon="eps")
    def __init__(
        self,
        p: float = 2.0,
        epsilon: float = 1e-06,
        keepdim: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(p=p, epsilon=epsilon, keepdim=keepdim, name=name)

    @aliased(x="x1", y="x2")
    def forward(self, x: TensorLike, y: TensorLike) -> Tensor:
        """Call `pairwise_distance` with the layer's settings.

        Args:
            x: Vectors, [..., features].
            y: Vectors that broadcast with x.
        """
        return F.pairwise_distance(
            x,
            y,
            p=self.p,
            epsilon=self.epsilon,
            keepdim=self.keepdim,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "p",
            "epsilon",
            "keepdim",
            "name",
            epsilon=1e-06,
            keepdim=False,
            name=None,
        )
