"""What converted code keeps for the length of one trace."""

from __future__ import annotations

import os
import sysconfig
from collections.abc import Callable, Iterator
from types import CellType, FunctionType
from typing import Any

from pirjax.compiler.ir import Value
from pirjax.compiler.nests import leaves
from pirjax.compiler.ops import require
from pirjax.errors import TracingError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.conversion.aliases import Aliases
from pirjax.frontend.interpreter import current_mode, interpret
from pirjax.frontend.tensor import Tensor

IGNORED_PACKAGES = {"jax", "numpy", "pirjax", "scipy"}
"""Their functions are not converted. `jit.ignore_module` adds to them."""
_STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep


def is_users(function: FunctionType) -> bool:
    """Whether the function is neither one of those packages' nor the standard library's."""
    module = function.__globals__.get("__name__") or ""
    if module.partition(".")[0] in IGNORED_PACKAGES or module in IGNORED_PACKAGES:
        return False
    path = function.__code__.co_filename
    return "-packages" in path or not path.startswith((_STANDARD_LIBRARY, "<frozen"))


class Conversion:
    def __init__(self) -> None:
        self.aliases = Aliases()
        self.snapshots: list[Any] = []
        """For each open region, the state from before it."""
        self.optionals: dict[int, tuple[Any, Tensor]] = {}
        """By id, each value that stands in for None on some paths, and when it does not."""
        self.facts: frozenset[Value] = frozenset()
        """The conditions that are known to hold in the branch that is being traced."""
        self.unusable: dict[int, tuple[CellType, str, TracingError]] = {}
        """By id, each cell that a region has left without a value, its name, and the reason."""
        self.handlers: list[Callable[[], Any]] = []
        """For each `try` that is under way, the classes that it catches."""
        self.raised: BaseException | None = None
        """The latest exception from a `raise` or an `assert` in converted code."""
        self.escaped: BaseException | None = None
        """The latest exception that has left a region. Only some runs would meet it."""

    def presence(self, value: Any, facts: frozenset[Value] | None = None) -> Any:
        """Whether the value is not None: a bool or, for an optional value, a tensor."""
        if id(value) not in self.optionals:
            return value is not None
        flag = self.optionals[id(value)][1]
        return flag.payload in (self.facts if facts is None else facts) or flag

    def require_usable(self, nest: Any) -> None:
        """Check the tensors that an op is given. The program raises where one would be None."""
        values = list(leaves(nest))
        self.aliases.require_current(values)
        for value in values:
            if isinstance(present := self.presence(value), Tensor):
                check(present, "a tensor is needed, but on this path it is None")

    def require_own_iterator(self, iterable: Any) -> None:
        """Nothing can take back a step of an iterator, so a region may use only its own."""
        for snapshot in self.snapshots if isinstance(iterable, Iterator) else ():
            if (name := snapshot.names.get(id(iterable))) is not None:
                raise TracingError(
                    f"a branch or a loop of a program cannot advance `{name}`",
                    hint="index a list or a tensor instead of using an iterator",
                ).within(user_line())

    def explain(self, error: BaseException | None) -> TracingError | None:
        """The reason behind a NameError for a variable that a region has left without a value."""
        text = str(error) if isinstance(error, NameError) else ""
        reasons = (why for _, name, why in reversed(self.unusable.values()) if f"'{name}'" in text)
        return next(reasons, None)


def implied(condition: Value, holds: bool) -> set[Value]:
    """The value that is true if `condition` is as `holds` says, looking through negations."""
    if negation := condition.defined_by("pd_op.logical_not"):
        return implied(negation.reads()[0], not holds)
    return {condition} if holds else set()


def check(condition: Any, message: str) -> None:
    interpret(require("pd_op.assert"), [condition, None], {"message": message})


def conversion() -> Conversion:
    """A converted closure may outlive its trace. It then runs as plain Python."""
    return getattr(current_mode(), "conversion", None) or Conversion()
