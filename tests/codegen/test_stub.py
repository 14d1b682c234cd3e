"""What editors and type checkers are told about Tensor's methods, beside what Tensor has."""

import ast
import inspect
from pathlib import Path

import pirjax as paddle
from pirjax.frontend import tensor_methods


def names_in(definition):
    for node in definition.body:
        match node:
            case ast.FunctionDef(name) | ast.AnnAssign(ast.Name(name)):
                yield name
            case ast.Assign(targets):
                yield from (target.id for target in targets)


def test_the_stub_declares_exactly_what_is_attached():
    stub = ast.parse(Path(tensor_methods.__file__).with_suffix(".pyi").read_text()).body[-1]
    own = set(names_in(ast.parse(inspect.getsource(paddle.Tensor)).body[0]))
    # Python itself adds such names as `__module__`, which are neither functions nor properties.
    attached = {
        name
        for name, member in vars(paddle.Tensor).items()
        if name not in own and (not name.startswith("__") or inspect.isfunction(member))
    }
    assert set(names_in(stub)) == attached
    assert {"reshape", "abs_", "__add__", "T", "grad", "register_hook", "inv", "stft"} <= attached
    assert "__getattr__" not in own | attached


def test_a_function_is_a_method_only_if_it_takes_a_tensor_first():
    for name in [*paddle.tensor.__all__, *paddle.linalg.exports.__all__]:
        function = getattr(paddle.tensor, name, None) or getattr(paddle.linalg, name)
        if getattr(paddle.Tensor, name, None) is function:
            first = next(iter(inspect.signature(function).parameters.values()))
            assert first.annotation in ("Tensor", "TensorLike"), name


def test_the_tensor_package_can_be_called():
    assert paddle.tensor([1, 2], dtype="int32").dtype is paddle.int32
