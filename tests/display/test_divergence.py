import pytest

import pirjax as paddle
from pirjax import display, jit, nn
from pirjax.compiler.passes import PassManager
from pirjax.errors import ArgumentError, DTypeError
from pirjax.static import InputSpec
from pirjax.static.nn import while_loop
from tests.display.networks import public_model, residual, traced
from tests.display.programs import chain
from tests.helpers import f32, normal


def test_divergence_points_at_the_first_op_that_differs():
    program, x = chain(3), normal(2, 4)
    first = display.values(program, x)
    assert display.divergence(first, display.values(program, x + 1e-7)).first is None
    bias = next(weight for weight in program.weights.values() if weight.ndim == 1)
    bias.set_value(bias + 1)
    second = display.values(program, x)
    assert display.divergence(first, second).first[0].op == "add"
    assert display.divergence(first, second, inputs=True).first[0].op.startswith("parameter")
    assert display.divergence(first, display.values(program, x[:1])).first[0].op == "tanh"


IMAGES = normal(2, 4, 4, 4)


def run_of(function):
    x = f32([[0.5, -1, 2], [3, 1, -2]])
    return display.values(jit.trace(function, InputSpec(x.shape)), x)


def first_ops(a, b, **options):
    first = display.divergence(a, b, **options).first
    return first and tuple(record.op for record in first)


def test_passes_make_no_difference():
    program = traced(residual())
    before = display.values(program, IMAGES)
    after = display.values(PassManager.standard().run(program), IMAGES)  # In place.
    found = display.divergence(before, after)
    assert (found.first, first_ops(after, before)) == (None, None)
    computed = {r.name for r in before.records if r.op in ("conv2d", "relu", "concat", "mean")}
    normalised = {r.name for r in before.records if r.op == "batch_norm" and r.array.ndim == 4}
    assert computed | normalised <= found.gaps.keys()
    assert max(found.gaps.values()) < 1e-5


@pytest.mark.parametrize("passes", [[], ["affine", "channels_last", "common_subexpressions"]])
def test_an_edit_is_found_in_a_network_that_was_traced_again(passes):
    def other(**options):
        return display.values(PassManager(passes).run(traced(residual(**options))), IMAGES)

    run = display.values(traced(residual()), IMAGES)
    assert first_ops(run, other()) is None
    found = display.divergence(run, other(activation=nn.functional.gelu))
    assert [record.op for record in found.first] == ["relu", "gelu"]
    later = [
        r.name for r in run.records if r.position > found.first[0].position and r.op == "conv2d"
    ]
    assert 0 < found.gaps[later[0]] < 1


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_casts_are_no_difference_but_rounded_products_are(dtype):
    network = residual()
    exact = display.values(traced(network), IMAGES)
    with paddle.amp.auto_cast(dtype=dtype):
        mixed = display.values(traced(network), IMAGES)
    for a, b in (exact, mixed), (mixed, exact):
        assert first_ops(a, b) == ("conv2d", "conv2d")
        assert first_ops(a, b, tolerance=0.05) is None
    gaps = display.divergence(exact, mixed).gaps
    assert all(r.name in gaps for r in exact.records if r.op in ("batch_norm", "tanh", "matmul"))


def softmax(x):
    return x.exp() / x.exp().sum(-1, keepdim=True)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (lambda x: (x * 2 * 3).sin(), lambda x: (x * 6).sin()),
        (lambda x: x.T.T.sin(), lambda x: x.sin()),
        (lambda x: x.sin() + x.cos(), lambda x: x.cos() + x.sin()),
        (lambda x: x.sin() * x.sin(), lambda x: x.sin().square()),
        (lambda x: [x.exp().tanh(), x.sin().tanh()][1], lambda x: x.sin().tanh()),
        (lambda x: softmax(x).exp(), lambda x: nn.functional.softmax(x).exp()),
        (lambda x: softmax(x).log(), lambda x: softmax(x - x.max()).log()),
        (lambda x: x.astype("float64").sin().astype("float32"), lambda x: x.sin()),
    ],
)
def test_the_same_function_written_otherwise_agrees(a, b):
    a, b = run_of(a), run_of(b)
    for found in display.divergence(a, b), display.divergence(b, a):
        assert repr(found) == "The runs agree to within 0.0001"


@pytest.mark.parametrize(
    ("edited", "first", "backwards"),
    [
        (lambda x: x.sin().cos().exp().sum(), ("tanh", "cos"), ("cos", "tanh")),
        (lambda x: x.sin().exp().sum(), ("tanh", "sin"), ("exp", "exp")),
        (lambda x: x.sin().tanh().exp().mean(), ("sum", "mean"), ("mean", "sum")),
        (lambda x: x.sin().tanh().exp().sum(0), ("sum", "sum"), ("sum", "sum")),
        (lambda x: -x.sin().tanh().exp().sum(), ("sum", "scale"), ("scale", "sum")),
        (lambda x: x.sin().log().exp().sum(), ("tanh", "log"), ("log", "tanh")),
    ],
)
def test_the_edited_op_is_the_first(edited, first, backwards):
    a, b = run_of(lambda x: x.sin().tanh().exp().sum()), run_of(edited)
    assert (first_ops(a, b), first_ops(b, a)) == (first, backwards)


def test_an_edit_is_found_before_the_rewritten_ops_that_follow_it():
    norm = residual().stem[1]  # Its unused results are equal whatever its input is.
    edited = display.values(traced(lambda x: norm(x.sin().cos()).tanh()), IMAGES)
    program = PassManager.standard().run(traced(lambda x: norm(x.sin()).tanh()))
    assert first_ops(edited, display.values(program, IMAGES))[0] == "cos"


def test_equal_classes_do_not_hide_an_edit():
    a, b = run_of(lambda x: x.tanh().argmax(1)), run_of(lambda x: x.exp().argmax(1))
    assert first_ops(a, b) == ("tanh", "exp")


def test_another_literal_shows_in_its_user():
    a, b = run_of(lambda x: x * 2), run_of(lambda x: x * 3)
    assert (first_ops(a, b), first_ops(a, b, inputs=True)) == (("multiply",) * 2, ("full",) * 2)


def test_loops_are_compared_by_iteration():
    def function(step):
        def body(i, y):
            return [i + 1, step(y).tanh()]

        return lambda x: while_loop(lambda i, y: i < 3, body, [0, x.sin()])[1].sum()

    a = run_of(function(lambda y: y + y))
    assert first_ops(a, run_of(function(lambda y: y * 2))) is None
    b = run_of(function(lambda y: (y + y).clip(-1.9, 1.9)))
    ours, theirs = display.divergence(b, a).first
    assert (ours.op, theirs.op) == ("clip", "add")


def test_a_part_of_a_program_agrees_as_far_as_it_goes():
    found = display.divergence(run_of(lambda x: x.sin().exp().sum()), run_of(lambda x: x.sin()))
    assert (found.first, list(found.gaps)) == (None, ["%1"])
    assert "but give other outputs" in repr(found)


def test_only_runs_are_compared():
    run = run_of(paddle.sin)
    with pytest.raises(DTypeError, match="expected the values of a run, not Program"):
        display.divergence(run, chain(1))
    with pytest.raises(ArgumentError, match="tolerance must be 0 or more"):
        display.divergence(run, run, -1)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ppocrv3_rec", "ppocrv5_mobile_det", "slanet_pir"])
def test_a_public_model_agrees_with_itself_after_the_passes(corpus, name):
    program, inputs, _ = public_model(corpus / name)
    before = display.values(program, **inputs)
    after = display.values(PassManager.standard().run(program), **inputs)
    found = display.divergence(before, after)
    assert (found.first, first_ops(after, before)) == (None, None)
    assert all(r.name in found.gaps for r in before.records if r.op in ("conv2d", "matmul"))
