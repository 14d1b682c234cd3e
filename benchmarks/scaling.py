"""Whether readers, passes and views take linear time: `python -m benchmarks.scaling`.

The program is a chain of convolution, batch norm and ReLU, with open sizes.
"""

import gc
import tempfile
import time
from functools import partial
from pathlib import Path

import pirjax
from benchmarks.timing import machine, ms, print_head, print_row
from pirjax import display, jit, nn, pir
from pirjax.compiler.formats import find_model, read_graph
from pirjax.compiler.passes.manager import STANDARD
from tests.compiler.formats.descs import Desc

BLOCKS = 100, 1000


def seconds(function):
    gc.collect()
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def legacy_chain(length, folder):
    desc = Desc()
    value = desc.feed("x", [-1, 4])
    for number in range(length):
        value = desc.apply("relu", f"v{number}", value)
    desc.fetch(value)
    desc.save(folder)
    return find_model(folder).graph


def measure(blocks, folder):
    layers = (
        f()
        for _ in range(blocks)
        for f in (partial(nn.Conv2D, 2, 2, 1), partial(nn.BatchNorm2D, 2), nn.ReLU)
    )
    network = nn.Sequential(*layers)
    network.eval()
    spec = pirjax.static.InputSpec([None, 2, None, None])
    program = jit.trace(network, spec)
    jit.save(network, folder / "model", [spec])
    steps = {
        "PIR text": partial(pir.parse, str(program)),
        "PIR JSON with weights": partial(jit.load, folder / "model"),
        "ProgramDesc": partial(read_graph, legacy_chain(10 * blocks, folder / "legacy")),
        "The notebook view": partial(display.show, program),
    }
    times = {name: seconds(step) for name, step in steps.items()}
    manager = pir.PassManager(STANDARD, verify=False)
    gc.collect()
    manager.run(program)
    return times | {f"`{record.name}`": record.seconds for record in manager.records}


def main():
    print(machine())
    runs = []
    for collects in gc.enable, gc.disable:
        collects()
        for blocks in BLOCKS:
            with tempfile.TemporaryDirectory() as folder:
                runs.append(measure(blocks, Path(folder)))
    sizes = (f"{blocks} blocks, ms" for blocks in BLOCKS)
    print_head("Reader or pass", *sizes, "Ratio", "Without garbage collection")
    for name in runs[0]:
        small, large, bare_small, bare_large = (run[name] for run in runs)
        print_row(name, ms(small), ms(large), round(large / small), round(bare_large / bare_small))


if __name__ == "__main__":
    main()
