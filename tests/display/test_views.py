import shutil

import pytest

import pirjax as paddle
from pirjax import display, jit
from pirjax.errors import ArgumentError, DTypeError, UnsupportedError
from pirjax.static import InputSpec
from tests.display.parsed import Parsed
from tests.display.programs import HOSTILE, chain, with_hostile_names, with_regions
from tests.helpers import f32

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def test_a_listing_has_shapes_source_lines_and_regions():
    program = with_regions()
    page = Parsed(display.show(program))
    assert "# doubled = x + x  (programs.py:" in page.text
    assert "%1 = add(%0, %0) : float32[batch,3]" in page.text
    assert (page.count("details"), page.count("region")) == (2, 3)
    assert display.listing(program).body in program._repr_html_()
    assert repr(program.inputs[0]) == "Value(pd_op.data#0: float32[batch,3])"


def test_a_long_program_opens_as_a_summary():
    view = display.show(chain(150))
    assert "20 parameters in 2 weights; 32*n FLOPs" in repr(view)
    assert "tanh150" in Parsed(view).text
    assert [own for tag, own in Parsed(view).tags if tag == "details"] == [{}]


def test_a_program_that_does_not_infer_still_shows():
    text = str(jit.trace(paddle.matmul, InputSpec([2, 3]), InputSpec([3, 4])))
    program = paddle.pir.parse(text)
    program.global_block().ops[2].set_attr("transpose_x", True)
    assert "matmul(%0, %1) transpose_x=true : tensor<2x4xf32>" in Parsed(display.show(program)).text


@pytest.mark.parametrize(
    "view",
    [
        display.listing,
        display.summary,
        display.stages,
        lambda program: display.values(program, f32([1, 2])),
        pytest.param(display.graph, marks=needs_graphviz),
    ],
)
def test_names_stay_text(view):
    shown = view(with_hostile_names())
    page = Parsed(shown)
    assert "<img src=x onerror=" in page.text
    assert (page.count("img"), "\x1b" in shown.page(), shown.page().count("</script>")) == (
        0,
        False,
        1,
    )


@needs_graphviz
def test_a_graph_shows_a_name_exactly():
    assert HOSTILE[:36] in Parsed(display.graph(with_hostile_names())).text


def test_a_graph_around_a_value_and_its_limit(monkeypatch):
    program = chain(20)
    assert display.dot(program, "%10", radius=2).count("tanh") == 5
    with pytest.raises(ArgumentError, match="draw a part, with around="):
        display.graph(chain(1000))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnsupportedError, match="needs Graphviz"):
        display.graph(program, "%10")


def test_stages():
    program = jit.trace(lambda x: paddle.nn.functional.dropout(x[x > 0]).tanh(), InputSpec([None]))
    text = repr(display.stages(program, [5]))
    assert all(part in text for part in ("pd_op.tanh", "f32[5] = tanh", "stablehlo.tanh"))
    with pytest.raises(ArgumentError, match="expected a shape for x"):
        display.stages(program)


def test_only_programs_are_shown():
    with pytest.raises(DTypeError, match="expected a Program, not Linear"):
        display.show(paddle.nn.Linear(1, 1))
