"""The same networks in plain JAX, as a practised user would write them: channels-last, one `jit`.

Each takes its weights as a list, in the order of the layer's `parameters()`.
"""

import jax
import jax.numpy as jnp
from jax import lax

from benchmarks.networks import HEADS, STAGES


def weights_of(network):
    arrays = [weight.numpy() for weight in network.parameters()]
    return [jnp.asarray(x.transpose(2, 3, 1, 0) if x.ndim == 4 else x) for x in arrays]


def convolve(x, filter, stride=1):
    padding, numbers = [(len(filter) // 2,) * 2] * 2, ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(x, filter, (stride,) * 2, padding, dimension_numbers=numbers)


def max_pool(x, size, padding=0):
    pads = (0, 0), (padding, padding), (padding, padding), (0, 0)
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), pads)


def resnet50(weights, x):
    weights = iter(weights)

    def unit(x, stride=1):
        filter, scale, bias, mean, variance = (next(weights) for _ in range(5))
        return (convolve(x, filter, stride) - mean) * (scale * lax.rsqrt(variance + 1e-5)) + bias

    x = max_pool(jax.nn.relu(unit(x.transpose(0, 2, 3, 1), 2)), 3, 1)
    for _, count, stride in STAGES:
        for number in range(count):
            y = unit(jax.nn.relu(unit(jax.nn.relu(unit(x)), 1 if number else stride)))
            x = jax.nn.relu(y + (x if number else unit(x, stride)))
    return x.mean((1, 2)) @ next(weights) + next(weights)


def cnn_features(weights, x):
    x = x.transpose(0, 2, 3, 1)
    for filter, bias in weights[0:2], weights[2:4]:
        x = max_pool(jax.nn.relu(convolve(x, filter) + bias), 2)
    return x.transpose(0, 3, 1, 2)


def small_cnn(weights, x):
    x = jax.nn.relu(cnn_features(weights, x).reshape(len(x), -1) @ weights[4] + weights[5])
    return x @ weights[6] + weights[7]


def transformer_block(weights, x):
    *dense, first_norm, second_norm = zip(weights[::2], weights[1::2])

    def linear(x, number):
        return x @ dense[number][0] + dense[number][1]

    def normalised(x, scale, bias):
        return jax.nn.standardize(x, epsilon=1e-5) * scale + bias

    q, k, v = (linear(x, i).reshape(*x.shape[:2], HEADS, -1).swapaxes(1, 2) for i in range(3))
    attention = jax.nn.softmax(q * q.shape[-1] ** -0.5 @ k.swapaxes(2, 3))
    x = normalised(x + linear((attention @ v).swapaxes(1, 2).reshape(x.shape), 3), *first_norm)
    return normalised(x + linear(jax.nn.relu(linear(x, 4)), 5), *second_norm)


def transformer(weights, x, heads, dtype):
    """Products take `dtype`, and all else is float32. On a GPU, cuDNN attends in bfloat16."""
    has_cudnn = dtype == "bfloat16" and jax.default_backend() == "gpu"
    pairs = list(zip(weights[::2], weights[1::2]))

    def linear(x, weight, bias):
        return x.astype(dtype) @ weight.astype(dtype) + bias

    def normalised(x, scale, bias):
        return jax.nn.standardize(x, epsilon=1e-5) * scale + bias

    for start in range(0, len(pairs), 8):
        *projections, out, up, down, first_norm, second_norm = pairs[start : start + 8]
        split = (linear(x, *p).astype(dtype).reshape(*x.shape[:2], heads, -1) for p in projections)
        mixed = jax.nn.dot_product_attention(*split, implementation="cudnn" if has_cudnn else None)
        x = normalised(x + linear(mixed.reshape(x.shape), *out), *first_norm)
        x = normalised(x + linear(jax.nn.relu(linear(x, *up)), *down), *second_norm)
    return x


def training_step(forward, weights, x, target, rate, precision="highest"):
    """A function that takes one step of Adam, and gives the loss before it."""
    import optax  # The other functions serve where it is not installed.

    optimizer = optax.adam(rate)
    x, target = jnp.asarray(x), jnp.asarray(target)

    def loss_of(weights, x, target):
        if jnp.issubdtype(target.dtype, jnp.integer):
            logits = forward(weights, x)
            return optax.softmax_cross_entropy_with_integer_labels(logits, target).mean()
        return jnp.mean((forward(weights, x) - target) ** 2)

    def update(state, x, target):
        weights, moments = state
        with jax.default_matmul_precision(precision):
            loss, gradients = jax.value_and_grad(loss_of)(weights, x, target)
        changes, moments = optimizer.update(gradients, moments)
        return (optax.apply_updates(weights, changes), moments), loss

    jitted, state = jax.jit(update, donate_argnums=0), (weights, optimizer.init(weights))

    def step():
        nonlocal state
        state, loss = jitted(state, x, target)
        return float(loss)

    return step
