"""Running a case under either library, and noting what it shows."""

import multiprocessing
import signal
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from tests.helpers import normal
from tests.oracle.api.table import CASES

_BUILT_IN_ERRORS = (TypeError, ValueError, IndexError)
_SECONDS_FOR_A_CASE = 20


class Outcome(NamedTuple):
    results: list
    state: dict
    """The layer's state dict after the call."""
    gradients: dict | None = None


class Failure(NamedTuple):
    classes: set
    text: str


def flatten(result):
    if isinstance(result, dict):
        return flatten([[key, item] for key, item in result.items()])
    if isinstance(result, (list, tuple)):
        return [leaf for item in result for leaf in flatten(item)]
    return [result]


def observe(item):
    """An array, or the text of anything that is not made of numbers."""
    if hasattr(item, "stop_gradient"):
        if "bfloat16" in str(item.dtype):
            return ["bfloat16", np.array(item.astype("float32").numpy(), np.float16)]
        return np.array(item.numpy())
    is_numeric = isinstance(item, (bool, int, float, complex, np.ndarray, np.generic))
    return np.asarray(item) if is_numeric else str(item)


def outcome_of(result, layer):
    state = {} if layer is None else layer.state_dict()
    return Outcome(list(map(observe, flatten(result))), {k: observe(v) for k, v in state.items()})


def run_eagerly(paddle, case, wrap=lambda function: function):
    function, layer = case.prepare(paddle)
    function = wrap(function)
    with_gradients = not case.marks & {"raises", "types", "values"}
    leaves = {name: paddle.to_tensor(array) for name, array in case.arrays.items()}
    for name, array in case.arrays.items():
        leaves[name].stop_gradient = not (with_gradients and array.dtype.kind in "fc")
    # Clones, which a case may update in place.
    result = function(*(x if x.stop_gradient else x.clone() for x in leaves.values()))
    outcome = outcome_of(result, layer)
    if not with_gradients:
        return outcome
    leaves |= {} if layer is None else dict(layer.named_parameters())
    return outcome._replace(gradients=_gradients(paddle, flatten(result), leaves))


def _gradients(paddle, results, leaves):
    """For fixed random gradients of the results."""
    outputs = {id(y): y for y in results if not getattr(y, "stop_gradient", True)}
    outputs = [y for y in outputs.values() if "float" in str(y.dtype) or "complex" in str(y.dtype)]
    if outputs:
        paddle.autograd.backward(outputs, [_seed(paddle, y, n) for n, y in enumerate(outputs)])
    return {name: observe(x.grad) for name, x in leaves.items() if x.grad is not None}


def _seed(paddle, output, position):
    values = normal(*output.shape, seed=100 + position)
    if "complex" in str(output.dtype):
        values = values + 1j * normal(*output.shape, seed=200 + position)
    return paddle.to_tensor(np.asarray(values), dtype=output.dtype)


def failure_of(error):
    classes = {cls for cls in _BUILT_IN_ERRORS if isinstance(error, cls)}
    return Failure(classes, f"{type(error).__name__}: {error}"[:600])


def run_under_paddle(paddle, names):
    """An outcome or a failure for each case. One that crashes or hangs Paddle loses no other."""
    found, pending = {}, list(names)
    while pending:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            try:
                while pending:
                    found[pending[-1]] = pool.submit(_run_guarded, pending[-1]).result()
                    pending.pop()
            except BrokenExecutor:
                found[pending.pop()] = Failure(set(), "Paddle crashed or hung")
    return found


def _run_guarded(name):
    import paddle

    signal.alarm(_SECONDS_FOR_A_CASE)
    try:
        return run_eagerly(paddle, CASES[name])
    except Exception as error:
        return failure_of(error)
    finally:
        signal.alarm(0)
