import enum
import io
import os
import pickle
import random
import types
from collections import OrderedDict

import ml_dtypes
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, DTypeError, FormatError, MissingFileError
from tests.helpers import check, f32, normal


def loaded(obj, protocol=4):
    return paddle.load(io.BytesIO(pickle.dumps(obj, protocol)))


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_a_state_dict_goes_round(tmp_path, protocol):
    layer, path = paddle.nn.Linear(2, 3), tmp_path / "new" / "layer.pdparams"
    paddle.save(layer.state_dict(), path, protocol)
    state = paddle.load(str(path))
    assert list(state) == ["weight", "bias"]
    assert state["weight"].name == layer.weight.name
    check(state["weight"], layer.weight.numpy())
    assert type(paddle.load(path, return_numpy=True)["bias"]) is np.ndarray


def test_nested_objects_and_bfloat16():
    half, buffer = paddle.to_tensor([1.5], "bfloat16"), io.BytesIO()
    paddle.save(
        {"model": OrderedDict(w=half), "epoch": 3, "notes": ["a", None, np.float32(2)]}, buffer
    )
    state = paddle.load(io.BytesIO(buffer.getvalue()))
    assert (state["epoch"], state["notes"]) == (3, ["a", None, 2])
    assert (state["model"]["w"].dtype, state["model"]["w"].tolist()) == (paddle.bfloat16, [1.5])


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize(
    "array",
    [
        np.asfortranarray(normal(2, 3)),
        normal(2).astype(">f4"),
        normal(0, 2),
        normal(),
        np.array([True]),
    ],
)
def test_arrays_in_any_layout(array, protocol):
    check(loaded(array, protocol), array.astype(array.dtype.newbyteorder("=")))


def test_an_array_in_pieces():
    cuts = {"w": {"OriginShape": (2, 2), "slices": ["w@@.0", "w@@.1"]}}
    state = loaded({"w@@.0": f32([1, 2, 3]), "w@@.1": f32([4]), "UnpackBigParamInfor@@": cuts}, 2)
    assert list(state) == ["w"]
    check(state["w"], f32([[1, 2], [3, 4]]))


class Call:
    def __init__(self, function, *args):
        self.call = function, args

    def __reduce__(self):
        return self.call


def test_a_bare_tensor_is_read_without_eval():
    check(loaded(Call(eval, "data", {"data": f32([1])})), f32([1]))


def test_no_code_runs(tmp_path):
    witness = tmp_path / "witness"
    with pytest.raises(FormatError, match=r"refers to \w+\.mkdir"):
        loaded({"w": Call(os.mkdir, str(witness))})
    with pytest.raises(FormatError, match="refers to builtins.eval"):
        loaded(Call(eval, f"open({str(witness)!r}, 'w')"))
    with pytest.raises(FormatError, match=r"refers to \w+\.mkdir"):
        loaded(np.array([Call(os.mkdir, str(witness))]))
    assert not witness.exists()


def test_sharing_is_not_expanded_and_a_cycle_is_refused():
    shared = [f32([1])]
    for _ in range(30):
        shared = [shared, shared]
    first, second = loaded(shared)
    assert first is second
    shared.append(shared)
    with pytest.raises(FormatError, match="nested more than 32 deep"):
        loaded(shared)


def test_a_small_file_cannot_expand():
    rebuild, args, state = np.zeros(1000, np.uint8).__reduce__()

    class Twin:
        def __reduce__(self):
            return rebuild, args, state

    with pytest.raises(FormatError, match="many times its own size"):
        loaded([Twin() for _ in range(1000)])


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "state.pdparams"
    with pytest.raises(MissingFileError, match="state.pdparams"):
        paddle.load(path)
    paddle.save({"w": f32([1])}, path)
    with pytest.raises(DTypeError, match="cannot save a Linear"):
        paddle.save({"w": paddle.nn.Linear(1, 1)}, path)
    check(paddle.load(path)["w"], f32([1]))


def test_settings_are_pickled_by_themselves_but_never_with_tensors():
    settings, stream = types.SimpleNamespace(rate=0.1), io.BytesIO()
    paddle.save(settings, stream)
    assert pickle.loads(stream.getvalue()) == settings
    with pytest.raises(FormatError, match="SimpleNamespace"):
        paddle.load(io.BytesIO(stream.getvalue()))
    for refused in paddle.nn.Linear(1, 1), {"w": paddle.ones([1]), "settings": settings}, lambda: 0:
        with pytest.raises(DTypeError, match="cannot save a"):
            paddle.save(refused, stream)


def round_trip(obj, **options):
    stream = io.BytesIO()
    paddle.save(obj, stream, **options)
    return paddle.load(io.BytesIO(stream.getvalue()))


EXTRAS = {
    "numpy's random state": np.random.RandomState(0).get_state(),
    "a bit generator's state": np.random.default_rng(0).bit_generator.state,
    "python's random state": random.Random(0).getstate(),
    "strings": np.array([["cat", "é"], ["", "dog"]]),
    "bytes": np.array([b"cat", b""]),
    "objects": np.array(["cat", None, 3], object),
    "dates": np.array(["2020-02-29"], "datetime64[D]"),
    "records": np.array([(1, "a", [0.5, 2])], [("id", "i4"), ("tag", "U2"), ("box", "f4", 2)]),
    "scalars": [np.str_("cat"), np.str_(""), np.bytes_(b""), np.uint16(1000), np.timedelta64(3, "s")],
    "narrow scalars": [ml_dtypes.bfloat16(1.5), ml_dtypes.float8_e4m3fn(1.5)],
    "unsigned": [np.array([1000], dtype) for dtype in ("u2", ">u2", "u4", "u8")],
    "narrow": [np.array([1.5], ml_dtypes.bfloat16), np.array([1.5], ml_dtypes.float8_e4m3fn)],
    "a pair with strings": ("labels", np.array(["a"])),
    "keys": {(1, ("a", 2.5)): {1, 2}, frozenset([3]): 2**80, None: 1j},
}  # fmt: skip


def assert_identical(got, want):
    assert type(got) is type(want)
    if isinstance(want, np.ndarray):
        assert (got.dtype, got.shape) == (want.dtype.newbyteorder("="), want.shape)
        assert np.array_equal(got, want)
    elif isinstance(want, (list, tuple)):
        for pair in zip(got, want, strict=True):
            assert_identical(*pair)
    else:
        assert got == want


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("name", EXTRAS)
def test_what_is_saved_beside_a_tensor_comes_back_as_it_was(name, protocol):
    state = round_trip({"w": paddle.ones([2]), "extra": EXTRAS[name]}, protocol=protocol)
    assert isinstance(state["w"], paddle.Tensor)
    assert_identical(state["extra"], EXTRAS[name])


def test_without_tensors_arrays_become_tensors_if_their_type_allows():
    state = round_trip({"w": f32([1]), "counts": np.uint16([1000])})
    assert isinstance(state["w"], paddle.Tensor)
    assert_identical(state["counts"], np.uint16([1000]))
    assert loaded({"w": np.uint16([16256])})["w"].astype("float32").tolist() == [1]


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "int64", "float8_e4m3fn", "float8_e5m2", "bfloat16", "complex64"]
)
def test_a_tensor_keeps_its_type_in_every_format(dtype):
    x = paddle.to_tensor([[1, 0, 3], [4, 5, 6]]).astype(dtype).T
    for copy in (
        round_trip(x),
        round_trip({"x": x})["x"],
        round_trip(x, use_binary_format=True),
        round_trip({"x": x}, safetensors=True)["x"],
    ):
        assert (copy.dtype, copy.tolist()) == (x.dtype, x.tolist())


class Colour(enum.IntEnum):
    RED = 1


def test_what_could_not_be_loaded_is_refused_before_a_byte_is_written():
    cycle, stream = [], io.BytesIO()
    cycle.append(cycle)
    unreadable = Colour.RED, np.array([len]), np.zeros(1, ml_dtypes.int4), {paddle.ones([1])}
    for extra in *unreadable, cycle, np.ma.masked_array([1], [True]):
        with pytest.raises(DTypeError, match="cannot save"):
            paddle.save({"extra": extra}, stream)
    with pytest.raises(DTypeError, match="not the entry 'epoch'"):
        paddle.save({"epoch": 1}, stream, safetensors=True)
    with pytest.raises(ArgumentError, match="one tensor"):
        paddle.save({}, stream, use_binary_format=True)
    assert not stream.getvalue()


def test_a_pipe_gives_its_objects_one_at_a_time():
    source, sink = os.pipe()
    with open(sink, "wb") as stream:
        paddle.save(None, stream)
        paddle.save(paddle.ones([2]), stream, use_binary_format=True)
        paddle.save({"epoch": 2}, stream, protocol=2)
        stream.write(b"rest")
    with open(source, "rb", buffering=0) as stream:
        assert paddle.load(stream) is None
        assert paddle.load(stream).tolist() == [1, 1]
        assert paddle.load(stream) == {"epoch": 2}
        assert stream.read() == b"rest"


def test_safetensors_is_recognised_whatever_its_length_looks_like():
    for length in range(560, 720, 8):  # A header of 640 bytes starts like a pickle.
        assert list(round_trip({"w" * length: paddle.ones([1])}, safetensors=True)) == [
            "w" * length
        ]


def test_a_saved_model_gives_its_weights(tmp_path):
    layer = paddle.nn.Linear(2, 3)
    paddle.jit.save(layer, tmp_path / "m", [paddle.static.InputSpec([1, 2])])
    check(paddle.load(tmp_path / "m")[layer.weight.name], layer.weight.numpy())


DOUBLED = b"K\x01\x85" + b"q\x00h\x00\x86" * 30
COLLIDING = b"".join(pickle.dumps(n * (2**61 - 1), 2)[2:-1] + b"N" for n in range(20_000))
COSTLY = {
    "a doubled key": (b"}" + DOUBLED + b"Ns", "many times its own size"),
    "a doubled member": (b"\x8f(" + DOUBLED + b"\x90", "many times its own size"),
    "a doubled argument": (b"c__builtin__\nset\n]" + DOUBLED + b"a\x85R", "many times its own size"),
    "colliding keys": (b"}(" + COLLIDING + b"u", "many times its own size"),
    "a deep key": (b"}N" + b"\x85" * 300_000 + b"Ns", "nested more than 32"),
    "a deep chain, seen from its end": (b"(Nq\x00" + b"h\x00\x85q\x00" * 5000 + b"t", "nested more than 32"),
}  # fmt: skip


@pytest.mark.parametrize("name", COSTLY)
def test_a_pickle_that_would_take_long_is_refused(name):
    body, cause = COSTLY[name]
    with pytest.raises(FormatError, match=cause):
        paddle.load(io.BytesIO(b"\x80\x04" + body + b"."))


def test_many_records_with_shared_keys_are_not_refused():
    records = [{"a long name of a metric": n, ("top", 5): (n, -1)} for n in range(20_000)]
    assert round_trip(records) == records
