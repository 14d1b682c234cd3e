"""What each pass does, and how passes are written and run."""

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit, nn, pir
from pirjax.compiler.passes import PASSES
from pirjax.compiler.passes.cost import count_flops
from pirjax.compiler.passes.products import FOR_CPU
from pirjax.errors import ArgumentError, IRError, OutOfRangeError, ShapeError
from pirjax.pir import PassManager
from pirjax.static import InputSpec
from tests.helpers import check, f32, normal, op_names, run_compiled, run_eager

ROWS = InputSpec([None, 6])


def after(passes, function, *specs):
    """The names of the ops that are left, but for inputs, outputs and literals."""
    program = PassManager(passes).run(jit.trace(function, *specs or [ROWS]))
    plain = "data", "fetch", "builtin.", "full", "assign_value"
    return [name for name in op_names(program) if not name.startswith(plain)]


def test_a_reshape_to_sizes_read_from_shapes_goes_with_all_that_computes_them():
    def function(x):
        y = paddle.exp(x)
        sizes = [paddle.shape(x)[0].astype("int64"), paddle.shape(y)[1].astype("int64")]
        return paddle.reshape(y - x, paddle.stack(sizes))

    assert "stack" in after([], function)
    assert after("shapes", function) == ["exp", "subtract"]


@pytest.mark.parametrize(
    ("name", "function", "left"),
    [
        ("dead_code", lambda x: [x.exp(), x.sin()][1], ["sin"]),
        ("common_subexpressions", lambda x: x.exp() + x.exp(), ["exp", "add"]),
        ("identities", lambda x: F.dropout(x.clone().scale(1), training=False).exp(), ["exp"]),
        ("chains", lambda x: x.T.T.exp(), ["exp"]),
        ("chains", lambda x: x.reshape([-1, 2, 3]).unsqueeze(1).flatten(), ["reshape"]),
        ("constants", lambda x: x * paddle.ones([6]).cumsum().sqrt(), ["multiply"]),
    ],
)
def test_what_a_pass_leaves(name, function, left):
    assert after(name, function) == left


def test_two_draws_stay_two():
    left = after("common_subexpressions", lambda x: paddle.rand([2]) + paddle.rand([2]))
    assert left == ["uniform", "uniform", "add"]


def test_constants_are_folded_up_to_a_limit_and_never_past_an_error():
    program = jit.trace(lambda x: x + paddle.ones([6]).cumsum(), ROWS)
    for limit, is_left in (5, True), (6, False):
        manager = PassManager()
        manager.add_pass("constants", {"limit": limit})
        assert ("cumsum" in op_names(manager.run(program.clone()))) == is_left
    wrong = jit.trace(lambda: F.embedding(paddle.full([1], 9, "int64"), paddle.ones([2, 2])))
    with pytest.raises(OutOfRangeError):
        jit.compile(PassManager("constants").run(wrong))()


def test_a_network_is_transposed_once_at_each_end_and_loses_its_batch_norm():
    network = nn.Sequential(
        *(nn.Conv2D(3, 4, 3), nn.BatchNorm2D(4), nn.ReLU(), nn.MaxPool2D(2), nn.Conv2D(4, 4, 1))
    )
    network.eval()
    program = PassManager.standard().run(jit.trace(network, InputSpec([None, 3, None, None])))
    on_images = [op for op in program.walk() if op.outputs and -1 in op.result(0).shape]
    assert " ".join(op.name().removeprefix("pd_op.") for op in on_images) == (
        "data transpose conv2d add subtract multiply multiply add relu pool2d conv2d add transpose"
    )


def test_a_call_still_checks_the_sizes_that_an_erased_op_needed():
    run = jit.compile(jit.trace(lambda x: x.reshape([-1, 2]).flatten(), InputSpec([None])))
    check(run(f32([1, 2])), f32([1, 2]))
    with pytest.raises(ShapeError):
        run(f32([1, 2, 3]))


def test_a_reshape_still_checks_a_size_that_depends_on_data():
    program = jit.trace(lambda x: x[x[:, 0] > 0].reshape([1, x.shape[1]]), InputSpec([None, None]))
    with pytest.raises(ShapeError):
        jit.compile(program)(f32([[1, 2], [3, 4]]))


@pytest.mark.parametrize("keys", [5, 600])
def test_attention_and_transposed_weights_get_forms_for_a_cpu(keys):
    weight, x, values = paddle.to_tensor(normal(keys, 3)), normal(2, 4, 3), normal(keys, 2)

    def function(x, values):
        return F.softmax(paddle.matmul(x, weight, transpose_y=True)) @ values

    assert after([FOR_CPU], function, x, values) == ["transpose", "matmul", "cpu.softmax_matmul"]
    check(run_compiled(function, x, values), run_eager(function, x, values).numpy())


@pir.pattern("pd_op.log")
def log_of_exp(op, rewriter):
    inner = rewriter.producer(op.inputs[0], "pd_op.exp")
    return inner and inner.inputs[0]


def test_a_pattern_of_the_users_runs_by_name(monkeypatch):
    monkeypatch.setattr("pirjax.compiler.passes.manager.PASSES", dict(PASSES))
    pir.register_pass("logs")(log_of_exp)
    assert after(["logs"], lambda x: x.exp().log().sin().log()) == ["sin", "log"]
    with pytest.raises(ArgumentError, match="already a pass named 'logs'"):
        pir.register_pass("logs")(log_of_exp)


def test_records_have_times_counts_and_the_program_before_and_after(capsys):
    manager = PassManager([log_of_exp, "dead_code_elimination_pass"], keep_ir=True)
    manager.enable_ir_printing()
    manager.enable_print_statistics()
    manager.run(jit.trace(lambda x: x.exp().log().sin(), ROWS))
    first, second = manager.records
    assert (first.name, first.ops_before - first.ops_after) == ("log_of_exp", 2)
    assert ("exp" in op_names(first.before), "exp" in op_names(first.after)) == (True, False)
    assert second.before is first.after
    assert first.seconds > 0
    printed = capsys.readouterr().out
    assert "// after log_of_exp" in printed
    assert manager.report() in printed


def test_a_faulty_pass_is_named():
    @pir.pattern("pd_op.exp")
    def forever(op, rewriter):
        return rewriter.again(op, op.inputs[0])

    @pir.pattern("pd_op.exp")
    def retyping(op, rewriter):
        return rewriter.one("pd_op.cast", op.inputs[0], dtype=paddle.int32)

    def disordering(program):
        ops = program.global_block().ops
        ops[1].move_before(ops[0])

    for faulty, message in [
        (forever, "the pattern forever is still rewriting pd_op.exp"),
        (retyping, "in the pattern retyping"),
        (disordering, "in the pass disordering, after dead_code"),
    ]:
        with pytest.raises(IRError, match=message):
            after(["dead_code", faulty], paddle.exp)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chain"], "did you mean chains"),
        (["constants", {"most": 1}], "does not take these options"),
        ([3.5], "a pass is a name, a function or patterns"),
    ],
)
def test_a_wrong_pass_is_refused(arguments, message):
    with pytest.raises(ArgumentError, match=message):
        PassManager().add_pass(*arguments)


def test_flops_are_counted_in_the_programs_symbols():
    network = nn.Sequential(nn.Conv2D(4, 6, 3, padding=1, groups=2), nn.Linear(5, 7))
    flops = count_flops(jit.trace(network, InputSpec(["n", 4, 8, 5])))
    assert str(flops) == f"{2 * (6 * 8 * 5 * 2 * 9 + 6 * 8 * 7 * 5)}*n"


def test_bfloat16_narrows_the_products_alone():
    linear, x = nn.Linear(64, 8), normal(4, 64)
    program = jit.trace(lambda x: [linear(x), x / 3], x)
    (exact, third), (narrow, same) = (
        jit.compile(program, precision=precision)(x) for precision in ("float32", "bfloat16")
    )
    check(same, third.numpy())
    check(narrow, exact.numpy(), 2**-5)
    assert np.abs((narrow - exact).numpy()).max() > 1e-4
    assert "bf16" in jit.export(program, platforms=["cuda"], precision="bfloat16").mlir_module()
