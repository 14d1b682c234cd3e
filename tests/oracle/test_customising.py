"""Subclasses of optimizers, attributes that change during training and `lazy_mode`, against Paddle."""

import itertools

import pytest

import pirjax
from tests.helpers import check
from tests.optimizer.customising import CHANGES, LOOKUPS, subclasses, train, train_lazily
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

CASES = [*subclasses(pirjax), *CHANGES]
MODES = pytest.mark.parametrize("compiles", [False, True], ids=["eager", "compiled"])
_PREFIXES = map("custom{}".format, itertools.count())


def paddle_side(paddle):
    trained = {case: train(paddle, case, next(_PREFIXES)) for case in CASES}
    return trained | {name: train_lazily(paddle, **given) for name, given in LOOKUPS.items()}


@pytest.fixture(scope="module")
def theirs():
    return in_paddle(paddle_side)


@MODES
@pytest.mark.parametrize("case", CASES)
def test_training(case, compiles, theirs):
    ours = train(pirjax, case, next(_PREFIXES), compiles)
    assert list(ours) == list(theirs[case])
    for key, want in theirs[case].items():
        check(ours[key], want, 1e-4)


@MODES
@pytest.mark.parametrize("name", LOOKUPS)
def test_lazy_mode(name, compiles, theirs):
    check(train_lazily(pirjax, compiles, **LOOKUPS[name]), theirs[name], 1e-5)
