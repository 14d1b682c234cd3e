"""What importing pirjax does at once, and what it leaves for the first use."""

import os
import subprocess
import sys

import pytest

import pirjax

IMPORTING = """
import sys, threading
import jax
from jax.extend import backend

backend.register_backend_factory("watched", sys.exit, priority=1000)
settings = dict(jax.config.values)
import pirjax

later = {f"pirjax.{name}" for name in ("nn", "jit", "io", "display", "optimizer", "static")}
assert not later & sys.modules.keys() and not hasattr(pirjax, "__wrapped__")
assert not later & sys.modules.keys()
methods = set(dir(pirjax.Tensor))
assert "<" in pirjax.compiler.ops.Program()._repr_html_()
assert {"load", "conv2d", "install_as_paddle", "vision", "base"} <= set(dir(pirjax))
assert methods == set(dir(pirjax.Tensor))
assert (threading.active_count(), jax.config.values) == (1, settings)
"""
STAR = """
from pirjax import *
assert nn.Linear and save and ParamAttr and matmul and base.core
"""
INNER_MODULES = """
import functools, pathlib, sys, yaml
import pirjax

table = pathlib.Path(pirjax.__file__).parent / "compat" / "module_paths.yaml"
for path in reversed(yaml.safe_load(table.read_text())):
    assert functools.reduce(getattr, path.split("."), pirjax).__name__ == f"pirjax.{path}"
assert "pirjax._deferred" not in sys.modules
"""


@pytest.mark.parametrize("script", [IMPORTING, STAR, INNER_MODULES], ids=["dir", "star", "inner"])
def test_every_name_is_there_in_a_new_process(script, tmp_path):
    env = os.environ | {"PIRJAX_CACHE_DIR": str(tmp_path), "JAX_PLATFORMS": ""}
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert not list(tmp_path.iterdir())


def test_a_name_that_is_nowhere():
    with pytest.raises(AttributeError, match="module 'pirjax' has no attribute 'absent'"):
        _ = pirjax.absent
