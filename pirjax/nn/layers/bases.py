"""What near-identical layers share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from pirjax.errors import ArgumentError
from pirjax.frontend import TracedTensor
from pirjax.nn.base import Layer
from pirjax.nn.initializer import Initializer
from pirjax.nn.parameters import AttrLike


class FunctionLayer(Layer):
    """A function whose arguments, apart from its inputs, are attributes of the layer.

    A subclass is declared with these keywords:

    - `function`: what `forward` calls. If it has `training`, that is the layer's mode.
    - `inputs`: how many of its parameters `forward` takes.
    - `takes`: the constructor's parameters, where they are not the function's others in order.
      Without `function`, it leaves out some of the parent's, which then keep their defaults.
    - `aliases`: from second names to parameters. Each attribute also answers to `_name`.
    - Any parameter: another default for it.
    """

    _function: ClassVar[Callable[..., Any]]
    _settings: ClassVar[dict[str, inspect.Parameter]]
    _signature: ClassVar[inspect.Signature]
    _synonyms: ClassVar[dict[str, str]] = {}
    _has_modes: ClassVar[bool]

    def __init_subclass__(
        cls,
        function: Callable[..., Any] | None = None,
        inputs: int = 1,
        takes: str | None = None,
        aliases: Mapping[str, str] | None = None,
        **defaults: Any,
    ) -> None:
        if function is not None:
            offered = dict(list(inspect.signature(function).parameters.items())[inputs:])
            cls._function = staticmethod(function)
            cls._has_modes = offered.pop("training", None) is not None
            cls._settings = {name: offered[name] for name in (takes.split() if takes else offered)}
            cls._synonyms = {f"_{name}": name for name in cls._settings} | dict(aliases or {})
            cls.__doc__ = cls.__doc__ or f"`{function.__name__}` as a layer."
        elif takes is None and not defaults:
            return
        changed = {name: cls._settings[name].replace(default=defaults[name]) for name in defaults}
        cls._settings = cls._settings | changed
        names = takes.split() if takes else cls._settings
        cls._signature = inspect.Signature([cls._settings[name] for name in names])
        if "__init__" not in vars(cls):
            cls.__init__ = _constructor(cls, cls._signature)  # type: ignore[method-assign]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        named = {self._synonyms.get(name, name): value for name, value in kwargs.items()}
        if len(named) < len(kwargs):
            raise ArgumentError(f"two of {', '.join(kwargs)} name the same argument")
        given = self._signature.bind(*args, **named).arguments
        for name, parameter in self._settings.items():
            value = given.get(name, parameter.default)
            if isinstance(value, TracedTensor):  # The layer is made inside the trace.
                vars(self)[name] = value
            else:
                setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name in self._synonyms:
            return getattr(self, self._synonyms[name])
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(self._synonyms.get(name, name), value)

    @property
    def _arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._settings}

    def forward(self, *inputs: Any, **named: Any) -> Any:
        mode = {"training": self.training} if self._has_modes else {}
        return self._function(*inputs, **named, **self._arguments, **mode)

    def extra_repr(self) -> str:
        shown = (item for item in self._arguments.items() if item[0] != "name" or item[1])
        return ", ".join(f"{name}={value}" for name, value in shown)


def _constructor(cls: Any, signature: inspect.Signature) -> Any:
    """An `__init__` that only shows its parameters to `help` and `inspect`."""

    def __init__(self: Layer, *args: Any, **kwargs: Any) -> None:
        super(cls, self).__init__(*args, **kwargs)

    first = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(__init__)["__signature__"] = inspect.Signature([first, *signature.parameters.values()])
    return __init__


class Affine(Layer):
    def __init__(
        self,
        weight_shape: Sequence[int],
        bias_size: int,
        weight_attr: AttrLike,
        bias_attr: AttrLike,
        initializer: Initializer | None = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter(
            weight_shape, weight_attr, default_initializer=initializer
        )
        self.bias = self.create_parameter([bias_size], bias_attr, is_bias=True)
