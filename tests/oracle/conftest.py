import pytest

from tests.oracle.runner import has_paddle


@pytest.fixture(autouse=True, scope="module")
def _needs_paddle():
    if not has_paddle():
        pytest.skip("Paddle is not installed; it comes with the `oracle` extra")
