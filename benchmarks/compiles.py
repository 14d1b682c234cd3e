"""What new shapes and small calls cost: `python -m benchmarks.compiles CORPUS [PART...]`.

The parts are `calls`, `eager`, `pages`, `proposals` and `memory`.
"""

import multiprocessing
import os
import sys
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import networks
from benchmarks.timing import machine, print_head, print_row
from tests.oracle.runner import has_paddle


def in_new_process(function, *args, **environment):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(_set_environment, environment).result()
        return pool.submit(function, *args).result(timeout=1200)


def _set_environment(environment):
    os.environ.update(environment)


def calls(corpus):
    """`tanh(x) + x` on 4×4 floats; the best of 7 runs of 2000 calls."""
    import jax

    import pirjax

    def function(x):
        return pirjax.tanh(x) + x

    array = np.ones((4, 4), np.float32)
    tensor = pirjax.to_tensor(array)
    jitted = jax.jit(lambda x: jax.numpy.tanh(x) + x)
    compiled = pirjax.jit.compile(pirjax.jit.trace(function, tensor))
    contenders = {
        "`jax.jit`": (jitted, tensor.payload),
        "`jit.compile`": (compiled, tensor),
        "`jit.to_static`": (pirjax.jit.to_static(function), tensor),
    }

    def microseconds(call, x):
        return f"{min(timeit.repeat(lambda: call(x), number=2000, repeat=7)) / 2000 * 1e6:.0f}"

    print_head("Call", "On a device array, µs", "On a NumPy array, µs")
    for name, (call, x) in contenders.items():
        print_row(name, microseconds(call, x), microseconds(call, array))


def eager(corpus):
    """The first call of an op for a shape; the median of 5 shapes. No disk cache is used."""
    import pirjax
    from pirjax.runtime import single_op
    from pirjax.testing import eager_tier

    pirjax.jit.set_cache_dir(None)

    ops = {
        "add": lambda x: x + x,
        "softmax": pirjax.nn.functional.softmax,
        "matmul": lambda x: pirjax.matmul(x, x, transpose_y=True),
        "randn": lambda x: pirjax.randn(x.shape),
    }

    def milliseconds(op, tier, first_rows, columns):
        # Each cell has shapes of its own, since JAX keeps parts of its traces.
        shapes = [(rows, columns) for rows in range(first_rows, first_rows + 5)]
        tensors = [pirjax.to_tensor(networks.normal(*shape)) for shape in shapes]
        with eager_tier(tier):
            # Otherwise the third shape would bring code that serves the others.
            forget = single_op._kernels_for.cache_clear
            times = [timeit.timeit(lambda x=x: op(x).numpy(), forget, number=1) for x in tensors]
        return f"{np.median(times) * 1e3:.1f}"

    sizes = "Up to 1024 elements", "Larger"
    print_head("First eager call, ms", *sizes, *(f"{size}, always compiled" for size in sizes))
    cells = [("auto", 20, 32), ("auto", 20, 320), ("xla", 25, 32), ("xla", 25, 320)]
    for name, op in ops.items():
        print_row(name, *(milliseconds(op, *cell) for cell in cells))


def _read_pages(job):
    from importlib import util

    # By its path, so that Paddle's process does not import pirjax.
    spec = util.spec_from_file_location("timed_run", job["script"])
    spec.loader.exec_module(timed_run := util.module_from_spec(spec))
    sizes = [(height, width) for height in range(480, 961, 32) for width in range(480, 961, 32)]
    chosen = np.random.default_rng(0).permutation(sizes)[:50].tolist()
    images = [networks.normal(1, 3, *size) for size in chosen]
    start = time.perf_counter()
    predict = timed_run.open_model(job)
    for image in images:
        assert predict({"x": image})[0].shape[2:] == image.shape[2:]
    return time.perf_counter() - start


def pages(corpus):
    """50 images of different sizes, with sides from 480 to 960, through `ppocrv3_det`.

    The time is that of importing the library, loading the model and all the calls.
    """
    from pirjax.cli import bench, timed_run
    from pirjax.compiler.formats import find_model
    from pirjax.runtime import find_device

    files = find_model(Path(corpus, "ppocrv3_det"))
    jobs = bench.jobs_for(files, find_device(), "float32", has_paddle(), None)
    jobs = {name: job | {"script": timed_run.__file__} for name, job in jobs.items()}
    ours = jobs.pop("pirjax")
    print_head("50 pages", "Total, s")
    for name, job in jobs.items():
        print_row(name, f"{in_new_process(_read_pages, job):.1f}")
    with tempfile.TemporaryDirectory() as cache:
        for state in "cold", "second process":
            seconds = in_new_process(_read_pages, ours, PIRJAX_CACHE_DIR=cache)
            print_row(f"pirjax, {state}", f"{seconds:.1f}")


def proposals(corpus):
    """30 crops of photographs, 192×256 each, through `faster_rcnn_fpn_fluid`."""
    from skimage import data

    import pirjax

    run = pirjax.jit.compile(pirjax.jit.load(Path(corpus, "faster_rcnn_fpn_fluid")).program())
    photographs = data.astronaut(), data.chelsea(), data.coffee(), data.rocket()
    rng, info, counts, times = np.random.default_rng(0), np.float32([[192, 256, 1]]), [0], []
    for number in range(30):
        pixels = photographs[number % len(photographs)]
        top, left = rng.integers(np.subtract(pixels.shape[:2], (192, 256)))
        crop = pixels[None, top : top + 192, left : left + 256].transpose(0, 3, 1, 2)
        start = time.perf_counter()
        with pirjax.no_grad():
            run.run([np.float32((crop / 255 - 0.45) / 0.225), info, info])[0].numpy()
        times.append(time.perf_counter() - start)
        counts.append(run.compilations)
    print_head("Images", "Compilations", "Images that compiled", "Median, s")
    for start, end in (0, 1), (1, 20), (20, 30):
        new, median = np.diff(counts)[start:end], np.median(times[start:end])
        print_row(f"{start + 1} to {end}", new.sum(), np.count_nonzero(new), f"{median:.2f}")


_MARKS = 1, 100, 500, 1000, 2000, 5000


def _run_shapes(is_eager):
    import jax.monitoring

    import pirjax
    from pirjax.cli.timed_run import memory_bytes

    run, events, marks = networks.small_cnn(pirjax)[:6], [], []
    jax.monitoring.register_event_duration_secs_listener(lambda name, _, **__: events.append(name))
    if not is_eager:
        run = pirjax.jit.compile(pirjax.jit.trace(run, pirjax.static.InputSpec([1, 3, None, None])))
    sizes = np.random.default_rng(0).permutation(_MARKS[-1])
    for number, (height, width) in enumerate(zip(*np.divmod(sizes, 71)), 1):
        with pirjax.no_grad():
            run(pirjax.to_tensor(networks.normal(1, 3, 32 + height, 32 + width))).numpy()
        if number in _MARKS:
            compilations = sum(name.endswith("backend_compile_duration") for name in events)
            marks.append(f"{compilations}; {memory_bytes('VmRSS') / 1e6:.0f}")
    return marks


def memory(corpus):
    """A network of two convolutions on 5,000 shapes, with sides from 32 to 102."""
    print_head("Compilations; resident MB, after shapes", *_MARKS)
    for label, is_eager in ("`jit.compile`", False), ("Eager", True):
        print_row(label, *in_new_process(_run_shapes, is_eager))


if __name__ == "__main__":
    os.environ["PIRJAX_CACHE_DIR"] = "off"  # A part that measures the cache names its own folder.
    print(machine())
    for part in calls, eager, pages, proposals, memory:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(sys.argv[1])
