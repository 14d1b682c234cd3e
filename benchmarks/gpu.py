"""Everything that needs a GPU, in one command: `python -m benchmarks.gpu [PART...]`.

Time on a card is short, so the parts that matter most come first, and each line goes to the results
file as soon as it is known. Each part has a process and a time limit of its own, so one that
crashes or hangs costs no other. The parts, in order:

  checks       What only a card can show: cuDNN's attention, TF32, where the weights stay
  resnet       ResNet-50, beside hand-written JAX
  transformer  A transformer's training step, beside hand-written JAX
  roi          The RoI ops, beside torchvision's if it is installed
  corpus       The public models, against their recorded outputs
  table        The op table
  runtime      The tests of the runtime and the passes
  models       The public models' speed in each precision
  training     `benchmarks.training`
  layers       `benchmarks.ops`
"""

import argparse
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

MEASURE = "benchmarks.on_card"
PYTEST = "pytest", "-q", "--tb=short", "-n", str(min(os.cpu_count(), 14))
PARTS = {
    "checks": (*PYTEST, "tests/runtime/test_gpu.py"),
    "resnet": (MEASURE, "resnet"),
    "transformer": (MEASURE, "transformer"),
    "roi": (MEASURE, "roi"),
    "corpus": (*PYTEST, "-m", "corpus", "tests/runtime/test_gpu.py"),
    "table": (*PYTEST, "tests/compiler/ops/test_table.py", "-k", "not lowers_for_cuda"),
    "runtime": (*PYTEST, "tests/runtime", "tests/compiler/passes"),
    "models": (MEASURE, "models"),
    "training": ("benchmarks.training",),
    "layers": ("benchmarks.ops",),
}
"""For each part, the module that runs it, and its arguments."""
NEED_CORPUS = "corpus", "models"


def run(arguments, seconds, write):
    """Run a module, and pass on its lines as they come. Returns a word for the outcome."""
    with subprocess.Popen(
        [sys.executable, "-u", "-m", *arguments],
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,  # So that its workers end with it.
    ) as process:

        def end():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(seconds, end)
        timer.start()
        try:
            for line in process.stdout:
                write(line.rstrip())
            code = process.wait()
            return "done" if code == 0 else "failed" if timer.is_alive() else "out of time"
        finally:
            timer.cancel()
            end()


def parse_arguments():
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", default=list(PARTS))
    add("--out", type=Path, default=Path("gpu-results.md"), help="the file to add the results to")
    add("--corpus", default=os.environ.get("PIRJAX_CORPUS"), help="the folder of public models")
    add("--seconds", type=float, default=300, help="the time limit for each part")
    add("--tiny", action="store_true", help="try the first four parts at sizes that suit a CPU")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    if args.tiny:
        args.parts = [part for part in args.parts if part in list(PARTS)[:4]]
    return args


def main():
    args = parse_arguments()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # Workers share the card.
    if args.corpus:
        os.environ["PIRJAX_CORPUS"] = str(Path(args.corpus).resolve())
    with args.out.open("a") as file:

        def write(line):
            print(line, flush=True)
            print(line, file=file, flush=True)

        def run_part(arguments):
            tiny = ["--tiny"] * (args.tiny and arguments[0] == MEASURE)
            return run([*arguments, *tiny], args.seconds, write)

        if run_part((MEASURE, "machine")) != "done":
            return 1
        outcomes = {}
        for part in args.parts:
            write(f"\n## {part}")
            start = time.monotonic()
            is_skipped = part in NEED_CORPUS and not args.corpus
            outcomes[part] = "skipped without --corpus" if is_skipped else run_part(PARTS[part])
            write(f"\n{part}: {outcomes[part]}, in {time.monotonic() - start:.0f} s")
        write("\n" + "; ".join(f"{part}: {outcome}" for part, outcome in outcomes.items()))
    return int(not {"failed", "out of time"}.isdisjoint(outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
