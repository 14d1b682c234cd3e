"""Lowering a sequence of ops, with XLA's own control flow for the regions among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ops import Context, LoweringState, body_of, tensors_in, without_data, yielded
from pirjax.compiler.ops.context import as_key, verbatim
from pirjax.compiler.ops.lower import conjugate, pull_back
from pirjax.compiler.symbolic.join import join
from pirjax.errors import OutOfRangeError, PirjaxError, ShapeError
from pirjax.runtime import loops
from pirjax.runtime.evaluate import evaluate, honour_no_grad, operands_of
from pirjax.runtime.values import Env, RuntimeValue


@dataclass
class Lowerer:
    """Lowers ops at their operands' own sizes. `PaddedRunner` is the one for padded operands."""

    state: LoweringState
    counts: dict[str, Array] = field(default_factory=dict)
    """The true value of each padded size. A loop takes them among its constants."""

    def run_ops(self, ops: Iterable[Operation], env: Env) -> None:
        """Add the results of `ops` to `env`."""
        for op in ops:
            if op.regions:
                results = honour_no_grad(op, _lower_regions(self, op, env))
            else:
                results = self.run_op(op, operands_of(op, env))
            env.update(zip(op.outputs, results))

    def run_op(self, op: Operation, operands: list[RuntimeValue]) -> list[RuntimeValue]:
        return evaluate(self.state, op, operands)

    def nested(self, state: LoweringState, counts: dict[str, Array] | None = None) -> Lowerer:
        """For a region, which JAX traces apart."""
        return Lowerer(state)

    def for_gradients(self) -> Lowerer:
        """For ops that are being differentiated. Their forward pass has checked the data."""
        return self.nested(replace(self.state, failures=[], status=None))

    def passed(self, target: Value, actual: RuntimeValue) -> RuntimeValue:
        """`actual` as it enters or leaves a region, to become `target`."""
        return actual


def _lower_regions(lowerer: Lowerer, op: Operation, env: Env) -> list[RuntimeValue]:
    if op.has("pullback"):
        run = partial(_run_block, lowerer.for_gradients(), op.blocks()[0], yielded(op.blocks()[0]))
        return region_gradients(op, env, run)
    if op.has("custom_gradient"):
        return _lower_custom_gradient(lowerer, op, env)
    return (_lower_while if op.has("loop") else _lower_if)(lowerer, op, env)


def region_gradients(
    op: Operation, env: Env, run_region: Callable[[Env], list[RuntimeValue]]
) -> list[RuntimeValue]:
    """The results of `cf.region_grad`, however its region is run."""
    operands, count = [env[value] for value in op.inputs if value], len(op.outputs)
    metas = [without_data(operand.meta) for operand in operands[:count]]

    def function(arrays: list[Any]) -> list[Any]:
        scope = env | dict(zip(op.blocks()[0].arguments, map(RuntimeValue, metas, arrays)))
        return [result.array for result in run_region(scope)]

    arrays = [operand.array for operand in operands]
    return list(
        map(RuntimeValue, metas, pull_back(function, arrays[:count], range(count), arrays[count:]))
    )


def _lower_custom_gradient(lowerer: Lowerer, op: Operation, env: Env) -> list[RuntimeValue]:
    (block,), outer, state = op.blocks(), op.reads(), lowerer.state
    sources = [value for value in op.inputs[len(op.outputs) :] if value]
    results = [env[value] for value in op.inputs[: len(op.outputs)] if value]
    metas = {value: env[value].meta for value in outer}

    def backward(saved: Any, seeds: list[Array]) -> Any:
        arrays, key, counts = saved
        scope = {value: RuntimeValue(metas[value], array) for value, array in zip(outer, arrays)}
        for argument, result, seed in zip(block.arguments, results, seeds):
            scope[argument] = RuntimeValue(without_data(result.meta), conjugate(seed))
        inner = lowerer.nested(LoweringState(state.dims, state.options, key), counts)
        found = _run_block(inner, block, sources, scope)
        return None, [conjugate(gradient.array) for gradient in found], None

    passing = jax.custom_vjp(lambda outputs, inputs, saved: outputs)
    passing.defvjp(lambda outputs, inputs, saved: (outputs, saved), backward)
    inputs = [env[value].array for value in sources]
    saved = [env[value].array for value in outer], _region_key(state), dict(lowerer.counts)
    arrays = passing([result.array for result in results], inputs, saved)
    return [
        RuntimeValue(without_data(result.meta), array) for result, array in zip(results, arrays)
    ]


def _lower_if(lowerer: Lowerer, op: Operation, env: Env) -> list[RuntimeValue]:
    state = lowerer.state
    condition, blocks, key = env[op.reads()[0]], op.blocks(), _region_key(state)
    known = _known(condition)
    if known is not None:
        return _run_block(lowerer, blocks[0 if known else 1], op.outputs, env)
    metas: list[list[Any]] = []

    def branch(block: Block) -> Any:
        inner = replace(state, key=key, status=state.current_status())
        results = _run_block(lowerer.nested(inner), block, op.outputs, env)
        metas.append([result.meta for result in results])
        return [result.array for result in results], inner.status

    holds, known_failures = condition.array.reshape(()), len(state.failures)
    try:
        arrays, status = lax.cond(holds, lambda: branch(blocks[0]), lambda: branch(blocks[1]))
    except (ShapeError, OutOfRangeError) as error:
        # One branch does not fit these sizes, which matters only if it is taken.
        else_failed = bool(metas)
        _fail_if(state, ~holds if else_failed else holds, error)
        return _run_block(lowerer, blocks[0 if else_failed else 1], op.outputs, env)
    if len(state.failures) > known_failures:
        state.status = status
    return [
        RuntimeValue(join(state.dims, a, b), array)
        for a, b, array in zip(metas[0], metas[1], arrays)
    ]


def _lower_while(lowerer: Lowerer, op: Operation, env: Env) -> list[RuntimeValue]:
    (block,), state, key = op.blocks(), lowerer.state, _region_key(lowerer.state)
    targets, given = [op.reads()[0], *block.arguments], (env[value] for value in op.inputs if value)
    condition, *starts = map(lowerer.passed, targets, given)
    if _known(condition) is False:
        return starts
    # Elements stay known only where inference has shown that no iteration changes them.
    metas = [
        _with_known(start.meta, argument.meta) for argument, start in zip(block.arguments, starts)
    ]
    outer = op.reads()
    constants, tree = jax.tree.flatten(([env[value].array for value in outer], key, lowerer.counts))

    def step(carry: list[Array], flat: list[Array]) -> list[Array]:
        _, iteration, status, *carried = carry
        arrays, loop_key, counts = jax.tree.unflatten(tree, flat)
        inner = replace(state, key=_folded(loop_key, iteration), status=status, draws=0)
        scope = {value: RuntimeValue(env[value].meta, array) for value, array in zip(outer, arrays)}
        scope.update(zip(block.arguments, map(RuntimeValue, metas, carried)))
        given = _run_block(lowerer.nested(inner, counts), block, targets, scope)
        again, *results = (result.array for result in given)
        status = inner.current_status()
        return [again.reshape(()) & (status[0] == 0), iteration + 1, status, *results]

    holds, known_failures = condition.array.reshape(()), len(state.failures)
    start = [holds & (state.current_status()[0] == 0), jnp.uint32(0), state.current_status()]
    try:
        _, _, status, *arrays = loops.run(step, start + [s.array for s in starts], constants)
    except (ShapeError, OutOfRangeError) as error:
        _fail_if(state, holds, error)
        return starts
    if len(state.failures) > known_failures:
        state.status = status
    return list(map(RuntimeValue, metas, arrays))


def _run_block(
    lowerer: Lowerer, block: Block, targets: Sequence[Value], env: Env
) -> list[RuntimeValue]:
    """What the block yields, which becomes `targets`."""
    lowerer.run_ops(body_of(block), env)
    return [lowerer.passed(target, env[value]) for target, value in zip(targets, yielded(block))]


def _known(condition: RuntimeValue) -> bool | None:
    (meta,) = tensors_in(condition.meta)
    return bool(meta.data[0]) if meta.data and meta.is_known else None


def _with_known(actual: Any, inferred: Any) -> Any:
    if inferred.data is None or actual.data is None:
        return without_data(actual)
    return actual._replace(
        data=tuple(None if i is None else a for a, i in zip(actual.data, inferred.data))
    )


def _region_key(state: LoweringState) -> Array | None:
    return None if state.key is None else jax.random.key_data(Context(state, ()).key())


def _folded(key: Array | None, iteration: Array) -> Array | None:
    return None if key is None else jax.random.key_data(jax.random.fold_in(as_key(key), iteration))


def _fail_if(state: LoweringState, is_reached: Array, error: PirjaxError) -> None:
    Context(state, ()).check(~is_reached, jnp.int32(0), type(error), verbatim(str(error)))
