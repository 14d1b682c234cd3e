"""Runs a function under Paddle, in a subprocess with time and memory limits."""

import importlib
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

_MEMORY_BYTES = 12 * 2**30
_ROOT = Path(__file__).parents[2]
_PADDLE2 = "PIRJAX_PADDLE2_PYTHON"
_LEGACY_FLAGS = {"FLAGS_enable_pir_api": "0", "FLAGS_enable_pir_in_executor": "0"}


def has_paddle():
    return importlib.util.find_spec("paddle") is not None


def paddle2_python():
    """The interpreter of an environment that has Paddle 2.6. Without one, the test is skipped."""
    import pytest  # That environment, which also runs this module, need not have it.

    if not os.environ.get(_PADDLE2):
        pytest.skip(f"{_PADDLE2} does not name a Python that has Paddle 2.6")
    return os.environ[_PADDLE2]


def in_paddle(function, *args, seconds=240, legacy=False, version=3):
    """Return `function(paddle, *args)`. The function must be at the top level of its module.

    With `legacy`, Paddle's programs are ProgramDescs, and its executor does not translate them.
    Version 2 has neither JAX nor our NumPy, so the function's module must not import pirjax, and
    arguments and results must be plain Python.
    """
    python = paddle2_python() if version == 2 else sys.executable
    module = sys.modules[function.__module__].__spec__.name
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange.pickle")
        exchange.write_bytes(pickle.dumps((module, function.__name__, args)))
        command = [python, "-m", __name__, str(exchange)]
        env = os.environ | (_LEGACY_FLAGS if legacy else {})
        done = subprocess.run(
            command, cwd=_ROOT, env=env, timeout=seconds, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"Paddle exited with {done.returncode}:\n{done.stderr[-3000:]}")
        return pickle.loads(exchange.read_bytes())


def selected(request, parameter):
    """The values of `parameter` among the module's tests that this run has selected."""
    items = [item for item in request.session.items if item.module is request.module]
    given = [item.callspec.params for item in items if hasattr(item, "callspec")]
    return [params[parameter] for params in given if parameter in params]


def for_each_selected(request, function):
    """`function(paddle, name)`, from one subprocess, for each `name` that a selected test has."""
    return in_paddle(_map, function, selected(request, "name"))


def _map(paddle, function, names):
    return {name: function(paddle, name) for name in names}


def _main(exchange):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    import paddle

    module, name, args = pickle.loads(exchange.read_bytes())
    exchange.write_bytes(
        pickle.dumps(getattr(importlib.import_module(module), name)(paddle, *args))
    )


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
