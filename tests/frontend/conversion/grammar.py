"""Random functions with control flow: `python -m tests.frontend.conversion.grammar COUNT [SEED]`.

Each must give the same values and gradients eagerly, under `to_static` and as a saved program.
"""

import linecache
import random
import sys
import tempfile
import textwrap

import numpy as np

import pirjax as paddle
from pirjax.errors import TracingError
from tests.frontend.conversion.functions import INPUTS
from tests.frontend.conversion.test_functions import SPECS, value_and_gradient

HEADER = "def function(x, n):\n    a, b, k, kept, last = x[0], x.sum(0), 1, [], None\n"
RESULT = "a + b * k + len(kept) + sum(kept) + (0 if last is None else last)"


class Writer:
    def __init__(self, seed):
        self.rng, self.loops = random.Random(seed), 0

    def pick(self, *options):
        option = self.rng.choice(options)
        return option() if callable(option) else option

    def vector(self):
        return self.pick(
            "a * 0.5 + b",
            "(a * b).tanh()",
            "b - k",
            "x[-1] * a.sin()",
            lambda: f"(a if {self.condition()} else b * 2)",
            "b * max(min(k, 3), n)",
        )

    def condition(self):
        return self.pick(
            "a.sum() > 0.1",
            "b[1] < a[2] + 0.013",
            "n > 1",
            "k % 2",
            "len(x) > k",
            "0 < n < len(x)",
            "kept",
            "last is None",
            lambda: f"not ({self.condition()})",
            lambda: f"({self.condition()} {self.pick('and', 'or')} {self.condition()})",
        )

    def block(self, depth, in_loop):
        lines = [self.statement(depth, in_loop) for _ in range(self.rng.randint(1, 2))]
        return textwrap.indent("\n".join(lines), "    ")

    def statement(self, depth, in_loop):
        kind = self.rng.random()
        if depth == 0 or kind < 0.3:
            return self.pick(
                lambda: f"a = {self.vector()}",
                lambda: f"b = {self.vector()}",
                lambda: f"kept.append({self.vector()})",
                lambda: f"last = {self.vector()}",
                "k += 1",
                "a, b = b, a",
            )
        if kind < 0.5:
            jump = self.pick(f"return {RESULT} + 1", *["break", "continue"] * in_loop)
            return f"if {self.condition()}:\n    {jump}"
        if kind < 0.75:
            ending = self.pick("", lambda: f"\nelse:\n{self.block(depth - 1, in_loop)}")
            return f"if {self.condition()}:\n{self.block(depth - 1, in_loop)}{ending}"
        self.loops += 1
        i = f"i{self.loops}"
        head = self.pick(
            f"for {i} in range(n):\n    a = a + {i}",
            f"for {i} in range(3):\n    b = b - {i}",
            f"for {i}, row in enumerate(x):\n    a = a * 0.5 + row * {i}",
            f"for {i}, row in zip((1, 2), x):\n    b = b * 0.5 + row * {i}",
            lambda: f"{i} = 0\nwhile {i} < 3 and {self.condition()}:\n    {i} += 1",
        )
        ending = self.pick("", "", lambda: f"\nelse:\n{self.block(0, in_loop)}")
        return f"{head}\n{self.block(depth - 1, True)}{ending}"


def generated(seed):
    writer, path, namespace = Writer(seed), f"<function {seed}>", {"__name__": "generated"}
    text = f"{HEADER}{writer.block(3, False)}\n{writer.block(2, False)}\n    return {RESULT}\n"
    linecache.cache[path] = len(text), None, text.splitlines(True), path
    exec(compile(text, path, "exec"), namespace)
    return namespace["function"], text


def value(function, x, n):
    return [function(paddle.to_tensor(x), paddle.to_tensor(n)).numpy()]


def compare(seed, folder, differentiated=range(3)):
    """Gradients are compared for the inputs at the positions `differentiated`."""
    function, text = generated(seed)
    try:
        paddle.jit.save(function, f"{folder}/model", SPECS)
        ways = [
            paddle.jit.load(f"{folder}/model"),
            paddle.jit.to_static(function, SPECS, full_graph=True),
            paddle.jit.to_static(function, SPECS),
        ]
        for position, inputs in enumerate(INPUTS):
            run = value_and_gradient if position in differentiated else value
            want = run(function, *inputs)
            for way in ways:
                for got, wanted in zip(run(way, *inputs), want):
                    np.testing.assert_allclose(got, wanted, rtol=2e-3, atol=2e-3, strict=True)
    except Exception as error:
        error.add_note(text)
        raise


def main(count, first=0):
    refused = wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            try:
                compare(seed, folder, [seed % 3])  # Gradients take most of the time.
            except Exception as error:
                refused += isinstance(error, TracingError)
                wrong += not isinstance(error, TracingError)
                print(f"seed {seed}: {error!r:.400}", *error.__notes__, sep="\n", flush=True)
    print(f"{count} functions: {refused} refused, {wrong} wrong")
    return bool(refused or wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
