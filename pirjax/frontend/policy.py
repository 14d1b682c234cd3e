"""The interpreter that chooses element types for mixed precision, as the frontend sees it."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar, cast

from pirjax.frontend.convert import TENSORS, as_tensor
from pirjax.frontend.interpreter import Interpreter
from pirjax.frontend.state import STATE

F = TypeVar("F", bound=Callable[..., Any])


class Policy(Interpreter, ABC):
    """Casts the operands of forward ops by fixed settings. It is immutable, and compares by them.

    So unlike other interpreters, it need not see each call: it follows a function into its trace,
    and is a part of the key of its compiled code. At most one is on the stack.
    """

    must_see_ops = False

    @abstractmethod
    def cast(self, name: str, operands: list[Any]) -> list[Any]:
        """The operands as the op with this short name takes them. What is no tensor stays."""


def current_policy() -> Policy | None:
    stack = STATE.interpreters
    return next((x for x in stack if isinstance(x, Policy)), None) if stack else None


class PolicyScope:
    """Within it, this policy takes the place of any other. With None, there is none."""

    def __init__(self, policy: Policy | None) -> None:
        self.policy = policy

    def __enter__(self) -> None:
        stack = STATE.interpreters
        STATE.outer_stacks = stack, STATE.outer_stacks
        others = tuple([x for x in stack if not isinstance(x, Policy)]) if stack else ()
        STATE.interpreters = others if self.policy is None else (*others, self.policy)

    def __exit__(self, *exception: object) -> None:
        STATE.interpreters, STATE.outer_stacks = STATE.outer_stacks


NO_POLICY = PolicyScope(None)
"""For backward passes, updates in place and optimizers' steps, whose types are already settled."""


def cast_as(name: str) -> Callable[[F], F]:
    """Have a policy treat a function as the one op that it is in Paddle, and not as several."""

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if (policy := current_policy()) is None:
                return function(*args, **kwargs)
            with NO_POLICY:
                given = [as_tensor(x) if isinstance(x, TENSORS) else x for x in args]
                given = policy.cast(name, [*given, *kwargs.values()])
                return function(*given[: len(args)], **dict(zip(kwargs, given[len(args) :])))

        return cast(F, call)

    return decorate
