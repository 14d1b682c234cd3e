import pytest

import pirjax as paddle
from pirjax import display, jit
from pirjax.errors import ArgumentError, DTypeError
from pirjax.static import InputSpec
from tests.display.parsed import Parsed
from tests.display.programs import HOSTILE, chain, with_hostile_names, with_regions
from tests.helpers import f32


def test_a_listing_has_shapes_source_lines_and_regions():
    program = with_regions()
    page = Parsed(display.show(program))
    assert "# doubled = x + x  (programs.py:" in page.text
    assert "%1 = add(%0, %0) : float32[batch,3]" in page.text
    assert (page.count("details"), page.count("region")) == (2, 3)
    assert display.listing(program).body in program._repr_html_()
    assert repr(program.inputs[0]) == "Value(pd_op.data#0: float32[batch,3])"


def test_a_long_program_opens_in_the_explorer():
    view = display.show(chain(150))
    assert "20 parameters in 2 weights; 32*n FLOPs" in repr(view)
    assert "tanh150" in Parsed(view).text
    assert "<iframe" in view._repr_html_()


def test_a_program_that_does_not_infer_still_shows():
    text = str(jit.trace(paddle.matmul, InputSpec([2, 3]), InputSpec([3, 4])))
    program = paddle.pir.parse(text)
    program.global_block().ops[2].set_attr("transpose_x", True)
    assert "x: tensor<2x3xf32>" in repr(display.explore(program))
    assert "matmul(%0, %1) transpose_x=true : tensor<2x4xf32>" in Parsed(display.show(program)).text


@pytest.mark.parametrize(
    "view",
    [
        display.listing,
        display.summary,
        display.stages,
        lambda program: display.values(program, f32([1, 2])),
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


def test_dot_text_whole_and_around_a_value():
    assert display.dot(chain(1200)).count("tanh") == 1200
    assert display.dot(chain(20), "%10", radius=2).count("tanh") == 5
    assert HOSTILE[:19] + '\\"alert(1)\\">&amp;lt;\\\\N' in display.dot(with_hostile_names())


def test_stages():
    program = jit.trace(lambda x: paddle.nn.functional.dropout(x[x > 0]).tanh(), InputSpec([None]))
    text = repr(display.stages(program, [5]))
    assert all(part in text for part in ("pd_op.tanh", "f32[5] = tanh", "stablehlo.tanh"))
    with pytest.raises(ArgumentError, match="expected a shape for x"):
        display.stages(program)


def test_only_programs_are_listed():
    with pytest.raises(DTypeError, match="expected a Program, not Linear"):
        display.listing(paddle.nn.Linear(1, 1))
