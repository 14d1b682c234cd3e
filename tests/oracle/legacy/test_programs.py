"""Whole legacy programs, with control flow and with training, against Paddle's legacy executor."""

import numpy as np
import pytest

import pirjax
from tests.compiler.formats import legacy_programs
from tests.helpers import check, i64, normal, op_names
from tests.oracle.legacy import writers
from tests.oracle.legacy.paddle_side import pack, unpack
from tests.oracle.paddle_side import predict
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

BATCHES = [(normal(4, 2, 3, seed=step), i64([[0], [2], [1], [step % 3]])) for step in range(6)]


def run_control_flow(paddle):
    paddle.enable_static()
    results = {}
    for make in legacy_programs.CONTROL_FLOW:
        desc, calls = make()
        program = paddle.static.Program.parse_from_string(bytes(desc))
        ops = program.global_block().ops
        feeds = [op.output("Out")[0] for op in ops if op.type == "feed"]
        fetches = [op.input("X")[0] for op in ops if op.type == "fetch"]
        with paddle.static.scope_guard(paddle.static.Scope()):
            run = paddle.static.Executor().run
            results[make] = [run(program, dict(zip(feeds, inputs)), fetches) for inputs, _ in calls]
    return results


@pytest.fixture(scope="module")
def control_flow():
    return in_paddle(run_control_flow, legacy=True)


@pytest.mark.parametrize("make", legacy_programs.CONTROL_FLOW)
def test_our_control_flow_examples_expect_what_paddle_gives(make, control_flow):
    check(control_flow[make], [outputs for _, outputs in make()[1]])


def test_python_control_flow_that_paddle_2_saved_runs_and_is_upgraded(tmp_path):
    inputs = [3 * normal(4, 3), np.zeros((1, 3), np.float32)]
    packed = in_paddle(writers.scripted, str(tmp_path / "old"), list(map(pack, inputs)), version=2)
    expected = [list(map(unpack, outputs)) for outputs in packed]
    assert [len(outputs[1]) > 1 for outputs in expected] == [True, False]
    model = pirjax.jit.load(tmp_path)
    check([model(x) for x in inputs], expected)
    pirjax.jit.save(model, tmp_path / "new")
    check(in_paddle(predict, str(tmp_path / "new"), *([x] for x in inputs)), expected)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, batches = tmp_path_factory.mktemp("training"), [list(map(pack, b)) for b in BATCHES]
    return folder, in_paddle(writers.trained, str(folder), batches, version=2)


@pytest.mark.parametrize("optimizer", ["SGD", "Momentum", "Adam"])
def test_a_saved_training_program_trains_to_the_same_weights(optimizer, trained):
    folder, results = trained
    loss, losses, weights = results[optimizer]
    executor = pirjax.static.Executor()
    program, _, _ = pirjax.static.load_inference_model(folder / optimizer, executor)
    assert op_names(program).count("flatten") == 1
    ours = [executor.run(program, {"x": x, "label": y}, [loss])[0] for x, y in BATCHES]
    check(ours, list(map(unpack, losses)))
    check([program.weights[name] for name in weights], list(map(unpack, weights.values())))
