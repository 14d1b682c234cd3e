"""`pirjax demo`: one program, traced once, run and differentiated at two sizes."""

from __future__ import annotations

import argparse
import time
from typing import Any

import numpy as np

from pirjax import jit
from pirjax.cli.common import Exit, add_device
from pirjax.frontend import Tensor
from pirjax.nn.functional import relu
from pirjax.static import InputSpec
from pirjax.tensor import to_tensor
from pirjax.vision.ops import roi_align

_CHANNELS = 256
_STRIDE = 4


def head(features: Tensor, boxes: Tensor, boxes_num: Tensor) -> Any:
    pooled = roi_align(features, boxes, boxes_num, 7, spatial_scale=1 / _STRIDE)
    return relu(pooled).mean(axis=[2, 3])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device(parser)


def main(args: argparse.Namespace) -> int:
    """Trace, print, run and differentiate a RoI head."""
    program = jit.trace(
        head,
        InputSpec(["images", _CHANNELS, "height", "width"]),
        InputSpec(["boxes", 4]),
        InputSpec(["images"], "int32"),
    )
    compiled = jit.compile(program, device=args.device, precision=args.precision)
    print(f"roi_align, relu and mean, traced to PIR:\n\n{program}")
    print(f"Its output has the shape {program.outputs[0].symbolic_shape}.\n")
    rng = np.random.default_rng(0)
    for height, width, counts in (32, 48, [5]), (50, 76, [12, 20]):
        maps = rng.standard_normal((len(counts), _CHANNELS, height, width), np.float32)
        corners = np.sort(rng.uniform(0, _STRIDE, (sum(counts), 2, 2)) * (width, height), axis=1)
        inputs = corners.reshape(-1, 4).astype(np.float32), np.array(counts, np.int32)
        seconds = []
        for _ in range(2):
            features = to_tensor(maps, stop_gradient=False)
            start = time.perf_counter()
            out = compiled(features, *inputs)
            out.sum().backward()
            gradient = np.asarray(features.grad)
            seconds.append(time.perf_counter() - start)
        print(f"features {list(features.shape)} and {sum(counts)} boxes on {out.place}")
        print(f"  output   {list(out.shape)}, mean {float(out.mean()):.4f}")
        share = np.mean(gradient != 0)
        print(f"  gradient {list(gradient.shape)}, nonzero at {share:.0%} of the map")
        print(f"  {seconds[0] * 1e3:.0f} ms with compiling, then {seconds[1] * 1e3:.1f} ms")
    print(f"\nXLA compiled {compiled.compilations} times: forward and backward for each size.")
    return Exit.OK
