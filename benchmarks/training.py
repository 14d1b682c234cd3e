"""A whole training step beside Paddle's and hand-written JAX: `python -m benchmarks.training`.

Forward, backward and Adam, from the same weights; the losses must agree. Paddle counts with the
better of eager mode and `to_static`, and is left out where it is not installed.
"""

from functools import partial

import numpy as np

from benchmarks import networks
from benchmarks.networks import normal
from benchmarks.timing import in_turns, machine, median_seconds, ms, print_head, print_row, ratio
from tests.oracle.runner import has_paddle, in_paddle

RATE, REPEATS = 1e-3, 20
BATCHES = {
    "small_cnn": (normal(64, 3, 32, 32), np.arange(64) % 10),
    "transformer_block": (normal(16, 128, networks.WIDTH), -normal(16, 128, networks.WIDTH)),
}


def training_step(paddle, name, of_network=None, of_step=None):
    """`of_network` and `of_step` make a static function of that part."""
    network = networks.seeded(getattr(networks, name)(paddle))
    optimizer = paddle.optimizer.Adam(RATE, parameters=network.parameters())
    x, target = map(paddle.to_tensor, BATCHES[name])
    criterion = paddle.nn.CrossEntropyLoss() if target.ndim == 1 else paddle.nn.MSELoss()
    network = of_network(network) if of_network else network

    def step(x, target):
        loss = criterion(network(x), target)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    step = of_step(step) if of_step else step
    return lambda: float(step(x, target))


def measure_paddle(paddle, name):
    static = partial(paddle.jit.to_static, full_graph=True)
    steps = [training_step(paddle, name), training_step(paddle, name, of_network=static)]
    losses = [steps[0]() for _ in range(3)]
    return min(median_seconds(step, REPEATS // 2) for step in steps), losses


def compare(name):
    import pirjax
    from benchmarks import by_hand

    ours = training_step(pirjax, name, of_step=pirjax.jit.to_static)
    weights = by_hand.weights_of(networks.seeded(getattr(networks, name)(pirjax)))
    plain = by_hand.training_step(getattr(by_hand, name), weights, *BATCHES[name], RATE)
    losses = [ours() for _ in range(3)]
    np.testing.assert_allclose([plain() for _ in range(3)], losses, rtol=1e-2)

    def theirs():
        seconds, their_losses = in_paddle(measure_paddle, name)
        np.testing.assert_allclose(their_losses, losses, rtol=1e-2)
        return seconds

    timed = (partial(median_seconds, step, REPEATS) for step in (ours, plain))
    return in_turns(*timed, theirs if has_paddle() else None)


def main():
    print(machine())
    print_head("Step", "pirjax, ms", "By hand in JAX, ms", "Speed", "Paddle, ms", "Speed")
    for name in BATCHES:
        ours, plain, theirs = compare(name)
        print_row(name, ms(ours), ms(plain), ratio(plain, ours), ms(theirs), ratio(theirs, ours))


if __name__ == "__main__":
    main()
