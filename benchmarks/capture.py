"""What capturing Python costs: `python -m benchmarks.capture`."""

import timeit
from functools import partial

import pirjax
from benchmarks.timing import in_turns, machine, median_seconds, ms, print_head, print_row
from benchmarks.training import BATCHES, REPEATS, training_step
from pirjax import jit, nn


def with_side_effect(function):
    """Its Python must run at each call."""
    calls = []

    def counted(*args):
        calls.append(None)
        return function(*args)

    return jit.to_static(counted)


def encoder():
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 8), 12).eval()


def best_seconds(function, x, number):
    return min(timeit.repeat(lambda: function(x), number=number, repeat=3)) / number


def warm_calls():
    """The layers are so narrow that the arithmetic takes next to no time."""
    print_head("A warm call, µs", "`compile`", "Replayed", "Recorded", "`full_graph`", "Eager")
    x = pirjax.ones([1, 4, 8])
    for name, layer, number in ("Linear", nn.Linear(8, 8), 2000), ("12 encoders", encoder(), 20):
        ways = [
            jit.compile(jit.trace(layer, x)),
            jit.to_static(layer.forward),
            with_side_effect(layer),
            jit.to_static(layer.forward, full_graph=True),
            layer,
        ]
        for title, records in (name, True), (f"{name}, `no_grad`", False):
            with pirjax.set_grad_enabled(records):
                times = in_turns(*(partial(best_seconds, way, x, number) for way in ways))
            print_row(title, *(f"{seconds * 1e6:.0f}" for seconds in times))
        assert [jit.explain(way).way for way in ways[1:3]] == ["replay", "record"]


def tracing():
    """A network of the user's own layers, whose code is what gets converted."""

    class Block(nn.Layer):
        def __init__(self):
            super().__init__()
            self.linear, self.norm = nn.Linear(8, 8), nn.LayerNorm(8)

        def forward(self, x):
            return self.norm(x + nn.functional.relu(self.linear(x)))

    class Unconverted(Block):
        @jit.not_to_static
        def forward(self, x):
            return self.norm(x + nn.functional.relu(self.linear(x)))

    spec = pirjax.static.InputSpec([None, 8])
    networks = (nn.Sequential(*(kind() for _ in range(100))) for kind in (Unconverted, Block))
    timed = (partial(median_seconds, partial(jit.trace, each, spec), 9) for each in networks)
    plain, converted = in_turns(*timed)
    print_head("Tracing", "Unconverted, ms", "Converted, ms", "Ratio")
    print_row("100 residual blocks", ms(plain), ms(converted), f"{converted / plain:.2f}")


def training():
    print_head("A training step, ms", "Replayed", "Recorded", "`full_graph`")
    ways = jit.to_static, with_side_effect, partial(jit.to_static, full_graph=True)
    for name in BATCHES:
        steps = [training_step(pirjax, name, of_step=way) for way in ways]
        print_row(name, *map(ms, in_turns(*(partial(median_seconds, x, REPEATS) for x in steps))))


if __name__ == "__main__":
    print(machine())
    warm_calls()
    tracing()
    training()
