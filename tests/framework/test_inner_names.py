"""The inner names of Paddle that libraries use. `tests/oracle/test_inner_names.py` compares some."""

import hashlib
from contextlib import suppress

import ml_dtypes
import numpy as np
import pytest

import pirjax as paddle
from pirjax import _legacy_C_ops, framework
from pirjax.errors import ArgumentError, DTypeError, ShapeError, TracingError, UnsupportedError
from pirjax.framework import LayerHelper, core, flags
from pirjax.runtime.devices import chosen_device
from pirjax.static import InputSpec
from tests.helpers import RUNNERS, check, f32, i64, leaf, normal, op_names

every_mode = pytest.mark.parametrize("run", RUNNERS)
X = f32([[3, 1, 2], [4, 6, 5]])


@pytest.fixture(autouse=True)
def _fresh_flags(monkeypatch):
    monkeypatch.setattr(flags, "_chosen", {})


def traced(function):
    """What a function of no arguments returns while a program is being traced."""
    found = []
    paddle.jit.trace(lambda x: (found.append(function()), x)[1], X)
    return found[0]


def in_static_mode(function):
    paddle.enable_static()
    with paddle.static.program_guard(paddle.static.Program()):
        found = function()
    paddle.disable_static()
    return found


# Flags


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("FLAGS_use_cinn", "True", True),
        ("FLAGS_enable_pir_api", "0", False),
        ("FLAGS_call_stack_level", "2", 2),
        ("FLAGS_eager_delete_tensor_gb", "1.5", 1.5),
        ("FLAGS_allocator_strategy", "naive_best_fit", "naive_best_fit"),
    ],
)
def test_a_flag_starts_from_the_environment_until_it_is_set(monkeypatch, name, text, value):
    monkeypatch.delenv(name, raising=False)
    default = paddle.get_flags(name)
    monkeypatch.setenv(name, text)
    assert paddle.get_flags([name]) == {name: value} != default
    paddle.set_flags(default)
    assert paddle.get_flags(name) == default


def test_a_variable_of_the_wrong_type_is_named(monkeypatch):
    monkeypatch.setenv("FLAGS_call_stack_level", "deep")
    with pytest.raises(ArgumentError, match="FLAGS_call_stack_level must be of type int"):
        paddle.get_flags("FLAGS_call_stack_level")


@pytest.mark.parametrize("refused", [{"FLAGS_check_nan_inf": True}, {"FLAGS_unheard_of": None}])
def test_a_refused_flag_leaves_the_others_as_they_were(refused):
    with pytest.raises(UnsupportedError, match=next(iter(refused))):
        paddle.set_flags({"FLAGS_benchmark": True} | refused)
    assert paddle.get_flags("FLAGS_benchmark") == {"FLAGS_benchmark": False}


def test_a_fixed_flag_may_be_given_its_value_and_an_unknown_one_has_none():
    paddle.set_flags({"FLAGS_check_nan_inf": 0})
    assert paddle.get_flags("FLAGS_check_nan_inf")["FLAGS_check_nan_inf"] is False
    with pytest.raises(ArgumentError, match="no flag named 'FLAGS_unheard_of'"):
        paddle.get_flags("FLAGS_unheard_of")


# Modes


def answers():
    return framework.in_dygraph_mode(), framework.in_pir_mode(), framework.in_dynamic_or_pir_mode()


@pytest.mark.parametrize("uses_pir", [True, False])
def test_the_questions_about_the_mode(uses_pir):
    paddle.set_flags({"FLAGS_enable_pir_api": uses_pir})
    assert answers() == (True, False, True)
    assert traced(answers) == in_static_mode(answers) == (False, uses_pir, uses_pir)


def test_decorators_refuse_the_modes_that_they_name():
    eager, not_static = framework.dygraph_only(answers), framework.non_static_only(answers)
    assert eager() == not_static() == answers()
    assert traced(not_static) == traced(answers)
    with pytest.raises(TracingError, match="answers cannot be called while a program is built"):
        traced(eager)
    with pytest.raises(TracingError, match="answers cannot be called in static mode"):
        in_static_mode(not_static)


def test_a_guard_runs_calls_at_once_in_static_mode():
    def function():
        with paddle.base.dygraph.guard(paddle.CPUPlace()):
            inside = paddle.ones([2]).tolist(), paddle.in_dynamic_mode()
        return inside, paddle.in_dynamic_mode()

    assert in_static_mode(function) == (([1, 1], True), False)


def test_the_tracer_switches_gradients_and_is_absent_from_a_program():
    tracer = framework._dygraph_tracer()
    with paddle.no_grad():
        assert not tracer._has_grad
        tracer._has_grad = True
        assert not (leaf(1.0) * 2).stop_gradient
    assert in_static_mode(framework._dygraph_tracer) is None


# Types and checks


def test_the_names_of_element_types():
    assert core.VarDesc.VarType.FP16 == core.DataType.FLOAT16 == paddle.float16
    assert framework.convert_np_dtype_to_dtype_(np.int32) == core.VarDesc.VarType.INT32
    given = paddle.bool, np.float64, "int8", paddle.bfloat16, core.VarDesc.VarType.FP8_E5M2
    names = "bool", "float64", "int8", "uint16", "float8_e5m2"
    assert tuple(map(framework.convert_dtype, given)) == names


@pytest.mark.parametrize(
    ("checking", "message"),
    [
        (lambda: framework.check_type(1, "axis", (list, tuple), "f", "try []"), "as axis.*\n.*try"),
        (lambda: framework.check_dtype("int8", "x", ["float32"], "f"), "f takes x of .* not int8"),
        (lambda: framework.check_variable_and_dtype(X, "x", ["float32"], "f"), "not .*ndarray"),
        (lambda: framework.check_variable_and_dtype(paddle.ones([1]), "x", ["bool"], "f"), "bool"),
    ],
)
def test_checks_raise_only_while_a_program_is_built(checking, message):
    checking()
    with pytest.raises(TypeError, match=message):
        in_static_mode(checking)


def test_checks_pass_what_they_list():
    def function():
        x = paddle.ones([1], "bfloat16")
        framework.check_variable_and_dtype(x, "x", ["float32", "uint16"], "f")
        return x.dtype

    assert traced(function) == paddle.bfloat16


def test_float8_e5m2_has_two_bits_of_mantissa():
    x = paddle.to_tensor([1.1, 1.4, -57344.0, 2.0**-16]).astype(paddle.float8_e5m2)
    assert (x.numpy().dtype, x.element_size()) == (ml_dtypes.float8_e5m2, 1)
    check(x.astype("float32") * 2**16, f32([1, 1.5, -57344, 2**-16]) * 2**16)
    assert paddle.finfo(paddle.float8_e5m2).max == 57344


@every_mode
@pytest.mark.parametrize(("dtype", "largest"), [("float8_e4m3fn", 448), ("float8_e5m2", 57344)])
def test_a_cast_to_float8_saturates(run, dtype, largest):
    found = run(lambda x: x.astype(dtype).astype("float32"), f32([1e6, -np.inf, np.nan]))
    check(found, f32([largest, -largest, np.nan]))


@pytest.mark.parametrize("dtype", ["float8_e4m3fn", "float8_e5m2"])
def test_a_program_with_float8_is_saved_and_printed(dtype, tmp_path):
    prefix = str(tmp_path / "m")
    function = paddle.jit.to_static(
        lambda x: x.astype(dtype).astype("float32"), [InputSpec([None])]
    )
    paddle.jit.save(function, prefix)
    check(paddle.jit.load(prefix)(f32([1.01, 3])), f32([1, 3]))
    assert str(paddle.pir.parse(str(function.main_program))) == str(function.main_program)


# Legacy ops


def append_op(type, inputs, slots, attrs, stop_gradient=False):
    helper = LayerHelper(type)
    outputs = {
        slot: helper.create_variable_for_type_inference("float32", stop_gradient) for slot in slots
    }
    helper.append_op(type=type, inputs=inputs, outputs=outputs, attrs=attrs)
    return list(outputs.values())


@every_mode
def test_append_op_gives_each_output_its_shape_and_type(run):
    found = run(lambda x: append_op("argsort", {"X": x}, ["Out", "Indices"], {"axis": 1}), X)
    check(found, [np.sort(X), np.argsort(X)])


def test_append_op_keeps_sizes_open():
    def function(x):
        helper = LayerHelper("split")
        parts = [helper.create_variable_for_type_inference(x.dtype) for _ in range(2)]
        helper.append_op("split", {"X": x}, {"Out": parts}, {"axis": 1, "sections": [1, 2]})
        return append_op("concat", {"X": parts[::-1], "AxisTensor": None}, ["Out"], {"axis": 1})[0]

    program = paddle.jit.trace(function, InputSpec(["n", 3]))
    assert program.outputs[0].symbolic_shape.shape == program.inputs[0].symbolic_shape.shape
    for x in X, normal(5, 3):
        check(paddle.jit.compile(program)(x), np.roll(x, -1, 1))


def test_append_op_in_a_static_program():
    def function():
        attrs = {"in_dtype": paddle.float32, "out_dtype": core.VarDesc.VarType.INT64}
        found = append_op("cast", {"X": paddle.static.data("x", [None, 3])}, ["Out"], attrs)
        assert found[0].shape == [-1, 3]
        return paddle.static.Executor().run(feed={"x": X}, fetch_list=found)

    check(in_static_mode(function), [i64(X)])


@every_mode
def test_append_op_passes_gradients_unless_its_output_stops_them(run):
    def function(x):
        x.stop_gradient = False
        (passing,) = append_op("scale", {"X": x}, ["Out"], {"scale": 2.0})
        (stopped,) = append_op("scale", {"X": x}, ["Out"], {"scale": 3.0}, stop_gradient=True)
        return paddle.grad(passing + stopped, x)[0]

    check(run(function, X), np.full_like(X, 2))


@every_mode
def test_append_op_may_write_to_its_input(run):
    def function(x):
        y = x + 0
        LayerHelper("scale").append_op("scale", {"X": y}, {"Out": y}, {"bias": 1.0})
        return y

    check(run(function, X), X + 1)


def test_append_op_names_what_it_does_not_know():
    with pytest.raises(UnsupportedError, match="legacy op unheard_of"):
        append_op("unheard_of", {"X": X}, ["Out"], {})
    with pytest.raises(paddle.errors.PirjaxError, match="result out of pd_op.scale"):
        append_op("scale", {"X": X}, ["Result"], {})


def test_a_helper_finds_its_functions_inputs():
    x, index = paddle.ones([1]), paddle.ones([1], "int64")
    helper = LayerHelper("f", input=x, pair=[x, index])
    assert helper.input() is x
    assert helper.input_dtype() == paddle.float32
    assert helper.multiple_input("absent") == []
    assert helper.input_dtype("absent") is None
    with pytest.raises(ArgumentError, match="f takes one pair, not 2"):
        helper.input("pair")
    with pytest.raises(DTypeError, match="types of pair differ"):
        helper.input_dtype("pair")


@every_mode
def test_a_legacy_function_takes_names_and_values_in_turn(run):
    values, order = run(lambda x: _legacy_C_ops.argsort(x, "axis", 1, "descending", True), X)
    check([values, order], [-np.sort(-X), np.argsort(-X)])


@pytest.mark.parametrize("args", [(), (X, "axis")])
def test_a_legacy_function_says_what_it_takes(args):
    with pytest.raises(ArgumentError, match="argsort takes X, and then names with values"):
        _legacy_C_ops.argsort(*args)


# Tensors, parameters and programs


def test_a_copy_shares_neither_memory_nor_gradient():
    x = leaf([1.0, 2.0])
    copy = x._copy_to(paddle.CUDAPinnedPlace(), False).add_(x.detach())
    assert (x.tolist(), copy.tolist(), copy.stop_gradient) == ([1, 2], [2, 4], True)
    assert copy.place == paddle.CPUPlace()


def test_the_checksum_and_count_of_a_view():
    x = paddle.to_tensor(X).T
    assert (x._md5sum(), x._numel()) == (hashlib.md5(X.T.tobytes()).hexdigest(), 6)


def test_to_attr_takes_each_shorthand():
    given = paddle.ParamAttr(), paddle.nn.initializer.Constant(), paddle.regularizer.L2Decay()
    same, initialized, decayed, named, (default, absent) = paddle.ParamAttr._to_attr(
        [*given, "w", (None, False)]
    )
    assert (same, initialized.initializer, decayed.regularizer) == given
    assert (named.name, vars(default), absent) == ("w", vars(paddle.ParamAttr()), False)
    with pytest.raises(TypeError, match="expected a ParamAttr"):
        paddle.ParamAttr._to_attr(1)


@every_mode
def test_a_short_permutation_leaves_the_last_axes(run):
    check(run(lambda x: x.transpose([1, 0]), normal(2, 3, 4)), normal(2, 3, 4).swapaxes(0, 1))


def test_a_short_permutation_may_name_only_the_first_axes():
    with pytest.raises((ArgumentError, ShapeError), match="perm|twice"):
        paddle.transpose(normal(2, 3, 4), [2, 0])


def test_a_static_function_is_pruned_to_one_of_its_outputs():
    function = paddle.jit.to_static(lambda x: (x.exp(), x.sin()), [InputSpec([None, 3], name="x")])
    assert [x.name for x in function.inputs] == ["x"]
    assert [y.shape for y in function.outputs] == [[-1, 3]] * 2
    program = function.main_program
    pruned = program._prune(function.outputs[1])
    assert "exp" not in op_names(pruned)
    assert "exp" in op_names(program)
    check(paddle.jit.compile(pruned)(X), np.sin(X))
    assert op_names(program.clone()._prune(function.outputs)) == []  # They are not the clone's.


def test_a_static_program_is_pruned_to_some_of_its_values():
    def function():
        x, unused = paddle.static.data("x", [2, 3]), paddle.static.data("unused", [1])
        unused.exp()
        return paddle.static.default_main_program()._prune([x.sin(), x + 1])

    pruned = in_static_mode(function)
    assert "exp" not in op_names(pruned)
    check(list(paddle.jit.compile(pruned)(X)), [np.sin(X), X + 1])


# Devices


def test_a_device_guard_restores_the_choice_after_an_error():
    before = chosen_device()
    with suppress(KeyError), paddle.device.device_guard("cpu"):
        inner = chosen_device()
        with paddle.device.device_guard(None):
            assert chosen_device() is inner is not None
        assert framework._current_expected_place() == paddle.ones([1]).place == paddle.CPUPlace()
        raise KeyError
    assert chosen_device() is before


def test_the_default_device_in_pytorchs_manner():
    with paddle.device.device_guard(None):
        paddle.set_default_device("cpu")
        assert paddle.get_default_device() == paddle.ones([1]).device
        assert paddle.device._convert_to_place(paddle.get_default_device()) == paddle.CPUPlace()


def test_there_are_no_plug_ins_and_no_cudnn():
    device = paddle.device
    assert device.get_all_custom_device_type() == device.get_available_custom_device() == []
    assert device.get_cudnn_version() is None


def test_no_place_is_pinned():
    assert paddle.CUDAPinnedPlace() == paddle.CPUPlace()
    assert not isinstance(paddle.CPUPlace(), paddle.CUDAPinnedPlace)
