"""Everything that needs a GPU: `python -m benchmarks.gpu [--corpus FOLDER] [PART...]`.

The parts are `table` (the op table and the device tests), `corpus` (the public models against their
recorded outputs), `models`, `resnet`, `training`, `layers` and `roi`. The last needs torchvision.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # Several processes share the card.

import jax
import numpy as np

import pirjax
from benchmarks import by_hand, networks, ops, training
from benchmarks import roi as roi_work
from benchmarks.models import SHAPES
from benchmarks.timing import in_turns, machine, median_seconds, ms, print_head, print_row, ratio

PRECISIONS = {"float32": "highest", "tf32": "high", "bfloat16": "default"}


def _pytest(*arguments, **environment):
    workers = str(min(os.cpu_count(), 14))
    command = [sys.executable, "-m", "pytest", "-q", "-n", workers, "--tb=short", *arguments]
    return subprocess.run(command, env=os.environ | environment, check=False).returncode


def _timed(call):
    return partial(median_seconds, lambda: jax.block_until_ready(call()), 30)


def _call_of(program, x, precision):
    run, tensor = pirjax.jit.compile(program, precision=precision), pirjax.to_tensor(x)
    return lambda: run.run([tensor])[0].payload


def _difference(got, want):
    want = np.asarray(want)
    return f"{np.abs(np.asarray(got, np.float32) - want).max() / np.abs(want).max():.0e}"


def table(folder):
    return _pytest("tests/compiler/ops/test_table.py", "tests/runtime", "tests/compiler/passes")


def corpus(folder):
    return _pytest("-m", "corpus", "tests/runtime/test_gpu.py", PIRJAX_CORPUS=folder)


def models(folder):
    """The input is on the card, and the output stays there. The difference is from float32."""
    print_head("Model", "float32, ms", "TF32, ms", "Difference", "bfloat16, ms", "Difference")
    for name in (name for name in SHAPES if Path(folder, name).is_dir()):
        program, x = pirjax.jit.load(Path(folder, name)).program(), networks.normal(*SHAPES[name])
        program = pirjax.pir.with_input_shapes(program, {program.inputs[0].name: x.shape})
        exact, *others = calls = [_call_of(program, x, precision) for precision in PRECISIONS]
        first, *times = map(ms, in_turns(*map(_timed, calls)))
        differences = [_difference(call(), exact()) for call in others]
        print_row(name, first, *(cell for pair in zip(times, differences) for cell in pair))


def resnet(folder):
    network = networks.seeded(networks.resnet50(pirjax))
    network.eval()
    program = pirjax.jit.trace(network, pirjax.static.InputSpec([None, 3, 224, 224]))
    print_head("ResNet-50, batch", "Precision", "pirjax, ms", "By hand in JAX, ms", "Speed")
    for batch in 1, 64:
        for precision, setting in PRECISIONS.items():
            x, dtype = networks.normal(batch, 3, 224, 224), precision.replace("tf", "float")
            arguments = by_hand.weights_of(network), jax.device_put(x)
            arguments = jax.tree.map(partial(jax.numpy.asarray, dtype=dtype), arguments)
            with jax.default_matmul_precision(setting):
                plain = partial(jax.jit(by_hand.resnet50).lower(*arguments).compile(), *arguments)
            ours = _call_of(program, x, precision)
            assert float(_difference(plain(), ours())) < (1e-4 if precision == "float32" else 0.1)
            times = in_turns(_timed(ours), _timed(plain))
            print_row(batch, precision, *map(ms, times), ratio(*reversed(times)))


def roi(folder):
    """The workload of `benchmarks.roi`."""
    import torch
    import torchvision

    def theirs(name, with_backward):
        op, attrs = roi_work.OPS[name]
        maps, boxes, _, seed = (torch.from_numpy(x).cuda() for x in roi_work.inputs())
        maps.requires_grad_(with_backward)

        def call():
            aligned = {"aligned": True} if op == "roi_align" else {}
            out = getattr(torchvision.ops, op)(maps, [boxes], 7, **attrs, **aligned)
            results = [out, *torch.autograd.grad(out, maps, seed)] if with_backward else [out]
            torch.cuda.synchronize()
            return results

        return call

    print_head("Op", "Pass", "pirjax, ms", "torchvision, ms", "Speed")
    for name in roi_work.OPS:
        for label, with_backward in ("forward", False), ("forward + backward", True):
            with pirjax.enable_grad():
                function, tensors = roi_work.workload(pirjax, name, with_backward)
                static, other = pirjax.jit.to_static(function), theirs(name, with_backward)
                for got, want in zip(static(*tensors), other(), strict=True):
                    np.testing.assert_allclose(got.numpy(), want.detach().cpu().numpy(), atol=1e-3)
                ours = partial(lambda f, xs: [out.payload for out in f(*xs)], static, tensors)
                times = in_turns(_timed(ours), partial(median_seconds, other, 30))
            print_row(name, label, *map(ms, times), ratio(*reversed(times)))


PARTS = {
    "table": table,
    "corpus": corpus,
    "models": pirjax.no_grad()(models),
    "resnet": pirjax.no_grad()(resnet),
    "training": lambda _: training.main(),
    "layers": lambda _: ops.main([]),
    "roi": roi,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parser.add_argument("--corpus", default=os.environ.get("PIRJAX_CORPUS", ""))
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    if jax.default_backend() == "cpu":
        parser.error("JAX has no GPU")
    if not args.corpus and {"corpus", "models"} & set(args.parts):
        parser.error("the parts `corpus` and `models` need --corpus")
    print(machine(), flush=True)
    return int(any([PARTS[part](args.corpus) for part in args.parts]))  # noqa: C419 - all must run


if __name__ == "__main__":
    sys.exit(main())
