"""A user's script for PaddleScience: `script.py POINTS ADAM_STEPS LBFGS_STEPS [to_static]`.

A network learns the solution of Poisson's equation on a square, first with Adam and then with
L-BFGS. It is then evaluated and exported. The first run saves the first weights for the others.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import paddle
import ppsci

points, adam_steps, lbfgs_steps = map(int, sys.argv[1:4])
ppsci.utils.misc.set_random_seed(0)
ppsci.utils.logger.init_logger("ppsci", None, "warning")

model, first = ppsci.arch.MLP(("x", "y"), ("u",), 5, 20), Path("../first.pdparams")
if not first.exists():
    paddle.save(model.state_dict(), str(first))
model.set_state_dict(paddle.load(str(first)))


def solution(at):
    return np.sin(2 * at["x"]) * np.cos(at["y"])


def sampling(count):
    return {"dataset": "IterableNamedArrayDataset", "iters_per_epoch": 1, "batch_size": count}


class Recorder(ppsci.loss.mtl.Sum):
    """Notes each total loss, and when it was known."""

    def __init__(self):
        super().__init__()
        self.report = {"losses": [], "times": []}

    def __call__(self, losses, step=0):
        total = super().__call__(losses, step)
        self.report["losses"].append(float(total))
        self.report["times"].append(time.perf_counter())
        return total


square, equation = ppsci.geometry.Rectangle((0, 0), (1, 1)), ppsci.equation.Laplace(dim=2)
identity, mse = {"u": lambda out: out["u"]}, ppsci.loss.MSELoss()
constraints = {
    "inside": ppsci.constraint.InteriorConstraint(
        equation.equations, {"laplace": lambda at: -5 * solution(at)}, square, sampling(points), mse
    ),
    "edge": ppsci.constraint.BoundaryConstraint(
        identity, {"u": solution}, square, sampling(400), mse, name="edge"
    ),
}
validator = ppsci.validate.GeometryValidator(
    identity,
    {"u": solution},
    square,
    {"dataset": "NamedArrayDataset", "total_size": 256, "batch_size": 100},
    mse,
    evenly=True,
    metric={"L2Rel": ppsci.metric.L2Rel()},
    name="grid",
)

report = {}
for name, optimizer, steps in [
    ("adam", ppsci.optimizer.Adam(1e-3), adam_steps),
    ("lbfgs", ppsci.optimizer.LBFGS(max_iter=10), lbfgs_steps),
]:
    recorder = Recorder()
    solver = ppsci.solver.Solver(
        model,
        constraints,
        name,
        optimizer(model),
        epochs=1,
        iters_per_epoch=steps,
        equation={"laplace": equation},
        validator={"grid": validator},
        to_static="to_static" in sys.argv,
        loss_aggregator=recorder,
    )
    solver.train()
    report[name] = recorder.report | {"error": solver.eval()[0]}

diagonal = dict.fromkeys("xy", np.linspace(0, 1, 7, dtype="float32")[:, None])
report["diagonal"] = solver.predict(diagonal, return_numpy=True)["u"].ravel().tolist()
Path("report.json").write_text(json.dumps(report))
solver.export([{key: paddle.static.InputSpec([None, 1], name=key) for key in "xy"}], "export/model")
