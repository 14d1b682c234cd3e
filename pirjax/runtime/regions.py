"""Regions whose shapes are stable: XLA's own control flow, and the gradients that regions give."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ir import Block, Operation
from pirjax.compiler.ops.context import Context, Run, as_key, verbatim
from pirjax.compiler.ops.infer import tensors_in, without_data
from pirjax.compiler.ops.lower import conjugate, pull_back
from pirjax.compiler.ops.regions import body_of, yielded
from pirjax.compiler.symbolic.join import join
from pirjax.errors import OutOfRangeError, PirjaxError, ShapeError
from pirjax.runtime import loops
from pirjax.runtime.kernel import Datum, Env

Interpret = Callable[[Run, Iterable[Operation], Env], None]


def lower_regions(interpret: Interpret, run: Run, op: Operation, env: Env) -> list[Datum]:
    if op.has("pullback"):
        quiet = replace(run, failures=[])  # The forward op has already checked the data.
        return region_gradients(op, env, partial(_run_block, interpret, quiet, op.blocks()[0]))
    if op.has("custom_gradient"):
        return _lower_custom_gradient(interpret, run, op, env)
    return (_lower_while if op.has("loop") else _lower_if)(interpret, run, op, env)


def region_gradients(
    op: Operation, env: Env, run_region: Callable[[Env], list[Datum]]
) -> list[Datum]:
    """The results of `cf.region_grad`, however its region is run."""
    operands, count = [env[value] for value in op.inputs if value], len(op.outputs)
    metas = [without_data(operand.meta) for operand in operands[:count]]

    def function(arrays: list[Any]) -> list[Any]:
        scope = env | dict(zip(op.blocks()[0].arguments, map(Datum, metas, arrays)))
        return [result.array for result in run_region(scope)]

    arrays = [operand.array for operand in operands]
    return list(
        map(Datum, metas, pull_back(function, arrays[:count], range(count), arrays[count:]))
    )


def _lower_custom_gradient(interpret: Interpret, run: Run, op: Operation, env: Env) -> list[Datum]:
    (block,), outer = op.blocks(), op.reads()
    results = [env[value] for value in op.inputs[: len(op.outputs)] if value]
    metas = {value: env[value].meta for value in outer}

    def backward(saved: Any, seeds: list[Array]) -> Any:
        arrays, key = saved
        scope = {value: Datum(metas[value], array) for value, array in zip(outer, arrays)}
        for argument, result, seed in zip(block.arguments, results, seeds):
            scope[argument] = Datum(without_data(result.meta), conjugate(seed))
        found = _run_block(interpret, Run(run.dims, run.options, key), block, scope)
        return None, [conjugate(gradient.array) for gradient in found], None

    passing = jax.custom_vjp(lambda outputs, inputs, saved: outputs)
    passing.defvjp(lambda outputs, inputs, saved: (outputs, saved), backward)
    inputs = [env[value].array for value in op.inputs[len(results) :] if value]
    saved = [env[value].array for value in outer], _region_key(run)
    arrays = passing([result.array for result in results], inputs, saved)
    return [Datum(without_data(result.meta), array) for result, array in zip(results, arrays)]


def _lower_if(interpret: Interpret, run: Run, op: Operation, env: Env) -> list[Datum]:
    condition, blocks, key = env[op.reads()[0]], op.blocks(), _region_key(run)
    known = _known(condition)
    if known is not None:
        return _run_block(interpret, run, blocks[0 if known else 1], env)
    metas: list[list[Any]] = []

    def branch(block: Block) -> Any:
        inner = replace(run, key=key, status=run.current_status())
        results = _run_block(interpret, inner, block, env)
        metas.append([result.meta for result in results])
        return [result.array for result in results], inner.status

    holds, known_failures = condition.array.reshape(()), len(run.failures)
    try:
        arrays, status = lax.cond(holds, lambda: branch(blocks[0]), lambda: branch(blocks[1]))
    except (ShapeError, OutOfRangeError) as error:
        # One branch does not fit these sizes, which matters only if it is taken.
        else_failed = bool(metas)
        _fail_if(run, ~holds if else_failed else holds, error)
        return _run_block(interpret, run, blocks[0 if else_failed else 1], env)
    if len(run.failures) > known_failures:
        run.status = status
    return [Datum(join(run.dims, a, b), array) for a, b, array in zip(metas[0], metas[1], arrays)]


def _lower_while(interpret: Interpret, run: Run, op: Operation, env: Env) -> list[Datum]:
    (block,), key = op.blocks(), _region_key(run)
    condition, *starts = [env[value] for value in op.inputs if value]
    if _known(condition) is False:
        return starts
    # Elements stay known only where inference has shown that no iteration changes them.
    metas = [
        _with_known(start.meta, argument.meta) for argument, start in zip(block.arguments, starts)
    ]
    outer = op.reads()
    constants, tree = jax.tree.flatten(([env[value].array for value in outer], key))

    def step(state: list[Array], flat: list[Array]) -> list[Array]:
        _, iteration, status, *carried = state
        arrays, loop_key = jax.tree.unflatten(tree, flat)
        inner = replace(run, key=_folded(loop_key, iteration), status=status, draws=0)
        scope = {value: Datum(env[value].meta, array) for value, array in zip(outer, arrays)}
        scope.update(zip(block.arguments, map(Datum, metas, carried)))
        again, *results = (result.array for result in _run_block(interpret, inner, block, scope))
        status = inner.current_status()
        return [again.reshape(()) & (status[0] == 0), iteration + 1, status, *results]

    holds, known_failures = condition.array.reshape(()), len(run.failures)
    start = [holds & (run.current_status()[0] == 0), jnp.uint32(0), run.current_status()]
    try:
        _, _, status, *arrays = loops.while_loop(step, start + [s.array for s in starts], constants)
    except (ShapeError, OutOfRangeError) as error:
        _fail_if(run, holds, error)
        return starts
    if len(run.failures) > known_failures:
        run.status = status
    return list(map(Datum, metas, arrays))


def _run_block(interpret: Interpret, run: Run, block: Block, env: Env) -> list[Datum]:
    interpret(run, body_of(block), env)
    return [env[value] for value in yielded(block)]


def _known(condition: Datum) -> bool | None:
    (meta,) = tensors_in(condition.meta)
    return bool(meta.data[0]) if meta.data and meta.is_known else None


def _with_known(actual: Any, inferred: Any) -> Any:
    if inferred.data is None or actual.data is None:
        return without_data(actual)
    return actual._replace(
        data=tuple(None if i is None else a for a, i in zip(actual.data, inferred.data))
    )


def _region_key(run: Run) -> Array | None:
    return None if run.key is None else jax.random.key_data(Context(run, ()).key())


def _folded(key: Array | None, iteration: Array) -> Array | None:
    return None if key is None else jax.random.key_data(jax.random.fold_in(as_key(key), iteration))


def _fail_if(run: Run, is_reached: Array, error: PirjaxError) -> None:
    Context(run, ()).check(~is_reached, jnp.int32(0), type(error), verbatim(str(error)))
