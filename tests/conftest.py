import os
from pathlib import Path

import jax
import pytest
from hypothesis import settings

import pirjax
from tests import jax_cache

ROOT = Path(__file__).parents[1]

jax_cache.keep_in(ROOT / ".cache" / "jax")
# Code from pirjax's own cache is not counted as compiled, and any edit outdates it. JAX's has neither
# drawback. A test that turns pirjax's on still stays out of the user's home.
os.environ.update(PIRJAX_CACHE_DIR="off", XDG_CACHE_HOME=str(ROOT / ".cache"))
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption(
        "--quick-compile",
        action="store_true",
        help="do not optimise machine code, which takes most of the time of small tests",
    )


def pytest_configure(config):
    if config.getoption("quick_compile"):
        flags = ["--xla_backend_optimization_level=0", "--xla_llvm_disable_expensive_passes=true"]
        if jax.__version__.startswith("0.10."):  # XLA aborts on a flag that it does not know.
            flags += [
                "--xla_cpu_use_fusion_emitters=false",
                "--xla_cpu_parallel_codegen_split_count=1",
            ]
        os.environ.setdefault("XLA_FLAGS", " ".join(flags))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup`, a file's tests stay together, to share its runs of Paddle."""
    for item in items:
        if item.get_closest_marker("xdist_group") is None:
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.fixture(autouse=True)
def _fresh_modes():
    pirjax.seed(0)
    yield
    pirjax.disable_static()


@pytest.fixture
def corpus():
    """The folder of unpacked public models."""
    if "PIRJAX_CORPUS" not in os.environ:
        pytest.skip("PIRJAX_CORPUS does not name a folder of unpacked models")
    return Path(os.environ["PIRJAX_CORPUS"])
