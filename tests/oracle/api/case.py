"""Cases that use the public API, written once and run under Paddle and under pirjax.

A module in `table/` has `LINES`, and may have `ARRAYS` beside those below. A line holds cases
separated by `;`, each an expression over the arrays' names, `paddle`, `nn` and `F`:

    paddle.cumsum(x, 1); x.cumsum(dtype="float64")
    nn.Linear(4, 3) <- x                      # makes the layer, fills its weights, and calls it
    [raises] x[3]; x.reshape([5])
    [values] paddle.prod(zeros)               # Paddle's gradient is NaN at a zero

A function named `case_*` is a case too. It takes `paddle` and arrays, by name, and may carry marks:
`@marked("eager", why="...")`. Values, element types and shapes are compared, eagerly and traced
with open sizes; so are the gradients of the float arrays and weights, and a layer's state dict.
"""

import inspect
import re
import zlib
from typing import NamedTuple

import numpy as np

from tests.helpers import normal, positive

MARKS = {
    "raises": "both raise, and our error has the built-in classes of Paddle's",
    "types": "only shapes and element types are compared, as of random values",
    "values": "gradients are not compared",
    "eager": "it is not traced",
    "loose": "float64 is compared at float32's tolerance, and float32 at 1e-4",
}
_NEED_A_REASON = {"values", "eager", "loose"}

ARRAYS = {
    "x": normal(2, 3, 4),
    "m": normal(3, 4),
    "c": normal(4, seed=1),
    "p": positive(3, 4),
    "s": normal(),
    "e": normal(0, 4),
    "d": normal(4, dtype=np.float64),
    "d0": np.array(1.5),
    "h": normal(4, dtype=np.float16),
    "z": (normal(3, 4, seed=2) + 1j * normal(3, 4, seed=3)).astype(np.complex64),
    "i": np.array([-7, 7, 2, 3]),
    "i0": np.array(2),
    "j": np.int32([2, -2, 3, 1]),
    "j0": np.array(1, np.int32),
    "b": np.array([True, False, True, True]),
    "img": normal(2, 4, 7, 9),
}


class Case(NamedTuple):
    name: str
    marks: frozenset
    arrays: dict
    call: object
    """An expression, the arguments for the layer, or a function."""
    layer: str | None = None

    def __str__(self):
        return self.name

    def prepare(self, paddle):
        """A function of the tensors, and the layer that it calls."""
        if callable(self.call):
            return lambda *tensors: self.call(paddle, *tensors), None
        scope = {"paddle": paddle, "nn": paddle.nn, "F": paddle.nn.functional, "np": np}
        layer = self.layer and _filled(paddle, eval(self.layer, scope))
        source = f"layer({self.call})" if self.layer else self.call
        scope["layer"] = layer
        return eval(f"lambda {', '.join(self.arrays)}: ({source})", scope), layer


def marked(*marks, why=""):
    def mark(function):
        function.marks = _checked(marks, why, function.__name__)
        return function

    return mark


def cases_of(module):
    arrays = ARRAYS | getattr(module, "ARRAYS", {})
    for line in getattr(module, "LINES", "").splitlines():
        text, _, why = line.partition("#")
        found = re.match(rf"\s*\[((?:(?:{'|'.join(MARKS)}) ?)+)\]", text)
        marks = _checked(found[1].split() if found else (), why, line)
        for source in filter(None, map(str.strip, text[found.end() if found else 0 :].split(";"))):
            layer, _, call = source.rpartition(" <- ")
            words = set(re.findall(r"(?<![.\w\"'])\w+", call))
            used = {name: array for name, array in arrays.items() if name in words}
            yield Case(source, marks, used, call, layer or None)
    for name, function in vars(module).items():
        if name.startswith("case_"):
            used = {key: arrays[key] for key in list(inspect.signature(function).parameters)[1:]}
            yield Case(name, getattr(function, "marks", frozenset()), used, function)


def _checked(marks, why, where):
    assert set(marks) <= MARKS.keys(), f"{where}: unknown mark"
    assert why.strip() or not _NEED_A_REASON & set(marks), f"{where}: say why it is marked"
    return frozenset(marks)


def _filled(paddle, layer):
    """Weights that depend only on each parameter's name and shape."""
    for name, parameter in layer.named_parameters():
        seed, shape = zlib.crc32(name.encode()), tuple(parameter.shape)
        values = normal(*shape, seed=seed) / 2 if len(shape) > 1 else positive(*shape, seed=seed)
        parameter.set_value(paddle.to_tensor(values).astype(parameter.dtype))
    return layer
