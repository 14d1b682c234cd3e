"""What Paddle has in `paddle.nn.layer.activation`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.layer.bases import FunctionLayer, RandomSlopeLayer, synonym
from pirjax.nn.layer.special_activations import PReLU, Softmax2D
from pirjax.tensor.conventions import aliased

__all__ = [
    "CELU",
    "ELU",
    "GELU",
    "GLU",
    "SELU",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "Layer",
    "LeakyReLU",
    "LogSigmoid",
    "LogSoftmax",
    "Maxout",
    "Mish",
    "PReLU",
    "RReLU",
    "ReLU",
    "ReLU6",
    "SiLU",
    "Sigmoid",
    "Silu",
    "Softmax",
    "Softmax2D",
    "Softplus",
    "Softshrink",
    "Softsign",
    "Swish",
    "Tanh",
    "Tanhshrink",
    "ThresholdedReLU",
]


class CELU(FunctionLayer):
    """Replace negative elements by `alpha * (exp(x / alpha) - 1)`.

    This is `nn.functional.celu` as a layer.

    Args:
        alpha: Very negative elements tend to `-alpha`. It must not be 0.
    """

    alpha: float
    name: str | None
    _alpha = synonym("alpha")
    _name = synonym("name")

    def __init__(self, alpha: float = 1.0, name: str | None = None) -> None:
        super().__init__(alpha=alpha, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `celu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.celu(x, alpha=self.alpha, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("alpha", "name", name=None)


class ELU(FunctionLayer):
    """Replace negative elements by alpha * (exp(x) - 1).

    This is `nn.functional.elu` as a layer.

    Args:
        alpha: The result approaches -alpha as x falls.
    """

    alpha: float
    name: str | None
    _alpha = synonym("alpha")
    _name = synonym("name")

    def __init__(self, alpha: float = 1.0, name: str | None = None) -> None:
        super().__init__(alpha=alpha, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `elu` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.elu(x, alpha=self.alpha, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("alpha", "name", name=None)


class GELU(FunctionLayer):
    """Multiply x by the normal distribution function at x, or by its approximation with tanh.

    This is `nn.functional.gelu` as a layer.

    Args:
        approximate: True or "tanh" for the approximation; False or "none" for the exact function.
    """

    approximate: bool | str
    name: str | None
    _approximate = synonym("approximate")
    _name = synonym("name")

    def __init__(self, approximate: bool | str = False, name: str | None = None) -> None:
        super().__init__(approximate=approximate, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `gelu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.gelu(x, approximate=self.approximate, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("approximate", "name", name=None)


class GLU(FunctionLayer):
    """The first half of an axis, times the sigmoid of the second.

    This is `nn.functional.glu` as a layer.

    Args:
        axis: The axis to halve. Its size must be even.
    """

    axis: int
    name: str | None
    _axis = synonym("axis")
    _name = synonym("name")
    dim = synonym("axis")

    @aliased(axis="dim")
    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(axis=axis, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `glu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.glu(x, axis=self.axis, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("axis", "name", name=None)


class Hardshrink(FunctionLayer):
    """Zero the elements whose magnitude is under the threshold.

    This is `nn.functional.hardshrink` as a layer.

    Args:
        threshold: The least magnitude that is kept.
    """

    threshold: float
    name: str | None
    _threshold = synonym("threshold")
    _name = synonym("name")
    lambd = synonym("threshold")

    @aliased(threshold="lambd")
    def __init__(self, threshold: float = 0.5, name: str | None = None) -> None:
        super().__init__(threshold=threshold, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `hardshrink` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.hardshrink(x, threshold=self.threshold, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("threshold", "name", name=None)


class Hardsigmoid(FunctionLayer):
    """Limit slope * x + offset to the range from 0 to 1.

    This is `nn.functional.hardsigmoid` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `hardsigmoid` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.hardsigmoid(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Hardswish(FunctionLayer):
    """Multiply x by relu6(x + 3) / 6.

    This is `nn.functional.hardswish` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `hardswish` with the layer's settings.

        Args:
            x: Floating-point or complex numbers, of any shape.
        """
        return F.hardswish(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Hardtanh(FunctionLayer):
    """Limit x to a range.

    This is `nn.functional.hardtanh` as a layer.

    Args:
        min: Smaller elements become this.
        max: Larger elements become this.
    """

    min: float
    max: float
    name: str | None
    _min = synonym("min")
    _max = synonym("max")
    _name = synonym("name")

    def __init__(self, min: float = -1.0, max: float = 1.0, name: str | None = None) -> None:
        super().__init__(min=min, max=max, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `hardtanh` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.hardtanh(x, min=self.min, max=self.max, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("min", "max", "name", name=None)


class LeakyReLU(FunctionLayer):
    """Scale the negative elements.

    This is `nn.functional.leaky_relu` as a layer.

    Args:
        negative_slope: The factor for the elements below 0. The others stay as they are.
    """

    negative_slope: float
    name: str | None
    _negative_slope = synonym("negative_slope")
    _name = synonym("name")

    def __init__(self, negative_slope: float = 0.01, name: str | None = None) -> None:
        super().__init__(negative_slope=negative_slope, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `leaky_relu` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.leaky_relu(x, negative_slope=self.negative_slope, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("negative_slope", "name", name=None)


class LogSigmoid(FunctionLayer):
    """Take the logarithm of the sigmoid.

    This is `nn.functional.log_sigmoid` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `log_sigmoid` with the layer's settings.

        Args:
            x: Floating-point or complex numbers, of any shape.
        """
        return F.log_sigmoid(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class LogSoftmax(FunctionLayer):
    """The logarithm of `softmax`.

    This is `nn.functional.log_softmax` as a layer.

    Args:
        axis: The axis along which the probabilities add up to 1.
    """

    axis: int
    name: str | None
    _axis = synonym("axis")
    _name = synonym("name")

    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(axis=axis, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `log_softmax` with the layer's settings.

        Args:
            x: Scores of any shape.
        """
        return F.log_softmax(x, axis=self.axis, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("axis", "name", name=None)


class Maxout(FunctionLayer):
    """Take the maximum of every run of `groups` channels.

    This is `nn.functional.maxout` as a layer.

    Args:
        groups: How many neighbouring channels give one. It must divide the number of channels.
        axis: The channel axis, which is 1, or 3 or -1 for the last.
    """

    groups: int
    axis: int
    name: str | None
    _groups = synonym("groups")
    _axis = synonym("axis")
    _name = synonym("name")

    def __init__(self, groups: int, axis: int = 1, name: str | None = None) -> None:
        super().__init__(groups=groups, axis=axis, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `maxout` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width] or with the channels last.
        """
        return F.maxout(x, groups=self.groups, axis=self.axis, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("groups", "axis", "name", name=None)


class Mish(FunctionLayer):
    """Multiply x by the tanh of its softplus, whose threshold is lambda.

    This is `nn.functional.mish` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `mish` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.mish(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class RReLU(RandomSlopeLayer):
    """Scale each negative element by a slope drawn from a range, or at inference by its middle.

    This is `nn.functional.rrelu` as a layer.

    Args:
        lower: The least slope, from 0 to `upper`.
        upper: The greatest slope, at most 1.
    """

    lower: float
    upper: float
    name: str | None
    _lower = synonym("lower")
    _upper = synonym("upper")
    _name = synonym("name")

    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3, name: str | None = None) -> None:
        super().__init__(lower=lower, upper=upper, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `rrelu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.rrelu(
            x,
            lower=self.lower,
            upper=self.upper,
            name=self.name,
            training=self.training,
        )


class ReLU(FunctionLayer):
    """Replace negative elements by 0.

    This is `nn.functional.relu` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `relu` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.relu(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class ReLU6(FunctionLayer):
    """Limit x to the range from 0 to 6.

    This is `nn.functional.relu6` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `relu6` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.relu6(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class SELU(FunctionLayer):
    """Multiply `elu` by scale.

    This is `nn.functional.selu` as a layer.

    Args:
        scale: Multiplies every result. It must exceed 1.
        alpha: Very negative elements tend to `-scale * alpha`. It must not be negative.
    """

    scale: float
    alpha: float
    name: str | None
    _scale = synonym("scale")
    _alpha = synonym("alpha")
    _name = synonym("name")

    def __init__(
        self,
        scale: float = 1.0507009873554805,
        alpha: float = 1.6732632423543772,
        name: str | None = None,
    ) -> None:
        super().__init__(scale=scale, alpha=alpha, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `selu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.selu(x, scale=self.scale, alpha=self.alpha, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("scale", "alpha", "name", name=None)


class Sigmoid(FunctionLayer):
    """Apply the logistic function.

    This is `nn.functional.sigmoid` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `sigmoid` with the layer's settings.

        Args:
            x: Numbers of any shape. Integers become float32.
        """
        return F.sigmoid(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Silu(FunctionLayer):
    """Multiply x by its sigmoid.

    This is `nn.functional.silu` as a layer.

    Args:
        inplace: Write the result into the input, and return that tensor.
    """

    inplace: bool
    name: str | None
    _inplace = synonym("inplace")
    _name = synonym("name")

    def __init__(self, inplace: bool = False, name: str | None = None) -> None:
        super().__init__(inplace=inplace, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `silu` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.silu(x, inplace=self.inplace, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("inplace", "name", name=None)


SiLU = Silu


class Softmax(FunctionLayer):
    """Exponentiate and normalise along an axis, after converting to `dtype`.

    This is `nn.functional.softmax` as a layer.

    Args:
        axis: The axis along which the probabilities add up to 1.
    """

    axis: int
    name: str | None
    _axis = synonym("axis")
    _name = synonym("name")

    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(axis=axis, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `softmax` with the layer's settings.

        Args:
            x: Scores of any shape.
        """
        return F.softmax(x, axis=self.axis, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("axis", "name", name=None)


class Softplus(FunctionLayer):
    """Take log(1 + exp(beta * x)) / beta, or x where beta * x exceeds the threshold.

    This is `nn.functional.softplus` as a layer.

    Args:
        beta: The larger it is, the closer the result comes to relu.
        threshold: The value of beta * x above which the result is x itself, to avoid overflow.
    """

    beta: float
    threshold: float
    name: str | None
    _beta = synonym("beta")
    _threshold = synonym("threshold")
    _name = synonym("name")

    def __init__(self, beta: float = 1, threshold: float = 20, name: str | None = None) -> None:
        super().__init__(beta=beta, threshold=threshold, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `softplus` with the layer's settings.

        Args:
            x: Floating-point or complex numbers, of any shape.
        """
        return F.softplus(x, beta=self.beta, threshold=self.threshold, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("beta", "threshold", "name", name=None)


class Softshrink(FunctionLayer):
    """Move each element toward 0 by the threshold, but not past it.

    This is `nn.functional.softshrink` as a layer.

    Args:
        threshold: How far elements move. It must not be negative.
    """

    threshold: float
    name: str | None
    _threshold = synonym("threshold")
    _name = synonym("name")
    lambd = synonym("threshold")

    @aliased(threshold="lambd")
    def __init__(self, threshold: float = 0.5, name: str | None = None) -> None:
        super().__init__(threshold=threshold, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `softshrink` with the layer's settings.

        Args:
            x: A float tensor of any shape.
        """
        return F.softshrink(x, threshold=self.threshold, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("threshold", "name", name=None)


class Softsign(FunctionLayer):
    """Divide x by 1 + |x|.

    This is `nn.functional.softsign` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `softsign` with the layer's settings.

        Args:
            x: Floating-point or complex numbers, of any shape.
        """
        return F.softsign(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Swish(FunctionLayer):
    """Multiply x by its sigmoid, under the older name.

    This is `nn.functional.swish` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `swish` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.swish(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Tanh(FunctionLayer):
    """Take the hyperbolic tangent.

    This is `nn.functional.tanh` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `tanh` with the layer's settings.

        Args:
            x: Real or complex numbers of any shape. Integers become float32.
        """
        return F.tanh(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class Tanhshrink(FunctionLayer):
    """Subtract tanh(x) from x.

    This is `nn.functional.tanhshrink` as a layer.
    """

    name: str | None
    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `tanhshrink` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.tanhshrink(x, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class ThresholdedReLU(FunctionLayer):
    """Replace the elements that do not exceed the threshold by a value.

    This is `nn.functional.thresholded_relu` as a layer.

    Args:
        threshold: Only the elements above it are kept.
        value: What replaces the other elements.
    """

    threshold: float
    value: float
    name: str | None
    _threshold = synonym("threshold")
    _value = synonym("value")
    _name = synonym("name")

    def __init__(self, threshold: float = 1.0, value: float = 0.0, name: str | None = None) -> None:
        super().__init__(threshold=threshold, value=value, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `thresholded_relu` with the layer's settings.

        Args:
            x: Floats of any shape.
        """
        return F.thresholded_relu(x, threshold=self.threshold, value=self.value, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("threshold", "value", "name", name=None)
