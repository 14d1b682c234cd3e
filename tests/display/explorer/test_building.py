"""What goes into the explorer's page, without a browser."""

import base64
import gzip
import json
import re

import numpy as np
import pytest

import pirjax as paddle
from pirjax import display, jit
from pirjax.display.explorer.hierarchy import Group, Hierarchy, ops_in
from pirjax.errors import ArgumentError, DTypeError
from pirjax.static import InputSpec
from tests.display.parsed import Parsed
from tests.display.programs import IMAGES, Network, chain, with_hostile_names, with_regions
from tests.helpers import f32, normal


def content(page):
    packed = re.search(r'id="content">([^<]*)<', page)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def groups(nodes):
    for node in nodes:
        if isinstance(node, Group):
            yield node
            yield from groups(node.children)


@pytest.mark.parametrize(
    "make", [with_regions, lambda: chain(700), lambda: jit.trace(Network(), IMAGES)]
)
def test_groups_are_small_and_hold_each_op_once_in_order(make):
    hierarchy = Hierarchy(program := make())
    shown = [op for op in program.walk() if op not in hierarchy.constants]
    assert [op for node in hierarchy.nodes for op in ops_in(node)] == shown
    assert len(hierarchy.nodes) <= 14
    assert max(len(group.children) for group in groups(hierarchy.nodes)) <= 20


def test_sections_are_not_cut_inside_a_residual_block():
    def function(x):
        for _ in range(23):
            x = x.sin().cos().tanh() + x
        return x

    sections = list(groups(Hierarchy(jit.trace(function, InputSpec([1]))).nodes))
    assert len(sections) == 8
    assert {section.children[-1].op_name for section in sections} == {"pd_op.add"}


def test_layers_nested_without_end_are_cut_off():
    program = chain(3)
    for op in program.walk():
        op.set_attr("struct_name", "/a" * 5000)
    assert len(content(display.explore(program).page())["nodes"]) == 7


def test_a_notebook_shows_models_whose_inputs_are_known(tmp_path):
    layer, spec = paddle.nn.Linear(2, 3), InputSpec([None, 2])
    jit.save(layer, tmp_path / "model", [spec])
    function = jit.to_static(lambda x: layer(x))
    assert layer._repr_html_() is function._repr_html_() is None
    function(paddle.ones([1, 2]))
    for model in jit.load(tmp_path / "model"), function, jit.to_static(layer, [spec]), chain(150):
        assert "<iframe" in model._repr_html_()


def test_a_static_function_with_no_one_program_is_shown_as_text():
    function = jit.to_static(lambda x: x * float(np.median(x.numpy())))
    function(paddle.ones([2]))
    assert function._repr_html_() is None


def test_the_outline_needs_no_script_or_style():
    view = display.explore(Network(), IMAGES)
    outline = Parsed(view)
    assert "stages.1: Sequential20float32[batch,4,h,w]" in outline.text
    assert outline.count("script") == outline.count("style") == 0
    assert view.body in view._repr_html_()


def test_names_stay_text_in_the_page_and_the_frame():
    view = display.explore(with_hostile_names(), f32([1, 2]))
    assert "<img src=x onerror=" in Parsed(view).text
    assert not any(bad in view.page() + view._repr_html_() for bad in ("<img", "\x1b"))


def test_weights_are_summarised_and_left_out():
    layer = paddle.nn.Linear(500, 500)
    page = display.explore(layer, InputSpec([1, 500])).page()
    found = [
        x["statistics"] for x in content(page)["values"] if x.get("type") == "float32[500,500]"
    ]
    assert [sum(x["histogram"]) for x in found] == [250_000]
    assert found[0]["greatest"] == pytest.approx(float(layer.weight.max()), rel=1e-3)
    assert len(json.dumps(content(page))) < 10_000


def test_values_that_json_lacks():
    largest = np.finfo(np.float64).max
    x = np.array([np.inf, np.nan, largest, -largest])
    document = content(display.explore(lambda x: x * 1, x, against=lambda x: x * 2).page())
    assert document["values"][0]["elements"] == "inf, nan, 1.798e+308, -1.798e+308"
    assert "inf" in [value.get("gap") for value in document["values"]]


def test_a_precision_is_compared_with_float32():
    layer, x = paddle.nn.Linear(8, 8), normal(4, 8)
    assert re.search(
        "first differ in %. = matmul", repr(display.explore(layer, x, against="bfloat16"))
    )
    assert "agree" in repr(display.explore(layer, x, against="bfloat16", tolerance=0.1))


def test_both_runs_drop_the_same_elements_and_leave_the_generator_alone():
    layer, x = paddle.nn.Sequential(paddle.nn.Linear(8, 8), paddle.nn.Dropout()), normal(4, 8)
    state = paddle.get_rng_state()
    assert "agree" in repr(display.explore(layer, x, against="bfloat16", tolerance=0.1))
    assert paddle.get_rng_state() == state


def test_arguments_that_are_not_tensors_are_fixed():
    def function(pair, power, *, shift):
        return (pair[0] - pair[1] - shift) ** power

    view = display.explore(function, [f32([3]), f32([1])], 0.5, shift=f32([4]))
    assert "The first NaN is in" in repr(view)


def test_a_saved_model_opens_without_weights_and_at_other_sizes(tmp_path):
    jit.save(paddle.nn.Linear(2, 3), tmp_path / "model", [InputSpec([1, 2])])
    shapes = [
        x.get("shape") for x in content(display.explore(tmp_path, normal(5, 2)).page())["values"]
    ]
    assert "[5,3]" in shapes
    (tmp_path / "model.pdiparams").unlink()
    assert "The weights were not read" in repr(display.explore(tmp_path / "model"))


def test_costs_are_left_open_where_the_example_sizes_do_not_fit():
    document = content(display.explore(lambda x: x.reshape([-1, 7]), InputSpec([2, "n"])).page())
    assert document["example"] == ""
    assert document["sizes"][0]["constraints"]


def test_what_cannot_be_explored():
    with pytest.raises(DTypeError, match="a function or a model's path, not int"):
        display.explore(3)
    with pytest.raises(ArgumentError, match="Linear has no program until its inputs are known"):
        display.explore(paddle.nn.Linear(1, 1))
    with pytest.raises(ArgumentError, match="comparing two runs needs inputs"):
        display.explore(chain(1), against="bfloat16")
    with pytest.raises(FileNotFoundError, match="a model, or one of float32, tf32, bfloat16"):
        display.explore(paddle.exp, f32([1]), against="float16")
