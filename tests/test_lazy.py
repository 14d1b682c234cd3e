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
later.add("pirjax.runtime.single_op")
assert not later & sys.modules.keys() and not hasattr(pirjax, "__wrapped__")
assert not later & sys.modules.keys()
methods = set(dir(pirjax.Tensor))
assert "<" in pirjax.compiler.ops.Program()._repr_html_()
assert {"load", "conv2d", "install_as_paddle", "vision", "base"} <= set(dir(pirjax))
assert methods == set(dir(pirjax.Tensor))
assert pirjax.compiler.ops.registry.is_pristine()
assert (threading.active_count(), jax.config.values) == (1, settings)
"""
STAR = """
from pirjax import *
assert nn.Linear and save and ParamAttr and matmul and base.core
"""
INNER_NAMES = """
import pirjax
from pirjax.nn.functional import *
assert loss.mse_loss is mse_loss and "adam" in dir(pirjax.optimizer) and "math" in dir(pirjax.tensor)
"""
ALIAS = """
import pirjax
pirjax.install_as_paddle()
from paddle.nn.layer.norm import LayerNorm
from paddle.tensor.math import add
import paddle
assert (LayerNorm, add, paddle.optimizer.sgd.SGD) == (paddle.nn.LayerNorm, paddle.add, pirjax.optimizer.SGD)
"""
INNER_MODULES = """
import functools, pathlib, sys, yaml
import pirjax

table = pathlib.Path(pirjax.__file__).parent / "compat" / "module_paths.yaml"
for path in reversed(yaml.safe_load(table.read_text())):
    assert functools.reduce(getattr, path.split("."), pirjax).__name__ == f"pirjax.{path}"
assert "pirjax._deferred" not in sys.modules
"""
FORKING = """
import importlib, os, pathlib, pkgutil, random, sys, threading, traceback, yaml
import pirjax

table = pathlib.Path(pirjax.__file__).parent / "compat" / "module_paths.yaml"
paths = [module.name for module in pkgutil.iter_modules(pirjax.__path__)]
paths = [path for path in paths if path not in ("__main__", "cli", "codegen", "testing")]
paths += [*yaml.safe_load(table.read_text()), "compat.alias"]
paths += [f"compiler.formats.{name}" for name in ("graphs", "saving", "problems")]

def use(path):
    package = "pirjax"
    for name in path.split("."):
        importlib.import_module(package := f"{package}.{name}")

def in_new_process(function, *args):
    if not os.fork():
        function(*args)
        os._exit(0)
    assert os.wait()[1] == 0
"""
PACKAGES_FIRST = """
class Watcher:
    def find_spec(self, name, *_):
        frames = [frame for frame, _ in traceback.walk_stack(None)]
        pending = [f.f_locals["name"] for f in frames if f.f_code.co_name == "_find_and_load"]
        assert name in pending
        modules = [each for each in pending if each.startswith(f"{name}.")]
        if modules and name.startswith("pirjax") and name.rpartition(".")[0] not in pending:
            source = table.parents[2].joinpath(*name.split("."), "__init__.py").read_text()
            assert f"from {name}" not in source, f"{modules[0]} comes before its package"

sys.meta_path.insert(0, Watcher())
for path in paths:
    in_new_process(use, path)
"""
THREADS = """
def race(chosen):
    threading.excepthook = lambda failure: print(failure, flush=True) or os._exit(1)
    threads = [threading.Thread(target=use, args=[path]) for path in chosen]
    for action in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            action(thread)

for seed in range(10):
    in_new_process(race, random.Random(seed).sample(paths, 12))
"""
SCRIPTS = {
    "dir": IMPORTING,
    "star": STAR,
    "inner modules": INNER_MODULES,
    "inner names": INNER_NAMES,
    "alias": ALIAS,
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_every_name_is_there_in_a_new_process(script, tmp_path):
    env = os.environ | {"PIRJAX_CACHE_DIR": str(tmp_path), "JAX_PLATFORMS": ""}
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.parametrize("script", [PACKAGES_FIRST, THREADS], ids=["order of locks", "race"])
def test_threads_can_be_the_first_to_use_names(script):
    subprocess.run([sys.executable, "-c", FORKING + script], check=True, timeout=300)


def test_a_name_that_is_nowhere():
    with pytest.raises(AttributeError, match="module 'pirjax' has no attribute 'absent'"):
        _ = pirjax.absent
