import os
import subprocess
import sys

import pytest

import pirjax as paddle
from pirjax.compiler.formats import find_model, read_graph
from pirjax.compiler.ir.serialization import deserialize_into, outline, serialize
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import remove_dead_code
from pirjax.static import InputSpec
from tests.compiler.formats import legacy_programs


def restored(program):
    deserialize_into(copy := Program(), serialize(program))
    return copy


def all_about(program):
    numbers = {op: number for number, op in enumerate(program.walk())}
    facts = program.constraints
    return (
        program.text(symbolic_shapes=True),
        [(op.location, op.info, list(op.attributes)) for op in numbers],
        {name: numbers.get(value.owner) for name, value in program.aliases.items()},
        [(each, each.rule, numbers.get(each.origin)) for each in facts.requirements],
        {numbers.get(op): names for op, names in facts.makers.items()},
        (facts.ranges, facts.ceilings, dict(facts.solved)),
    )


def check_round_trip(program):
    program.infer_shapes()
    copy = restored(program)
    assert copy.is_inferred
    assert all_about(copy) == all_about(program.clone())
    assert repr(outline(copy)) == repr(outline(program))
    copy.verify()


@pytest.mark.parametrize("make", legacy_programs.CONTROL_FLOW)
def test_regions_shapes_and_constraints_come_back(make):
    check_round_trip(paddle.pir.translate_to_pir(bytes(make()[0])))


@pytest.mark.corpus
def test_public_models_come_back(corpus):
    for folder in corpus.iterdir():
        check_round_trip(read_graph(find_model(folder).graph)[0])


def test_a_long_program_without_shapes_comes_back():
    program = paddle.jit.trace(lambda x: [x := x.exp() for _ in range(3000)][-1], InputSpec([2]))
    copy = restored(program.clone())
    assert (str(copy), copy.is_inferred) == (str(program), False)


def test_a_requirement_outlives_its_op():
    program = paddle.jit.trace(lambda x: [x.reshape([-1, 4]), x][1], InputSpec(["n"]))
    program = program.clone()
    (before,) = program.constraints.requirements
    remove_dead_code(program)
    program.note_inferred()
    (after,) = restored(program).constraints.requirements
    assert before.origin.parent is None
    assert (after, after.origin.op_name) == (before, "pd_op.reshape")
    assert after.origin.location == before.origin.location


SCRIPT = """
import sys
from pirjax.compiler.ir.serialization import deserialize_into
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import symbol

deserialize_into(program := Program(), sys.stdin.buffer.read())
assert program.outputs[0].meta.shape[0] in {symbol("n") // 2}
"""


def test_sizes_are_hashed_anew_in_another_process():
    program = paddle.jit.trace(lambda x: x.reshape([-1, 2]), InputSpec(["n"]))
    program.infer_shapes()
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    subprocess.run([sys.executable, "-c", SCRIPT], input=serialize(program), env=env, check=True)
