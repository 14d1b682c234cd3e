"""How long shape inference takes on saved models: `python -m benchmarks.shapes MODEL...`.

Paddle's own inference gives Python no result, so there is no peer to time.
"""

import sys
from pathlib import Path

import pirjax
from benchmarks.timing import machine, median_seconds


def main(paths):
    print(machine(), "\n\n| Model | Ops | Inference, ms | Output |\n|---|---|---|---|")
    for path in paths:
        program = pirjax.jit.load(path).program()

        def infer_afresh(program=program):
            program.note_edit()
            program.infer_shapes()

        cost, shape = median_seconds(infer_afresh) * 1e3, program.outputs[0].symbolic_shape
        print(f"| {Path(path).name} | {program.num_ops()} | {cost:.0f} | `{shape}` |")


if __name__ == "__main__":
    main(sys.argv[1:])
