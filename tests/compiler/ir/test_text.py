"""The printer and the parser."""

import random

import pytest

import pirjax as paddle
from pirjax import pir
from pirjax.errors import ParseError, PirjaxError, UnsupportedError
from pirjax.static import InputSpec
from tests.helpers import check, normal

EVERY_FORM = r"""{
    (%0) = "pd_op.data" () {dtype:float32,name:"a \"quoted\" 名",place:Place(undefined:0),shape:[-1,4]} : () -> tensor<-1x4xf32>
    (%1, %2) = "acme.odd" (%0, <<NULL VALUE>>) {big:1152921504606846977,"odd key":[[1],[]],place:Place(gpu:1),type:Undefined,whole:(Double)2,x:[-inf,nan,1e-300,(Double)-0],z:(Complex)[1.0,-2.5]} : (tensor<-1x4xf32>, <<NULL TYPE>>) -> vec[tensor<b>,tensor<0xbf16>], <<NULL TYPE>>
    (%3) = "acme.nest" () {} : () -> pd_op.tensor_array<f32>
    {
    ^%arg_0: tensor<i64>
        () = "cf.yield" (%arg_0, %0) {} : (tensor<i64>, tensor<-1x4xf32>) -> 
    ^
    }
    {
    }
    (%4) = "pd_op.leaky_relu" (%0) {negative_slope:2} : (tensor<-1x4xf32>) -> tensor<-1x4xf32>
}
"""  # noqa: W291

OLDER_FORM = """{
 (%0) = "pd_op.data" () {dtype:(pd_op.DataType)float32,name:"x",place:(pd_op.Place)Place(undefined:0),shape:(pd_op.IntArray)[-1,6],symbolic_shape:(shape_data)[S9,6]_[nullopt]} : () -> pd_op.tensor<-1x6xf32>
 (%1) = "pd_op.full_int_array" () {dtype:(pd_op.DataType)int64,place:(pd_op.Place)Place(cpu),value:[(Int64)-1,(Int64)3]} : () -> pd_op.tensor<2xi64>
 (%2, %3) = "pd_op.reshape" (%0, %1) {stop_gradient:[false,false]} : (pd_op.tensor<-1x6xf32>, pd_op.tensor<2xi64>) -> pd_op.tensor<-1x3xf32>, pd_op.tensor<0x-1x6xi64>
 (%4) = "pd_op.mean" (%2) {axis:(pd_op.IntArray)[1],keepdim:false} : (pd_op.tensor<-1x3xf32>) -> pd_op.tensor<-1xf32>
 () = "builtin.shadow_output" (%4) {output_name:"y"} : (pd_op.tensor<-1xf32>) ->
}"""


def test_every_form_round_trips():
    program = pir.parse(EVERY_FORM)
    assert str(program) == EVERY_FORM
    attrs = program.global_block().ops[1].attrs()
    assert (repr(attrs["whole"]), attrs["big"], attrs["z"]) == ("2.0", 2**60 + 1, 1 - 2.5j)
    assert repr(program.global_block().ops[-1].attrs()["negative_slope"]) == "2.0"


def test_unknown_ops_are_all_named_when_compiling():
    with pytest.raises(UnsupportedError, match=r"acme\.nest, acme\.odd"):
        paddle.jit.compile(pir.parse(EVERY_FORM))


def test_the_older_form_is_upgraded_and_runs():
    program = pir.parse(OLDER_FORM)
    program.verify()
    assert str(program.outputs[0].symbolic_shape) == "[2*S0]_[nullopt]"
    check(paddle.jit.compile(program)(normal(2, 6)), normal(2, 6).reshape(4, 3).mean(1))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace("    ", "\t").strip(),
        lambda t: "// note\n" + t,
    ],
)
def test_text_as_editors_save_it(change):
    assert str(pir.parse(change(EVERY_FORM))) == EVERY_FORM


def test_named_sizes_survive_the_text():
    program = paddle.jit.trace(lambda x: x.flatten(), InputSpec(["batch", "32*h", None]))
    assert str(pir.parse(str(program)).outputs[0].symbolic_shape) == "[32*S0*batch*h]_[nullopt]"


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ('(%1) = "a.b" (%7) {} : (tensor<f32>) -> tensor<f32>', 15, "%7 is not defined"),
        ('(%0) = "a.b" () {} : () -> tensor<f32>', 2, "%0 is defined twice"),
        ('(%1) = "a.b" () {} : () -> tensor<2xf33>', 37, "'f33' is not an element type"),
        ('(%1) = "a.b" (%0) {} : (tensor<i64>) -> tensor<f32>', 24, "the operands have types"),
        ('(%1, %2) = "a.b" () {} : () -> tensor<f32>', 1, "2 results but 1 result types"),
        ("(%1) = a.b () {} : () -> tensor<f32>", 8, "name in double quotes"),
        ('() = "a.b" () {k:1,k:2} : () ->', 20, "k is given twice"),
        ('() = "pd_op.softmax" () {axis:"x"} : () ->', 26, "axis must be of type int"),
        ('() = "a.b" () {k:' + "[" * 9999, 51, "nested more than 32 deep"),
    ],
)
def test_errors_give_line_and_column(line, column, message):
    with pytest.raises(ParseError, match=message) as caught:
        pir.parse(f'{{\n(%0) = "a.b" () {{}} : () -> tensor<f32>\n{line}\n}}', "model.pir")
    assert (caught.value.line, caught.value.column) == (3, column)
    assert f"model.pir: line 3, column {column}" in str(caught.value)


def test_only_text_is_parsed():
    with pytest.raises(TypeError, match="takes a str, not bytes"):
        pir.parse(b"{}")


def test_deep_regions_are_refused():
    with pytest.raises(ParseError, match="regions are nested more than"):
        pir.parse("{" + '() = "a.b" () {} : () -> {' * 5000)


@pytest.mark.parametrize("text", [EVERY_FORM, OLDER_FORM], ids=["current", "older"])
def test_damaged_text_gives_only_our_errors(text):
    rng, refused = random.Random(0), 0
    for _ in range(1500):
        start = rng.randrange(len(text))
        filler = rng.choice(["", "-1", "9", "[", '"', "%0", text[rng.randrange(len(text)) :][:9]])
        try:
            pir.parse(text[:start] + filler + text[start + rng.randrange(6) :]).verify()
        except PirjaxError:
            refused += 1
    assert refused > 750


@pytest.mark.slow
def test_a_hundred_thousand_ops_need_no_recursion():
    def chain(x):
        for _ in range(100_000):
            x = paddle.tanh(x)
        return x

    program = paddle.jit.trace(chain, InputSpec([None, 4]))
    parsed = pir.parse(text := str(program))
    parsed.verify()
    assert parsed.num_ops() == 100_002
    assert str(parsed.clone()) == text
