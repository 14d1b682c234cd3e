from pirjax import display
from tests.display.programs import chain
from tests.helpers import normal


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
