"""The RoI ops beside Paddle's: `python -m benchmarks.roi`.

1000 boxes of side 4 to 28 over a 1×256×200×304 float32 map, pooled to 7×7. Paddle runs eagerly;
pirjax runs the same Python under `to_static`. Scratch is XLA's count of temporary bytes.
"""

import numpy as np

from benchmarks.timing import machine, median_seconds
from tests.oracle.runner import in_paddle

OPS = {
    "roi_align, ratio 2": ("roi_align", {"sampling_ratio": 2}),
    "roi_align, adaptive": ("roi_align", {}),
    "roi_pool": ("roi_pool", {}),
}


def inputs(count=1000, channels=256):
    rng = np.random.default_rng(0)
    sides = rng.uniform(4, 28, (count, 2))
    corners = rng.uniform(0, 1, (count, 2)) * ((304, 200) - sides)
    boxes = np.hstack([corners, corners + sides]).astype(np.float32)
    maps, seed = (
        rng.standard_normal(s, np.float32)
        for s in [(1, channels, 200, 304), (count, channels, 7, 7)]
    )
    return maps, boxes, np.int32([count]), seed


def workload(paddle, name, with_backward, *sizes):
    op, attrs = OPS[name]

    def function(x, boxes, counts, seed):
        out = getattr(paddle.vision.ops, op)(x, boxes, counts, 7, **attrs)
        return [out, *paddle.grad(out, x, seed)] if with_backward else [out]

    tensors = [paddle.to_tensor(array) for array in inputs(*sizes)]
    tensors[0].stop_gradient = not with_backward
    return function, tensors


def sample(results):
    return [result.numpy().ravel()[::997].copy() for result in results]


def measure_paddle(paddle, name, with_backward):
    function, tensors = workload(paddle, name, with_backward)
    return median_seconds(lambda: function(*tensors)), sample(function(*tensors))


def measure_pirjax(name, with_backward):
    import jax

    import pirjax

    function, tensors = workload(pirjax, name, with_backward)
    static = pirjax.jit.to_static(function, full_graph=True)
    seconds = median_seconds(
        lambda: jax.block_until_ready([out.payload for out in static(*tensors)])
    )
    fn, params = pirjax.jit.to_jax(static.main_program)
    with jax.enable_x64(True):
        memory = jax.jit(fn).lower(params, *inputs()).compile().memory_analysis()
    return seconds, sample(static(*tensors)), memory.temp_size_in_bytes


def main():
    print(
        machine(),
        "\n\n| Op | Pass | pirjax, ms | Paddle, ms | Speed | Scratch, MB |\n" + "|---" * 6 + "|",
    )
    for name in OPS:
        for label, with_backward in ("forward", False), ("forward + backward", True):
            theirs, want = in_paddle(measure_paddle, name, with_backward)
            ours, got, scratch = measure_pirjax(name, with_backward)
            for pair in zip(got, want, strict=True):
                np.testing.assert_allclose(*pair, atol=1e-3)
            times = f"{ours * 1e3:.0f} | {theirs * 1e3:.0f} | {theirs / ours:.1f}×"
            print(f"| {name} | {label} | {times} | {scratch / 1e6:.0f} |")


if __name__ == "__main__":
    main()
