"""Forward hooks: functions that a layer calls before and after `forward`."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from pirjax.errors import ArgumentError
from pirjax.frontend import current_mode
from pirjax.nn.members import Members

Hooks: TypeAlias = "OrderedDict[Hook, Callable[..., Any]]"


@dataclass(eq=False)
class Hook:
    """The handle of a registered hook. It holds the hook's options, and can `remove` it."""

    layer: Members
    hooks: Hooks
    with_kwargs: bool = False
    always_call: bool = False

    def install(self, function: Callable[..., Any], first: bool = False) -> Hook:
        self.hooks[self] = function
        self.hooks.move_to_end(self, last=not first)
        self.layer._note_change()
        return self

    def remove(self) -> None:
        self.hooks.pop(self, None)
        self.layer._note_change()


def call_with_hooks(layer: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Call `forward`. A hook that returns something replaces the inputs or the outputs."""
    convert = current_mode().convert
    outputs, pending = None, list(layer._forward_post_hooks.items())

    def call_after(hook: Hook, function: Callable[..., Any]) -> Any:
        result = convert(function)(layer, inputs, *[kwargs] * hook.with_kwargs, outputs)
        return outputs if result is None else result

    try:
        for hook, function in list(layer._forward_pre_hooks.items()):
            result = convert(function)(layer, inputs, *[kwargs] * hook.with_kwargs)
            if result is not None and hook.with_kwargs:
                if not isinstance(result, tuple) or len(result) != 2:
                    raise ArgumentError("a hook with_kwargs must return None or (inputs, kwargs)")
                inputs, kwargs = result
            elif result is not None:
                inputs = result if isinstance(result, tuple) else (result,)
        if layer._needs_building():
            layer._build_once(*inputs, **kwargs)
            vars(layer)["_built"] = True
        outputs = convert(layer.forward)(*inputs, **kwargs)
        while pending:
            outputs = call_after(*pending.pop(0))
    except Exception:
        for hook, function in pending:
            try:
                outputs = call_after(hook, function) if hook.always_call else outputs
            except Exception as error:
                warnings.warn(f"after an error in forward, a hook raised {error!r}", stacklevel=3)
        raise
    return outputs
