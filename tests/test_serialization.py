import io
import os
import pickle
from collections import OrderedDict

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import DTypeError, FormatError, MissingFileError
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
    with pytest.raises(FormatError, match="element type 'O8'"):
        loaded(np.array([None]))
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
