"""An optimizer's parameters, alone or in groups with settings of their own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, TypeAlias

from pirjax.compiler.ir import Value
from pirjax.errors import UsageError
from pirjax.frontend import Tensor, TracedTensor, current_mode
from pirjax.optimizer.accumulators import Accumulators
from pirjax.regularizer import L2Decay, WeightDecayRegularizer

Group: TypeAlias = dict[str, Any]
"""Under "params", some parameters; under the other keys, the settings for their updates."""
Parameters: TypeAlias = Iterable[Tensor] | Iterable[Group] | None
Decay: TypeAlias = float | WeightDecayRegularizer | None


class ParameterGroups(Accumulators):
    """The part of `Optimizer` that keeps its parameters, and applies each group's settings."""

    _group_settings: ClassVar[Mapping[str, str]] = {}
    """For each key that a group may have, the attribute that `_update_param_group` sets."""
    _default_dict: dict[str, Any]
    _param_groups: list[Any]
    """Parameters, or groups."""

    @property
    def _parameter_list(self) -> list[Any]:
        return self._param_groups

    @_parameter_list.setter
    def _parameter_list(self, parameters: list[Any]) -> None:
        self._param_groups = parameters

    def _all_parameters(self) -> list[Tensor]:
        items: list[Any] = list(vars(self).get("_param_groups") or ())
        if not self._dict_groups():
            return items
        return [p for item in items for p in (item["params"] if isinstance(item, dict) else [item])]

    def _dict_groups(self) -> list[Group]:
        items = vars(self).get("_param_groups") or ()
        has_any = any(issubclass(kind, dict) for kind in set(map(type, items)))
        return [item for item in items if isinstance(item, dict)] if has_any else []

    def _add_param_group(self, param_group: Group) -> None:
        given: Any = param_group.get("params")
        if given is None or isinstance(given, set):
            raise UsageError('a group needs a list under "params"')
        params = list(map(as_parameter, [given] if isinstance(given, Tensor) else given))
        known = set(self._all_parameters())
        shared = [param.name for param in params if param in known]
        UsageError.unless(not shared, f"these parameters are in more than one group: {shared}")
        param_group["params"] = params
        for key in "weight_decay", "grad_clip":
            param_group.setdefault(key, self._default_dict.get(key))
        self._apply_group_decay(param_group)
        for param in params:
            factor = {"learning_rate": param_group.get("learning_rate", 1.0)}
            vars(param).setdefault("optimize_attr", {}).update(factor)
        self._param_groups.append(param_group)

    def _apply_group_decay(self, group: Group) -> None:
        """As in Paddle, a group's weight decay replaces each parameter's own regularizer."""
        for param in group["params"]:
            vars(param)["regularizer"] = as_regularizer(group["weight_decay"])

    def _update_param_group(self, parameters: Group) -> Any:
        """Copy a group's settings into the attributes, and return what it has under "params"."""
        for key, attribute in self._group_settings.items():
            given = parameters if key in parameters else self._default_dict
            if key in given:
                setattr(self, attribute, given[key])
        return parameters.get("params")

    @contextmanager
    def _restoring_settings(self) -> Iterator[None]:
        """Undo `_update_param_group` afterwards, so that a step leaves the attributes alone."""
        own = {name: x for name, x in vars(self).items() if name in self._group_settings.values()}
        try:
            yield
        finally:
            vars(self).update(own)

    def _ungrouped(self, given: Any) -> Any:
        return self._update_param_group(given) if isinstance(given, dict) else given


def attributes(keys: str) -> Mapping[str, str]:
    """Make a `_group_settings` that maps each of these words to the attribute `_<word>`."""
    return {key: f"_{key}" for key in keys.split()}


def as_regularizer(weight_decay: Decay) -> WeightDecayRegularizer | None:
    if isinstance(weight_decay, (int, float)):
        return L2Decay(weight_decay)
    if weight_decay is not None and not callable(weight_decay):
        raise UsageError(f"weight_decay must be a number or a regularizer, not {weight_decay!r}")
    return weight_decay


def as_parameter(item: Any) -> Tensor:
    """A static program's parameter may also be given by its name or its value."""
    program = current_mode().static_program
    if program is not None and isinstance(item, (str, Value, TracedTensor)):
        item = program.weights.get(item if isinstance(item, str) else item.name, item)
    if not isinstance(item, Tensor):
        raise UsageError(f"expected a parameter, not {item!r}")
    return item
