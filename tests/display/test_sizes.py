import pirjax as paddle
from pirjax import display, jit
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop
from tests.display.parsed import Parsed
from tests.display.programs import HOSTILE


def described(program):
    return {
        size.name: (size.origin, [(text, op.name()[6:]) for text, op in size.constraints])
        for size in display.sizes(program).symbols
    }


def test_each_size_has_its_origin_and_the_ops_that_constrain_it():
    def function(x, y):
        joined = paddle.concat([x, y], axis=1)
        tiles = x.reshape([0, -1, 32])
        return joined, tiles, y[:, 2], paddle.nonzero(y)

    program = jit.trace(function, InputSpec(["batch", "h"]), InputSpec(["n", "2*w"]))
    assert described(program) == {
        "batch": ("axis 0 of the input x", [("batch == n", "concat")]),
        "h": ("axis 1 of the input x", [("h % 32 == 0", "reshape")]),
        "n": ("axis 0 of the input y", [("batch == n", "concat")]),
        "w": ("axis 1 of the input y is 2*w", [("w >= 2", "slice")]),
        "S0": ("the number of rows that nonzero gives", [("S0 <= 2*batch*w", "nonzero")]),
    }
    found = display.sizes(program)
    _, height, unified, *_ = found.symbols
    ops, line = list(program.walk()), function.__code__.co_firstlineno + 2
    assert (height.op, height.equals, unified.equals) == (ops[0], None, "batch")
    assert height.constraints[0][1] in ops
    assert f"h % 32 == 0reshape at {__file__}:{line}" in Parsed(found).text


def test_sizes_from_control_flow_have_the_names_that_shapes_show():
    def function(x):
        def body(i, y):
            return [i + 1, paddle.concat([y, x[x > i]])]

        _, y = while_loop(lambda i, y: i < 2, body, [0, x])
        return y, cond(y.sum() > 0, lambda: x, lambda: x[:1]), x.masked_select(x > 0)

    program = jit.trace(function, InputSpec([4]))
    found = described(program)
    assert [found[str(y.symbolic_shape.shape[0])][0] for y in program.outputs] == [
        "axis 0 of variable 1 of while, whose body changes it",
        "axis 0 of result 0 of if, in which the branches differ",
        "the number of elements that masked_select gives",
    ]
    assert len(display.sizes(program).symbols) == len(found) == 4


def test_a_program_may_have_no_open_size():
    assert repr(display.sizes(jit.trace(paddle.sin, InputSpec([2])))) == "Every size is fixed"


def test_names_stay_text():
    found = display.sizes(jit.trace(paddle.sin, InputSpec([None], name=HOSTILE)))
    assert "<img src=x" in Parsed(found).text
    assert (Parsed(found).count("img"), "\x1b" in repr(found)) == (0, False)
