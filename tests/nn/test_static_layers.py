import pytest

import pirjax as paddle
from pirjax import static
from pirjax.errors import RetiredError


@pytest.mark.parametrize(
    ("name", "replacement"),
    [("sequence_pad", "functional.pad"), ("prelu", "nn.PReLU"), ("embedding", "nn.Embedding")],
)
def test_a_retired_function_names_its_replacement(name, replacement):
    with pytest.raises(RetiredError, match=replacement):
        getattr(static.nn, name)(paddle.ones([]), "all")


def test_one_name_is_one_weight_in_a_program():
    with static.program_guard(program := static.Program()):
        x = static.data("x", [None, 2])
        static.nn.fc(static.nn.fc(x, 2, 1, "shared", name="a"), 2, 1, "shared", False)
    assert sorted(p.name for p in program.all_parameters()) == ["a.b_0", "shared"]


def test_a_name_starts_the_names_of_the_parameters():
    with paddle.utils.unique_name.guard(), static.program_guard(main := static.Program()):
        static.nn.conv2d(static.data("x", [1, 1, 3, 3]), 1, 1, bias_attr="own", name="stem")
    assert sorted(main.weights) == ["own", "stem.w_0"]


def test_a_transposed_convolution_of_signals_keeps_dilation_and_groups_apart():
    with static.program_guard(static.Program()):
        x = static.data("x", [1, 2, 5])
        out = static.nn.conv2d_transpose(x, 4, filter_size=3, dilation=2, data_format="NCL")
    assert out.shape == [1, 4, 9]
