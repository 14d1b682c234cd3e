"""A `while` loop that reverse mode can cross, whatever its length."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

State = list[Array]
Step = Callable[[State, list[Array]], State]
"""From the state and the loop's constants to the next state, whose first entry says to go on."""

_CHECKPOINTS = 16


def run(step: Step, start: State, constants: list[Array]) -> State:
    """The final state. Its bools and integers lose their tangents, which some ops cannot take."""
    final = _while_loop(step, start, constants)
    return [x if _is_inexact(x) else lax.stop_gradient(x) for x in final]


# JAX cannot transpose `lax.while_loop`, since it cannot keep an unknown number of states. The
# backward pass here keeps a few and recomputes the others, which takes n log n steps for n.
@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _while_loop(step: Step, start: State, constants: list[Array]) -> State:
    return _forward(step, start, constants)[0]


def _forward(step: Step, start: State, constants: list[Array]) -> tuple[State, Any]:
    def body(carry: tuple[Array, State]) -> tuple[Array, State]:
        return carry[0] + 1, step(carry[1], constants)

    steps, final = lax.while_loop(lambda carry: carry[1][0], body, (jnp.int32(0), start))
    return final, (steps, start, constants)


def _backward(step: Step, saved: Any, cotangents: State) -> Any:
    steps, start, constants = saved

    def recompute(wanted: Array, stack: Any) -> Any:
        """Push the state halfway between the newest one and the `wanted` one."""
        top, times, states = stack
        gap = wanted - times[top]
        hop = jnp.where(top == _CHECKPOINTS - 2, gap, (gap + 1) // 2)
        state = lax.fori_loop(
            jnp.int32(0), hop, lambda _, s: step(s, constants), [s[top] for s in states]
        )
        states = [stacked.at[top + 1].set(entry) for stacked, entry in zip(states, state)]
        return top + 1, times.at[top + 1].set(times[top] + hop), states

    def step_back(done: Array, carry: Any) -> Any:
        stack, state_gradients, constant_gradients = carry
        wanted = steps - 1 - done
        top, times, states = lax.while_loop(
            lambda s: s[1][s[0]] < wanted, partial(recompute, wanted), stack
        )
        state = [stacked[top] for stacked in states]

        def inexact_step(varied: State, varied_constants: State) -> State:
            return _inexact(step(_merged(state, varied), _merged(constants, varied_constants)))

        _, vjp = jax.vjp(inexact_step, _inexact(state), _inexact(constants))
        state_gradients, more = vjp(state_gradients)
        return (
            (top - 1, times, states),
            state_gradients,
            jax.tree.map(jnp.add, constant_gradients, more),
        )

    states = [jnp.broadcast_to(entry, (_CHECKPOINTS, *entry.shape)) for entry in start]
    stack = jnp.int32(0), jnp.zeros(_CHECKPOINTS, jnp.int32), states
    seeds = [seed for seed, entry in zip(cotangents, start) if _is_inexact(entry)]
    zeros = list(map(jnp.zeros_like, _inexact(constants)))
    _, *gradients = lax.fori_loop(jnp.int32(0), steps, step_back, (stack, seeds, zeros))
    return tuple(
        _merged(like, found, keep=False) for like, found in zip((start, constants), gradients)
    )


_while_loop.defvjp(_forward, _backward)


def _is_inexact(x: Array) -> bool:
    return bool(jnp.issubdtype(x.dtype, jnp.inexact))


def _inexact(arrays: State) -> State:
    return list(filter(_is_inexact, arrays))


def _merged(arrays: State, inexact: State, keep: bool = True) -> list[Any]:
    """`arrays` with its inexact entries replaced, and the others kept or set to None."""
    replacements = iter(inexact)
    return [next(replacements) if _is_inexact(x) else x if keep else None for x in arrays]
