"""Both RoI ops against Paddle, in value and gradient."""

import numpy as np
import pytest

import pirjax
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle


def random_case(seed):
    """Boxes in and around the maps. Aligned sides are 1 or more: below that, Paddle's gradient is
    not that of its own forward pass, and at 0 or less it gives NaN or hangs."""
    rng = np.random.default_rng(seed)
    dtype, scale = rng.choice(["float32", "float64"]), float(rng.choice([1, 0.5, 0.25, 0.3]))
    height, width = rng.integers(3, 24, 2)
    counts = rng.integers(0, 9, rng.integers(1, 4)).astype(np.int32)
    counts[rng.integers(len(counts))] += 1
    op, aligned = "roi_pool" if seed % 3 == 0 else "roi_align", bool(seed % 2)
    is_aligned = op == "roi_align" and aligned
    corner = rng.uniform(-0.4, 1.1, (counts.sum(), 2)) * (width, height)
    sides = rng.uniform(1.01 if is_aligned else -3, 25, corner.shape)
    attrs = {"output_size": tuple(rng.integers(1, 8, 2).tolist()), "spatial_scale": scale}
    if op == "roi_align":
        attrs |= {"sampling_ratio": int(rng.choice([-1, -1, 0, 1, 2, 3])), "aligned": aligned}
    boxes = (np.hstack([corner, corner + sides]) / scale).astype(dtype)
    return op, normal(len(counts), 3, height, width, dtype=dtype), boxes, counts, attrs


def whole_sides_case(op, corner, dtype="float32", **attrs):
    """Every side from 1 to 200, where a quotient that is off by one ulp changes a count."""
    sides = np.arange(1, 201)
    boxes = corner + np.stack([0 * sides, 0 * sides, sides, sides[::-1]], 1)
    return (
        op,
        normal(1, 2, 190, 190, dtype=dtype),
        boxes.astype(dtype),
        np.int32([200]),
        {"output_size": 7, **attrs},
    )


CASES = {f"random-{seed}": random_case(seed) for seed in range(36)}
for corner in (3, -20):
    for dtype in ("float32", "float64"):
        CASES[f"whole-pool-{corner}-{dtype}"] = whole_sides_case("roi_pool", corner, dtype)
        for ratio in (-1, 2):
            for aligned in (False, True):
                CASES[f"whole-align-{corner}-{dtype}-{ratio}-{aligned}"] = whole_sides_case(
                    "roi_align", corner, dtype, sampling_ratio=ratio, aligned=aligned
                )


def run(paddle, name, wrap=lambda function: function):
    op, maps, boxes, counts, attrs = CASES[name]
    x = paddle.to_tensor(maps, stop_gradient=False)
    function = wrap(lambda *inputs: getattr(paddle.vision.ops, op)(*inputs, **attrs))
    out = function(x, paddle.to_tensor(boxes), paddle.to_tensor(counts))
    (gradient,) = paddle.grad(out, x, paddle.to_tensor(normal(*out.shape, dtype=maps.dtype)))
    return [out.numpy(), gradient.numpy()]


def run_all(paddle):
    return {name: run(paddle, name) for name in CASES}


@pytest.fixture(scope="module")
def paddles():
    return in_paddle(run_all)


# Paddle's backward pass finds the samples' positions by another formula than its forward pass.
# In float32 the two differ by an ulp, which is 1.5e-5 pixels at the far side of these maps. That
# shows in the weights, and it puts a sample that lies exactly on the map's edge on the other side.
GRADIENT_TOLERANCES = {"float32": 1e-4, "float64": None}
SAMPLES_ON_THE_EDGE = [f"whole-align--20-float32-2-{aligned}" for aligned in (False, True)]


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_paddle(name, paddles):
    for out, gradient in run(pirjax, name), run(pirjax, name, pirjax.jit.to_static):
        check(out, paddles[name][0])
        if name not in SAMPLES_ON_THE_EDGE:
            check(gradient, paddles[name][1], GRADIENT_TOLERANCES[gradient.dtype.name])


@pytest.mark.parametrize("name", SAMPLES_ON_THE_EDGE)
def test_on_the_edge_our_gradient_fits_the_shared_forward_pass_and_paddles_does_not(name, paddles):
    def mismatch(out, gradient):
        """The op is linear, so <out, seed> equals <x, gradient> for its true gradient."""
        return abs(
            np.vdot(out.astype(float), normal(*out.shape))
            - np.vdot(gradient.astype(float), CASES[name][1])
        )

    assert mismatch(*run(pirjax, name)) < 1e-3
    assert mismatch(*paddles[name]) > 0.1
