"""The timings that `benchmarks.gpu` takes. Results must agree before they are timed.

Inputs are on the card, and outputs stay there. With `--tiny` the figures mean nothing.
"""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

import jax
import numpy as np

import pirjax
from benchmarks import by_hand, networks
from benchmarks import roi as roi_work
from benchmarks.models import SHAPES
from benchmarks.timing import in_turns, machine, median_seconds, ms, print_head, print_row, ratio

PRECISIONS = {"bfloat16": "default", "tf32": "high", "float32": "highest"}
"""Ours, with JAX's names for them."""
RATE = 1e-4


def _times(is_tiny, *calls):
    def timed(call):
        return median_seconds(lambda: jax.block_until_ready(call()), 1 if is_tiny else 20)

    return in_turns(*(call and partial(timed, call) for call in calls))


def _print_race(labels, is_tiny, ours, theirs):
    times = _times(is_tiny, ours, theirs)
    print_row(*labels, *map(ms, times), ratio(*reversed(times)))


def _call_of(program, x, precision):
    run, tensor = pirjax.jit.compile(program, precision=precision), pirjax.to_tensor(x)
    return lambda: run.run([tensor])[0].payload


def _difference(got, want):
    want = np.asarray(want)
    return np.abs(np.asarray(got, np.float32) - want).max() / np.abs(want).max()


def name_machine(is_tiny):
    if jax.default_backend() == "cpu" and not is_tiny:
        sys.exit("JAX has no GPU. Install the `cuda` extra, or try the command with --tiny")
    print(f"# {machine()}" + ", at tiny sizes" * is_tiny)


@pirjax.no_grad()
def resnet(is_tiny):
    network = networks.seeded(networks.resnet50(pirjax))
    network.eval()
    print_head("ResNet-50, batch", "Precision", "pirjax, ms", "By hand in JAX, ms", "Speed")
    for batch, side in [(1, 32)] if is_tiny else [(64, 224), (1, 224)]:
        x = networks.normal(batch, 3, side, side)
        program = pirjax.jit.trace(network, x)
        for precision, setting in PRECISIONS.items():
            convert = partial(jax.numpy.asarray, dtype=precision.replace("tf", "float"))
            arguments = jax.tree.map(convert, (by_hand.weights_of(network), x))
            with jax.default_matmul_precision(setting):
                plain = partial(jax.jit(by_hand.resnet50).lower(*arguments).compile(), *arguments)
            ours = _call_of(program, x, precision)
            difference = _difference(plain(), ours())
            assert difference < (1e-4 if precision == "float32" else 0.1), difference
            _print_race([batch, precision], is_tiny, ours, plain)


def _compiled_step(network, x, target, precision):
    step = networks.adam_step(pirjax, network, RATE)
    batch = pirjax.to_tensor(x), pirjax.to_tensor(target)
    run = pirjax.jit.compile(pirjax.jit.trace(step, *batch), precision=precision)
    return lambda: float(run(*batch))


def transformer(is_tiny):
    """Forward, backward and Adam. Both sides read the loss after each step."""
    layers, width, heads, batch, length = (2, 16, 2, 2, 8) if is_tiny else (6, 1024, 16, 8, 1024)
    x = networks.normal(batch, length, width)
    title = f"{layers} layers of width {width}, {batch}×{length} tokens"
    print_head(title, "pirjax, ms", "By hand in JAX, ms", "Speed")
    for precision, setting in PRECISIONS.items():
        network = networks.seeded(networks.transformer(pirjax, layers, width, heads))
        forward = partial(by_hand.transformer, heads=heads, dtype=precision.replace("tf", "float"))
        plain = by_hand.training_step(forward, by_hand.weights_of(network), x, -x, RATE, setting)
        ours = _compiled_step(network, x, -x, precision)
        np.testing.assert_allclose(*([step() for _ in range(3)] for step in (ours, plain)), 2e-2)
        _print_race([precision], is_tiny, ours, plain)


def _by_torchvision(name, with_backward, sizes):
    """None if it is not installed, or cannot use the device that JAX does."""
    try:
        import torch
        import torchvision
    except ImportError:
        return None
    device = "cpu" if jax.default_backend() == "cpu" else "cuda"
    if device == "cuda" and not torch.cuda.is_available():
        return None
    op, attrs = roi_work.OPS[name]
    maps, boxes, _, seed = (torch.from_numpy(x).to(device) for x in roi_work.inputs(*sizes))
    numbered = torch.nn.functional.pad(boxes, (1, 0))  # Each box begins with its image's number.
    aligned = {"aligned": True} if op == "roi_align" else {}
    maps.requires_grad_(with_backward)

    def call():
        out = getattr(torchvision.ops, op)(maps, numbered, 7, **attrs, **aligned)
        results = [out, *torch.autograd.grad(out, maps, seed)] if with_backward else [out]
        if device == "cuda":
            torch.cuda.synchronize()
        return results

    return call


def _by_pirjax(name, with_backward, sizes, device=None):
    function, tensors = roi_work.workload(pirjax, name, with_backward, *sizes)
    run = pirjax.jit.compile(pirjax.jit.trace(function, *tensors), device=device)
    tensors = [x.detach() for x in tensors]
    return lambda: [out.payload for out in run(*tensors)]


def roi(is_tiny):
    """The workload of `benchmarks.roi`. The results must be those of pirjax on the CPU."""
    sizes = (5, 2) if is_tiny else ()
    print_head("Op", "Pass", "pirjax, ms", "torchvision, ms", "Speed")
    for name in roi_work.OPS:
        for label, with_backward in ("forward", False), ("forward + backward", True):
            work = name, with_backward, sizes
            ours, theirs = _by_pirjax(*work), _by_torchvision(*work)
            found = [ours(), *([[x.detach().cpu() for x in theirs()]] if theirs else [])]
            for want, *others in zip(_by_pirjax(*work, "cpu")(), *found, strict=True):
                for got in others:
                    np.testing.assert_allclose(np.asarray(got), np.asarray(want), atol=1e-3)
            _print_race([name, label], is_tiny, ours, theirs)


@pirjax.no_grad()
def models(is_tiny):
    """The difference is from float32."""
    folder = Path(os.environ["PIRJAX_CORPUS"])
    print_head("Model", "bfloat16, ms", "Difference", "TF32, ms", "Difference", "float32, ms")
    for name in (name for name in SHAPES if (folder / name).is_dir()):
        program, x = pirjax.jit.load(folder / name).program(), networks.normal(*SHAPES[name])
        program = pirjax.pir.with_input_shapes(program, {program.inputs[0].name: x.shape})
        *others, exact = calls = [_call_of(program, x, precision) for precision in PRECISIONS]
        *times, last = map(ms, _times(is_tiny, *calls))
        differences = [f"{_difference(call(), exact()):.0e}" for call in others]
        print_row(name, *(cell for pair in zip(times, differences) for cell in pair), last)


PARTS = {
    "machine": name_machine,
    "resnet": resnet,
    "transformer": transformer,
    "roi": roi,
    "models": models,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--tiny", action="store_true")
    args = parser.parse_args()
    PARTS[args.part](args.tiny)
