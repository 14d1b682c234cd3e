"""Legacy programs with control flow or training. Each comes with feeds and the right results."""

import numpy as np

from tests.compiler.formats.descs import ARRAY, Desc, Typed
from tests.helpers import f32, i32, i64, normal


def counting_loop(desc, limit):
    """Declare `i`, and return a function that ends an iteration."""
    desc.constant("i", 0, "int64")
    desc.var("going", [1], "bool")
    desc.apply("less_than", "going", "i", limit)

    def advance():
        desc.apply("increment", "i", "i", step=1.0)
        desc.apply("less_than", "going", "i", limit)

    return advance


def cond(desc, condition, then, otherwise, out, dtype="float32"):
    """As Paddle saves one. Each function returns the variable that its branch gives."""
    for name in ("true", "false"):
        desc.var(f"{out}_{name}", dtype=dtype)
    with desc.if_(condition):
        desc.apply("assign", f"{out}_true", then())
    with desc.if_(desc.apply("logical_not", desc.var(f"{out}_not", [1], "bool"), condition)):
        desc.apply("assign", f"{out}_false", otherwise())
    mask = desc.apply(
        "cast", desc.var(f"{out}_mask", [1], "int32"), condition, in_dtype=0, out_dtype=2
    )
    desc.op("select_input", {"X": [f"{out}_false", f"{out}_true"], "Mask": mask}, {"Out": out})
    return out


def loop():
    desc = Desc()
    desc.apply("assign", "total", desc.feed("x", [-1]))
    advance = counting_loop(desc, desc.feed("n", [1], "int64"))
    desc.constant(desc.var("last", [-1]), -1, shape=[])  # The placeholder for "not set yet".
    desc.op("assert", {"Cond": "going", "Data": []}, {})
    with desc.while_("going"):
        desc.apply("assign", "last", "total")
        desc.apply("assign", "total", desc.apply("elementwise_add", "next", "total", "x"))
        advance()
    desc.fetch("total", "last", "i")
    return desc, [([f32([1, 2]), i64([3])], [f32([4, 8]), f32([3, 6]), i64([3])])]


def growing_loop():
    desc = Desc()
    desc.apply("assign", "rows", desc.feed("x", [1, 2]))
    advance = counting_loop(desc, desc.constant("n", 2, "int64"))
    with desc.while_("going"):
        desc.apply(
            "concat", "more", ["rows", desc.apply("scale", "twice", "rows", scale=2.0)], axis=0
        )
        desc.apply("assign", "rows", "more")
        advance()
    desc.fetch("rows")
    return desc, [([f32([[1, 2]])], [f32([[1, 2], [2, 4], [2, 4], [4, 8]])])]


def branch():
    desc = Desc()
    x, flag = desc.feed("x", [-1]), desc.feed("flag", [1], "bool")
    doubled, squared = (
        lambda: desc.apply("scale", "doubled", x, scale=2.0),
        lambda: desc.apply("elementwise_mul", "squared", x, x),
    )
    desc.fetch(cond(desc, flag, doubled, squared, "y"))
    return desc, [([f32([3]), np.array([f])], [f32([y])]) for f, y in ((True, 6), (False, 9))]


def lone_branch():
    desc = Desc()
    desc.apply("assign", "y", desc.feed("x", [-1]))
    with desc.if_(desc.feed("flag", [1], "bool")):
        desc.apply("scale", "y", "y", scale=-1.0)
    desc.fetch("y")
    return desc, [([f32([3]), np.array([f])], [f32([y])]) for f, y in ((True, -3), (False, 3))]


def branch_in_loop():
    """Collatz steps, in a fixed number."""
    desc = Desc()
    desc.apply("assign", desc.var("k", [1], "int64"), desc.feed("start", [1], "int64"))
    two, zero = desc.constant("two", 2, "int64"), desc.constant("zero", 0, "int64")
    advance = counting_loop(desc, desc.constant("n", 4, "int64"))
    with desc.while_("going"):
        for name in ("rest", "following"):
            desc.var(name, [1], "int64")
        rest = desc.apply("elementwise_mod", "rest", "k", two)
        is_even = desc.apply("equal", desc.var("is_even", [1], "bool"), rest, zero)
        halved, tripled = (
            lambda: desc.apply("elementwise_floordiv", desc.var("half", [1], "int64"), "k", two),
            lambda: desc.apply("scale", desc.var("triple", [1], "int64"), "k", scale=3.0, bias=1.0),
        )
        desc.apply("assign", "k", cond(desc, is_even, halved, tripled, "following", "int64"))
        advance()
    desc.fetch("k")
    return desc, [([i64([7])], [i64([17])])]


def selection():
    desc = Desc()
    choices = [desc.constant(f"choice_{n}", n) for n in (5, 6, 7)]
    desc.op("select_input", {"X": choices, "Mask": desc.feed("which", [1], "int32")}, {"Out": "y"})
    desc.fetch("y")
    return desc, [([i32([n])], [f32([5 + n])]) for n in range(3)]


def arrays():
    """The array is declared with the wrong element type, as Paddle's often are."""
    desc = Desc()
    x, items = desc.feed("x", [-1], "int64"), desc.var("items", kind=ARRAY)
    advance = counting_loop(desc, desc.constant("n", 3, "int64"))
    with desc.while_("going"):
        item = desc.apply("elementwise_mul", desc.var("item", [-1], "int64"), x, "i")
        desc.op("write_to_array", {"X": item, "I": "i"}, {"Out": items})
        advance()
    desc.op(
        "read_from_array", {"X": items, "I": desc.constant("one", 1, "int64")}, {"Out": "second"}
    )
    desc.op("tensor_array_to_tensor", {"X": items}, {"Out": "joined", "OutIndex": "sizes"}, axis=0)
    desc.op(
        "slice",
        {"Input": items},
        {"Out": "last"},
        axes=[0],
        starts=[-1],
        ends=[9],
        decrease_axis=[0],
    )
    desc.fetch("second", "joined", desc.apply("lod_array_length", "count", items), "last")
    results = [i64([1, 2]), i64([0, 0, 1, 2, 2, 4]), i64([3]), i64([2, 4])]
    return desc, [([i64([1, 2])], results)]


CONTROL_FLOW = [loop, growing_loop, branch, lone_branch, branch_in_loop, selection, arrays]
BATCHES = [(normal(4, 2, 3, seed=step), normal(4, 1, seed=step)) for step in range(5)]


def training():
    """A linear regression with its backward pass and SGD, without feeds or fetches."""
    desc = Desc()
    x, y = desc.var("x", [-1, 2, 3]), desc.var("y", [-1, 1])
    w, b = desc.weight("w", normal(6, 1)), desc.weight("b", f32([0.5]))
    rate = desc.weight("rate", f32([0.1]))
    desc.apply("mul", "product", x, w)
    desc.apply("elementwise_add", "guess", "product", b, axis=1)
    desc.apply("elementwise_sub", "gap", "guess", y)
    desc.apply("elementwise_mul", "square", "gap", "gap")
    desc.apply("mean", desc.var("loss", [1]), "square")
    desc.op(
        "fill_constant",
        {},
        {"Out": desc.var("loss@GRAD", [1])},
        shape=Typed("longs", [1]),
        value=1.0,
    )

    def backward(type_, out, inputs, gradients, **attrs):
        wanted = {f"{slot}@GRAD": name for slot, name in gradients.items()}
        desc.op(f"{type_}_grad", inputs | {"Out@GRAD": f"{out}@GRAD"}, wanted, **attrs)

    backward("mean", "loss", {"X": "square"}, {"X": "square@GRAD"})
    halves = {"X": "gap@GRAD@RENAME@0", "Y": "gap@GRAD@RENAME@1"}
    backward("elementwise_mul", "square", {"X": "gap", "Y": "gap"}, halves)
    desc.apply("sum", "gap@GRAD", list(halves.values()))
    backward("elementwise_sub", "gap", {"X": "guess", "Y": y}, {"X": "guess@GRAD"})
    backward(
        "elementwise_add",
        "guess",
        {"X": "product", "Y": b},
        {"X": "product@GRAD", "Y": "b@GRAD"},
        axis=1,
    )
    backward("mul", "product", {"X": x, "Y": w}, {"Y": "w@GRAD"})
    for name in (w, b):
        desc.op(
            "sgd", {"Param": name, "Grad": f"{name}@GRAD", "LearningRate": rate}, {"ParamOut": name}
        )
    return desc


def trained_weights():
    w, b = normal(6, 1), f32([0.5])
    for x, y in BATCHES:
        slope = (x.reshape(4, 6) @ w + b - y) / 2
        w, b = w - f32(0.1) * x.reshape(4, 6).T @ slope, b - f32(0.1) * slope.sum(0)
    return w, b


def sequence_model():
    """The sum of each sequence's doubled rows, and those rows with their LoD turned around."""
    desc = Desc()
    desc.apply("scale", "doubled", desc.feed("words", [-1, 1], lod_level=1), scale=2.0)
    desc.op(
        "sequence_pool", {"X": "doubled"}, {"Out": "sums", "MaxIndex": "unused"}, pooltype="SUM"
    )
    desc.apply("lod_reset", "regrouped", "doubled", target_lod=[0, 1, 3])
    desc.fetch("sums", "regrouped")
    return desc
