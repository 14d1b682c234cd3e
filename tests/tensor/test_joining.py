import pytest

import pirjax as paddle
from pirjax.errors import ShapeError


def test_tensors_of_other_ranks_are_refused_without_a_wrong_rank():
    with pytest.raises(
        ShapeError, match=r"sizes \[3\] and \[\] must match, but the tensors differ in rank"
    ):
        paddle.concat([paddle.ones([2, 3]), paddle.ones([2])])
