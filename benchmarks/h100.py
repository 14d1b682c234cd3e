"""What XLA makes of some programs for an H100: `make h100`, or `python -m benchmarks.h100 [WORD]`.

It needs `jax[cuda12]`, but no card and no driver. Nothing runs and nothing is autotuned, so this
shows kernels and scratch memory, never speed. It fails if a program breaks one of its limits.
With a word, it takes only the programs that have it in their names.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

os.environ.update(JAX_PLATFORMS="cpu", JAX_SKIP_CUDA_CONSTRAINTS_CHECK="1", PIRJAX_CACHE_DIR="off")

import jax
import numpy as np
from jax.experimental import topologies

import pirjax as paddle
import pirjax.nn.functional as F
from benchmarks import by_hand, networks
from benchmarks.timing import print_head, print_row
from pirjax.runtime import Compiler, Executable, options_for
from pirjax.static import InputSpec

H100 = """
platform_name: "CUDA"  device_description_str: "NVIDIA H100 80GB HBM3"
runtime_version { major: 12 minor: 9 }  dnn_version_info { major: 9 minor: 10 }
gpu_device_info {
  cuda_compute_capability { major: 9 minor: 0 }
  core_count: 132  fpus_per_core: 128  clock_rate_ghz: 1.98
  device_memory_size: 84825604096  memory_bandwidth: 3350000000000  l2_cache_size: 52428800
  threads_per_warp: 32  threads_per_block_limit: 1024  threads_per_core_limit: 2048
  registers_per_block_limit: 65536  registers_per_core_limit: 65536
  shared_memory_per_block: 49152  shared_memory_per_block_optin: 232448
  shared_memory_per_core: 233472
  block_dim_limit_x: 2147483647  block_dim_limit_y: 65535  block_dim_limit_z: 65535
}
"""
"""XLA's `GpuTargetConfigProto`, as text."""
PLAIN, BIASED = "fmhaSoftmax", "fmhaScaleBiasSoftmax"
"""cuDNN's kernels for attention."""


class Census(NamedTuple):
    kernels: Counter
    """Fusions, loops, and calls into libraries by name. A loop's body counts once."""
    megabytes: float


@cache
def card():
    jax.devices()  # Loads the plugins.
    topology = topologies.get_topology_desc(platform="cuda", target_config=H100, topology="1x1x1")
    return jax.sharding.SingleDeviceSharding(topology.devices[0])


def census(function, *arguments):
    def on_card(x):
        return jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=card())

    compiled = jax.jit(function).lower(*jax.tree.map(on_card, arguments)).compile()
    text = compiled.as_text()
    kernels = Counter(re.findall(r"[\])}] (fusion|while|conditional|sort)\(", text))
    kernels.update(re.findall(r'custom_call_target="(?:\w+\$)?([^"]+)"', text))
    return Census(kernels, compiled.memory_analysis().temp_size_in_bytes / 1e6)


def compiled(function, *specs, precision="float32"):
    """The kernel that `jit.compile` launches on the card. Its prologue has run beforehand."""
    program = paddle.jit.trace(function, *specs)
    options = options_for("gpu", precision)._replace(compute_capability=(9, 0))
    executable = Executable(program, Compiler(options))
    with jax.enable_x64(True):
        inputs = [jax.ShapeDtypeStruct(x.shape, x.dtype.numpy) for x in executable.inputs]
        weights = [program.weights[value.name].payload for value in executable.weights]
        kernel = executable.optimized.kernel(tuple(x.shape for x in inputs))
        return census(kernel.jit(), None, *executable.optimized.arguments([*inputs, *weights]))


def exported(function, *specs, precision="float32"):
    program = paddle.jit.trace(function, *specs)
    export = paddle.jit.export(program, platforms=["cuda"], precision=precision)
    with jax.enable_x64(True):
        return census(export.call, *export.in_avals)


def with_gradients(function, count=1):
    """It also gives the gradients by the first `count` inputs, for a seed that is its last."""

    def both(*inputs):
        for x in inputs[:count]:
            x.stop_gradient = False
        out = function(*inputs[:-1])
        return out, *paddle.grad(out, inputs[:count], inputs[-1])

    return both


def roi(name, backward=False, channels=256, boxes=1000, **attrs):
    op = partial(getattr(paddle.vision.ops, name), output_size=7, **attrs)
    specs = InputSpec([1, channels, 200, 304]), InputSpec([boxes, 4]), InputSpec([1], "int32")
    seed = InputSpec([boxes, channels // 49 if name == "psroi_pool" else channels, 7, 7])
    return compiled(with_gradients(op), *specs, seed) if backward else compiled(op, *specs)


def attention(way, backward=False, dtype="bfloat16", is_masked=False, **options):
    def attend(query, key, value, mask=None):
        return F.scaled_dot_product_attention(query, key, value, mask, is_causal=not is_masked)

    x = InputSpec([8, 2048, 16, 64], dtype)
    specs = [x, x, x, *[InputSpec([8, 1, 1, 2048], "bool")] * is_masked, *[x] * backward]
    return way(with_gradients(attend, 3) if backward else attend, *specs, **options)


def resnet(way):
    network = networks.resnet50(paddle)
    network.eval()
    x = InputSpec([64, 3, 224, 224])
    if way:
        return way(network, x, precision="bfloat16")
    arrays = by_hand.weights_of(network), np.empty(x.shape, np.float32)
    narrow = jax.tree.map(lambda x: jax.ShapeDtypeStruct(x.shape, jax.numpy.bfloat16), arrays)
    return census(by_hand.resnet50, *narrow)


def layer(function, *shapes, out):
    """Forward and backward. An index is given as a spec, and any other input as a shape."""
    specs = [s if isinstance(s, InputSpec) else InputSpec(s) for s in (*shapes, out)]
    return partial(compiled, with_gradients(function), *specs, precision="tf32")


def lstm():
    network, shape = paddle.nn.LSTM(256, 256), [64, 128, 256]
    return layer(lambda x: network(x)[0], shape, out=shape)()


def transformer_step():
    """That of `benchmarks.on_card`."""
    step, x = (
        networks.adam_step(paddle, networks.transformer(paddle, 6, 1024, 16), 1e-4),
        InputSpec([8, 1024, 1024]),
    )
    return compiled(step, x, x, precision="bfloat16")


class Case(NamedTuple):
    measure: Callable[[], Census]
    most_megabytes: float
    exactly: dict[str, int] = {"while": 0}  # noqa: RUF012
    """How many there must be of some kernels."""


def loops(count):
    return {"while": count}


def both_by_cudnn(kernel, count=1):
    return {kernel: count, f"{kernel}Backward": count}


ALIGN, POOL = partial(roi, "roi_align"), partial(roi, "roi_pool")
ATTENTION = partial(attention, compiled)
IMAGES, DOUBLED, HALVED = ([16, 64, side, side] for side in (56, 112, 28))
TABLE, ROWS, INDEX = [50_000, 256], [8192, 256], InputSpec([8192], "int64")
UP = partial(F.conv2d_transpose, stride=2, padding=1)
DEPTHWISE = partial(F.conv2d, padding=1, groups=64)
NEAREST = partial(F.interpolate, scale_factor=2)
WINDOW = {"kernel_size": 3, "stride": 2, "padding": 1}
CASES = {
    "roi_align, ratio 2": Case(partial(ALIGN, sampling_ratio=2), 130),
    "roi_align, ratio 2, backward": Case(partial(ALIGN, True, sampling_ratio=2), 130),
    "roi_align, ratio 4, backward": Case(partial(ALIGN, True, sampling_ratio=4), 130, loops(2)),
    "roi_align, 20,000 boxes": Case(partial(ALIGN, boxes=20_000, sampling_ratio=2), 250, loops(1)),
    "roi_align, adaptive": Case(ALIGN, 130, loops(1)),
    "roi_align, adaptive, backward": Case(partial(ALIGN, True), 130, loops(2)),
    "roi_pool": Case(POOL, 130, loops(1)),
    "roi_pool, backward": Case(partial(POOL, True), 130, loops(1)),
    "psroi_pool, backward": Case(partial(roi, "psroi_pool", True, channels=490), 150, loops(2)),
    "attention": Case(ATTENTION, 50, {PLAIN: 1}),
    "attention, backward": Case(partial(ATTENTION, True), 50, both_by_cudnn(PLAIN)),
    "attention, masked, backward": Case(
        partial(ATTENTION, True, is_masked=True), 280, both_by_cudnn(BIASED)
    ),
    "attention, exported": Case(partial(attention, exported), 200, {PLAIN: 0} | loops(1)),
    "attention, float32": Case(partial(ATTENTION, dtype="float32"), 400, loops(1)),
    "attention, float32, backward": Case(partial(ATTENTION, True, "float32"), 480, loops(2)),
    "transformer step": Case(transformer_step, 1300, both_by_cudnn(PLAIN, 6)),
    "ResNet-50": Case(partial(resnet, compiled), 1.2 * 308, {"convForward": 53}),
    "ResNet-50, exported": Case(partial(resnet, exported), 1.2 * 308, {"convForward": 53}),
    "ResNet-50, by hand": Case(partial(resnet, None), 320, {"convForward": 53}),
    "layer conv2d_transpose": Case(
        layer(UP, IMAGES, [64, 64, 4, 4], out=DOUBLED), 80, {"convBackwardInput": 1}
    ),
    "layer depthwise conv2d": Case(layer(DEPTHWISE, IMAGES, [64, 1, 3, 3], out=IMAGES), 20),
    "layer max_pool2d": Case(layer(partial(F.max_pool2d, **WINDOW), IMAGES, out=HALVED), 30),
    "layer avg_pool2d": Case(layer(partial(F.avg_pool2d, **WINDOW), IMAGES, out=HALVED), 10),
    "layer nearest": Case(layer(NEAREST, IMAGES, out=DOUBLED), 10),
    "layer bilinear": Case(layer(partial(NEAREST, mode="bilinear"), IMAGES, out=DOUBLED), 130),
    "layer scatter": Case(layer(paddle.scatter, TABLE, INDEX, ROWS, out=TABLE), 10),
    "layer LSTM": Case(lstm, 200, loops(3)),
}


def breaches(case, found):
    if found.megabytes > case.most_megabytes:
        yield f"over {case.most_megabytes:.0f} MB"
    for name, count in case.exactly.items():
        if found.kernels[name] != count:
            yield f"needs {count} {name}"


def main(word=""):
    print_head("Program", "Scratch, MB", "Kernels", "Limits")
    has_failed = False
    for name, case in CASES.items():
        if word in name:
            found = case.measure()
            problems = ", ".join(breaches(case, found))
            kernels = ", ".join(f"{count} {kind}" for kind, count in found.kernels.most_common())
            print_row(name, f"{found.megabytes:.0f}", kernels, problems or "kept")
            has_failed |= bool(problems)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
