from pirjax import display, jit, nn
from pirjax.static import InputSpec
from tests.display.networks import residual, traced
from tests.display.parsed import Parsed


def test_changes_show_only_what_a_pass_touched():
    program = jit.trace(lambda x: x.exp().T.T.sin().cos().tan(), InputSpec([2, 3]))
    before, page = str(program), Parsed(display.changes(program, ["dead_code", "chains"]))
    assert (page.count("removed"), page.count("added"), str(program)) == (2, 0, before)
    assert "dead_code: no change" in page.text
    assert "chains: 8 → 6 ops" in page.text


def names(ops):
    return [op.name().removeprefix("pd_op.") for op in ops]


def test_each_op_has_the_fate_of_its_own_identity():
    program = jit.trace(lambda x: [x.exp(), x.sin() + x.sin().T.T][1], InputSpec([2, 3]))
    found = display.changes(program, ["chains", "common_subexpressions", "dead_code"])
    assert list(zip(names(program.walk()), found.fates))[1:-1] == [
        ("exp", "dead_code"),
        ("sin", None),
        ("sin", "common_subexpressions"),
        ("transpose", "chains"),
        ("transpose", "chains"),
        ("add", None),
    ]
    assert [names(step.removed) for step in found.steps] == [["transpose"] * 2, ["sin"], ["exp"]]
    assert all(op.get_parent_block().program is s.before for s in found.steps for op in s.removed)
    assert display.changes(program, []).fates == [None] * program.num_ops()


def test_an_op_that_is_replaced_or_edited_in_place_is_rewritten():
    def edit(program):
        x, _, total, product, _ = program.walk()
        total.set_attr("axis", 0)
        product.set_operand(0, x.result(0))

    program = jit.trace(lambda x: (y := x.sin()) * nn.functional.softmax(y), InputSpec([2, 3]))
    (step,) = display.changes(program, [edit]).steps
    assert names(step.removed) == names(step.added) == ["softmax", "multiply"]
    assert set(step.added) <= set(step.after.walk())

    (step,) = display.changes(traced(residual()), "affine").steps
    assert names(step.removed) == ["batch_norm"] * 2
    assert names(step.added).count("rsqrt") == 2
