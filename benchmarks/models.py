"""Public models beside Paddle Inference and ONNX Runtime: `python -m benchmarks.models CORPUS`.

This is `pirjax bench` on each model of a folder that `SHAPES` names, and on ResNet-50 as traced and
saved by pirjax. ONNX Runtime takes part if PADDLE2ONNX names that program, and it can convert the
model. Paddle takes part if it is installed, and counts with its faster setting.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pirjax
from benchmarks import networks
from benchmarks.timing import ROUNDS, machine, ms, print_head, print_row, ratio
from pirjax.cli.bench import jobs_for
from pirjax.cli.race import race, sgemm_rate
from pirjax.compiler.formats import find_model, read_graph
from pirjax.compiler.passes.cost import count_flops
from pirjax.runtime import find_device
from tests.oracle.runner import has_paddle

SHAPES = {
    "ppocrv5_mobile_det": (1, 3, 640, 640),
    "ppocrv5_mobile_rec": (6, 3, 48, 320),
    "ppocrv3_det": (1, 3, 640, 640),
    "ppocrv3_rec": (6, 3, 48, 320),
    "ppocr_mobile_v2_cls": (6, 3, 48, 192),
    "shufflenetv2_fluid": (1, 3, 224, 224),
    "resnet50": (1, 3, 224, 224),
}
CALLS, MOST_DIFFERENCE = 20, 1e-2


def files_of(name, corpus, scratch):
    if name != "resnet50":
        return find_model(Path(corpus, name))
    network = networks.seeded(networks.resnet50(pirjax))
    network.eval()
    pirjax.jit.save(network, scratch / name, [pirjax.static.InputSpec(SHAPES[name], name="x")])
    return find_model(scratch / name)


def to_onnx(files, target):
    if "PADDLE2ONNX" not in os.environ or files.weights.is_dir():
        return None
    options = {
        "--model_dir": files.graph.parent,
        "--model_filename": files.graph.name,
        "--params_filename": files.weights.name,
        "--save_file": target,
        "--optimize_tool": "None",
    }
    command = [os.environ["PADDLE2ONNX"], *(str(part) for pair in options.items() for part in pair)]
    subprocess.run(command, capture_output=True, timeout=300, check=False)
    return str(target) if target.exists() else None


def measure(name, corpus, scratch):
    """The model's FLOPs, and the figures of pirjax, Paddle and ONNX Runtime, or None."""
    files = files_of(name, corpus, scratch)
    program = read_graph(files.graph)[0]
    (image,) = program.inputs
    onnx = to_onnx(files, scratch / f"{name}.onnx")
    jobs = jobs_for(files, find_device(), "float32", has_paddle(), onnx)
    figures = race(jobs, {image.name: networks.normal(*SHAPES[name])}, CALLS, ROUNDS)
    assert not figures["pirjax"].error, figures["pirjax"].error
    ran = {library: each for library, each in figures.items() if not each.error}
    assert all(each.difference <= MOST_DIFFERENCE for each in ran.values()), ran
    paddles = [each for library, each in ran.items() if library.startswith("Paddle")]
    flops = count_flops(pirjax.pir.with_input_shapes(program, {image.name: SHAPES[name]}))
    best = min(paddles, key=lambda each: each.warm, default=None)
    return flops, ran["pirjax"], best, ran.get("ONNX Runtime")


def main(corpus, *names):
    results, rates = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or SHAPES:
            results[name] = measure(name, corpus, Path(scratch))
            rates.append(sgemm_rate(find_device()))
    print(f"{machine()}; sgemm {max(rates) / 1e9:.0f} GFLOP/s")
    peers = "Paddle, ms", "Speed", "ONNX Runtime, ms", "Speed"
    print_head("Model", "GFLOP", "pirjax, ms", "Of sgemm", *peers)
    for name, (flops, ours, *others) in results.items():
        times = [other and other.warm for other in others]
        cells = (cell for time in times for cell in (ms(time), ratio(time, ours.warm)))
        share = f"{flops / ours.warm / max(rates):.0%}"
        print_row(name, f"{flops / 1e9:.1f}", ms(ours.warm), share, *cells)
    firsts = "First result, s", "From disk cache", "Paddle", "ONNX Runtime"
    print_head("Model", *firsts, "Peak, MB", "Paddle", "ONNX Runtime")
    for name, (_, ours, *others) in results.items():
        times = ours.first, ours.first_cached, *(other and other.first for other in others)
        peaks = (each and each.peak and round(each.peak / 1e6) for each in (ours, *others))
        print_row(name, *(time and f"{time:.2f}" for time in times), *peaks)
    if speeds := [best.warm / ours.warm for _, ours, best, _ in results.values() if best]:
        print(f"\nGeometric mean: {statistics.geometric_mean(speeds):.2f}× Paddle's speed")


if __name__ == "__main__":
    main(*sys.argv[1:])
