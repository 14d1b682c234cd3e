"""Lowerings for one platform, and the user's replacements of built-in rules and lowerings."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn, ops
from pirjax.compiler.ops import registry
from pirjax.compiler.ops.families import activation
from pirjax.errors import ArgumentError, OpDefError, ShapeError, TracingError, UnsupportedError
from pirjax.static import InputSpec
from pirjax.testing import eager_tier
from tests.helpers import check, f32, i64, leaf, normal
from tests.io.helpers import loader_of, needs_workers

X = f32([1, -2, 3])


@pytest.fixture(autouse=True)
def _restored_ops():
    tables = registry.RULES, registry.DATA_RULES, registry.LOWERINGS
    saved = list(map(dict, tables))
    yield
    for table, entries in zip(tables, saved):
        table.update(entries)
    registry.revision += 1


def replace_exp(factor, platform=None):
    ops.lowering("pd_op.exp", platform=platform)(lambda x: x * x * factor)


def compiled(function, *examples, **options):
    return jit.compile(jit.trace(function, *examples), **options)


WAYS = {
    "eager": lambda function: function,
    "compiled": lambda function: compiled(function, X),
    "without passes": lambda function: compiled(function, X, optimize=False),
    "to_static": jit.to_static,
    "in segments": lambda function: compiled(lambda x: function(x[x != 0]), X),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("platform", [None, "cpu"])
def test_values_and_gradients_follow_each_replacement(way, platform):
    run = WAYS[way](lambda x: paddle.exp(x))

    def derivatives():
        x = leaf(X)
        out = run(x)
        (first,) = paddle.grad(out, x, create_graph=True)
        return [out, first, *paddle.grad(first, x)]

    check(derivatives(), [np.exp(X)] * 3)
    for factor in 2, 3:
        replace_exp(factor, platform)
        check(derivatives(), [factor * X * X, 2 * factor * X, f32([2 * factor] * 3)])


def test_an_in_place_variant_and_a_jax_function_follow():
    function, params = jit.to_jax(jit.trace(paddle.exp, X))
    check([paddle.to_tensor(X).exp_(), function(params, X)], [np.exp(X)] * 2)
    replace_exp(2)
    check([paddle.to_tensor(X).exp_(), function(params, X)], [2 * X * X] * 2)


def test_a_training_step_follows():
    weight = leaf(f32([0]))

    def step():
        weight.exp().backward()
        with paddle.no_grad():
            weight.subtract_(weight.grad)
        weight.clear_grad()

    run = compiled(step)
    run()
    check(weight, f32([-1]))
    replace_exp(2)
    run()
    check(weight, f32([3]))


def test_a_new_op_compiles_nothing_again():
    run = compiled(paddle.exp, X)
    run(X)
    ops.declare("- {op: replacing.new, summary: A, operands: {x: Tensor}, infer: same_as_input}")
    ops.lowering("replacing.new", platform="gpu")(jnp.sin)
    run(X)
    assert run.compilations == 1
    with pytest.raises(UnsupportedError, match="no lowering is registered for cpu"):
        paddle.dispatch.bind("replacing.new", X)


def test_which_lowering_an_op_uses():
    replace_exp(2, "gpu")
    check(paddle.exp(paddle.to_tensor(X)), np.exp(X))
    replace_exp(3, "cpu")
    replace_exp(4)
    check(paddle.exp(paddle.to_tensor(X)), 3 * X * X)


def test_a_default_replaces_the_lowering_and_the_rewrite_for_a_cpu():
    conv, x = nn.Conv2D(2, 2, 1, bias_attr=False), normal(1, 2, 3, 3)
    run = compiled(conv, x)
    run(x)
    ops.lowering("pd_op.conv2d")(lambda x, filter, **attrs: -x)
    check([conv(paddle.to_tensor(x)), run(x)], [-x, -x])


def test_no_pass_removes_a_replaced_op_or_adds_one():
    norm = nn.BatchNorm1D(3).eval()
    want = norm(paddle.to_tensor(X[None])).numpy()
    ops.lowering("pd_op.assign")(lambda x: x + 1)
    ops.lowering("pd_op.subtract")(lambda x, y: x - y + 1)
    check(compiled(paddle.assign, X)(X), X + 1)
    check(compiled(norm, X[None])(X[None]), want)


def test_what_is_computed_from_weights_alone_follows():
    weight = paddle.create_parameter([3], "float32")
    weight.set_value(f32([1, 4, 16]))
    run = compiled(lambda x: x * weight.rsqrt(), X)
    check(run(X), f32([1, -1, 0.75]))
    ops.lowering("pd_op.rsqrt")(lambda x: x)
    check(run(X), f32([1, -8, 48]))


def test_known_integers_are_not_folded_past_a_replacement():
    def function(x):
        return paddle.ones(paddle.maximum(paddle.shape(x), paddle.full([1], 2, "int64")))

    run = compiled(function, X)
    assert run(X).shape == [3]
    ops.lowering("pd_op.maximum")(jnp.add)
    assert run(X).shape == [5]
    ops.lowering("pd_op.numel")(lambda ctx, x: jnp.asarray(7, ctx.dtype))
    check([paddle.numel(paddle.to_tensor(X)), compiled(paddle.numel, X)(X)], [i64(7)] * 2)


def test_a_replaced_op_is_not_padded():
    program = jit.trace(lambda x: x[x > 0].mean(), InputSpec([3]))
    ops.lowering("pd_op.mean")(lambda x, **attrs: x.min())
    check(jit.compile(program)(X), f32(1))
    with pytest.raises(TracingError, match="padding it would change the result"):
        jit.export(program)


def test_a_replaced_slice_gets_its_bounds_as_numbers():
    seen = []
    ops.lowering("pd_op.slice")(lambda x, starts, ends, **_: seen.append((*starts, *ends)) or x[:2])
    check(paddle.slice(paddle.to_tensor(X), [0], [1], [3]), X[:2])
    assert seen == [(1, 3)]


@pytest.mark.parametrize("way", ["eager", "compiled", "to_static"])
def test_a_replaced_shape_rule_is_noticed(way):
    run = WAYS[way](lambda x: nn.functional.softmax(x))
    run(paddle.to_tensor(X))

    @ops.rule("along_axis")
    def even_only(dims, x, *, axis):
        dims.divide(x.shape[axis], 2, "{} is not a multiple of {}")
        return x.like()

    with pytest.raises(ShapeError, match="3 is not a multiple of 2"):
        run(paddle.to_tensor(X))


def test_to_static_traces_again_for_the_shapes_of_a_new_rule():
    run = jit.to_static(lambda x: x * len(nn.functional.softmax(x).shape))
    check(run(paddle.to_tensor(X)), X)
    ops.rule("along_axis")(lambda dims, x, axis: x.like([1, *x.shape]))
    ops.lowering("pd_op.softmax")(lambda x, axis: x[None])
    check(run(paddle.to_tensor(X)), 2 * X)


@pytest.mark.parametrize(
    ("function", "want"), [(jnp.negative, -X), (activation.relu, f32([1, 0, 3]))]
)
@eager_tier("xla")
def test_the_disk_serves_no_code_for_a_function_of_jaxs_or_ours(
    tmp_path, monkeypatch, function, want
):
    monkeypatch.setattr("pirjax.runtime.disk_cache._chosen", [])
    jit.set_cache_dir(tmp_path)
    ways = [lambda: paddle.exp(paddle.to_tensor(X)), lambda: compiled(paddle.exp, X)(X)]
    check([way() for way in ways], [np.exp(X)] * 2)
    ops.lowering("pd_op.exp")(function)
    check([way() for way in ways], [want] * 2)
    assert len(list(tmp_path.iterdir())) == 2


@needs_workers
@eager_tier("xla")
def test_workers_are_not_served_the_code_of_an_earlier_epoch():
    run = compiled(paddle.exp, X)
    loader = loader_of(lambda i: (paddle.exp, run)[i](paddle.to_tensor(X)).numpy(), 2)
    check(list(loader), [np.exp(X)] * 2)
    for function, want in (jnp.negative, -X), (jnp.abs, abs(X)):
        ops.lowering("pd_op.exp")(function)
        check(list(loader), [want] * 2)


def test_an_export_has_each_platforms_own_lowering():
    program, platforms = jit.trace(paddle.exp, InputSpec(["n"])), []
    ops.lowering("pd_op.exp")(lambda ctx, x: platforms.append(ctx.platform) or -x)
    for targets in ["cpu"], ["cuda"], ["tpu"], ["cpu", "cuda"]:
        jit.export(program, platforms=targets)
    assert list(dict.fromkeys(platforms)) == ["cpu", "gpu", "tpu", "portable"]
    ops.lowering("pd_op.exp", platform="gpu")(jnp.sin)
    exported = jax.export.deserialize(jit.export(program).serialize(vjp_order=1))
    check(exported.call(X), -X)
    check(jax.grad(lambda x: exported.call(x).sum())(X), f32([-1, -1, -1]))
    assert "stablehlo.sine" in exported.mlir_module()


def test_a_lowering_that_could_never_run_is_refused():
    with pytest.raises(ArgumentError, match="platform must be .* not 'cuda'"):
        ops.lowering("pd_op.exp", platform="cuda")
    for name in "pd_op.exp_", "pd_op.exp_grad":
        with pytest.raises(OpDefError, match="follows from the lowering of pd_op.exp"):
            ops.lowering(name)(jnp.sin)
    with pytest.raises(OpDefError, match="has no lowering"):
        ops.lowering("pd_op.array_read")(jnp.sin)
