"""Compiled code that is kept on disk."""

import errno
import inspect
import math
import os
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.compiler.ops import registry
from pirjax.compiler.ops.schema import opdefs_folder
from pirjax.compiler.passes import manager, patterns, products
from pirjax.errors import OutOfRangeError
from pirjax.runtime import disk_cache, fingerprint, xla
from pirjax.static import InputSpec
from tests.helpers import check, f32, i64, leaf, normal

X = f32([1, -2, 3])


def call(function, folder, *arrays, **options):
    """The result of a new compiled program, and how often it compiled."""
    run = jit.compile(jit.trace(function, *arrays), cache_dir=folder, **options)
    return run(*arrays).numpy(), run.compilations


def test_only_the_same_program_shapes_and_options_hit(tmp_path):
    def positives(x):
        return x[x > 0] * 2

    for function, x, options, want, compilations in [
        (lambda x: x * 2, X, {}, X * 2, 1),
        (lambda x: x * 2, X, {}, X * 2, 0),
        (lambda x: x * 2.0000005, X, {}, X * np.float32(2.0000005), 1),
        (lambda x: x * 2, X[:2], {}, X[:2] * 2, 1),
        (lambda x: x * 2, X, {"precision": "tf32"}, X * 2, 1),
        (positives, X, {}, f32([2, 6]), 2),
        (positives, -X, {}, f32([4]), 0),
    ]:
        got, count = call(function, tmp_path, x, **options)
        assert (got.tolist(), count) == (want.tolist(), compilations)


def test_weights_are_not_in_the_code_and_backward_passes_are_kept(tmp_path):
    conv, x = nn.Conv2D(2, 2, 3), normal(1, 2, 4, 4)
    for compilations in 2, 0:
        conv.weight.set_value(conv.weight * 2)
        run = jit.compile(jit.trace(conv, x), cache_dir=tmp_path)
        got, want = ([out, *paddle.grad(out, conv.weight)] for out in (run(x), conv(leaf(x))))
        check(got, [tensor.numpy() for tensor in want])
        assert run.compilations == compilations


def test_an_error_names_the_line_of_the_program_at_hand(tmp_path):
    def first(x, index):
        return paddle.gather(x, index)

    def second(x, index):
        return paddle.gather(x, index)

    for function in first, first, second:
        with pytest.raises(OutOfRangeError, match=f"index 7(.|\n)*{function.__name__}"):
            call(function, tmp_path, X, i64([7]))


def test_a_lowering_of_the_users_is_never_kept(tmp_path, monkeypatch):
    call(paddle.exp, tmp_path, X)
    negation = {registry.PORTABLE: registry.Lowering(lambda x: -x, False)}
    monkeypatch.setitem(registry.LOWERINGS, "pd_op.exp", negation)
    check(call(paddle.exp, tmp_path, X)[0], -X)
    assert len(list(tmp_path.iterdir())) == 1


def test_every_op_of_ours_can_be_kept():
    ours = [op for op in registry.OPS.values() if op.source.startswith("opdefs/")]
    assert [op.name for op in ours if not registry.is_built_in(op)] == []


def defining_files(item):
    """The files of pirjax in which a registered function, or the patterns of a pass, are written."""
    if isinstance(item, (list, tuple)):
        return {path for part in item for path in defining_files(part)}
    item = getattr(item, "func", item)
    if not inspect.isfunction(item) or not item.__module__.startswith("pirjax."):
        return set()
    held = inspect.getclosurevars(item).nonlocals.get("patterns", ())
    return {Path(inspect.getfile(item)), *defining_files(held)}


def test_editing_any_rule_lowering_or_pass_changes_the_key(tmp_path, monkeypatch):
    lowerings = [entry for entries in registry.LOWERINGS.values() for entry in entries.values()]
    rules = [*registry.RULES.values(), *registry.DATA_RULES.values()]
    passes = [*manager.PASSES.values(), *products.FOR_CPU, patterns.apply_patterns]
    files = defining_files([*lowerings, *rules, *passes])
    assert {"convolution.py", "chains.py", "layout.py", "products.py"} < {f.name for f in files}
    assert files | {opdefs_folder() / "activation.yaml"} <= set(
        map(Path, fingerprint._source_files())
    )
    source = tmp_path / "source.py"
    monkeypatch.setattr(fingerprint, "_source_files", lambda: [source, tmp_path / "dangling.py"])

    def digest_of(text, imported_at):
        source.write_text(text)
        monkeypatch.setattr(fingerprint, "_IMPORTED_AT", imported_at)
        return fingerprint._source_digest()

    assert digest_of("a", math.inf) == digest_of("a", math.inf) != digest_of("b", math.inf)
    assert digest_of("a", 0) != digest_of("a", 0)  # It was edited under the running process.


def test_jaxs_settings_are_in_the_key(tmp_path):
    cache = disk_cache.DiskCache(tmp_path)
    cache.write("key", "code")
    other_softmax = jax.softmax_custom_jvp(not jax.config.jax_softmax_custom_jvp)
    for setting in jax.default_prng_impl("rbg"), other_softmax, jax.enable_x64(True):
        with setting:
            assert cache.read("key") is None
    with jax.log_compiles(True), jax.default_device(jax.devices()[0]):
        assert cache.read("key") == "code"


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:99] + b[:-99]])
def test_a_damaged_entry_is_replaced(tmp_path, damage):
    call(paddle.abs, tmp_path, X)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [call(paddle.abs, tmp_path, X)[1] for _ in range(2)] == [1, 0]


def test_a_folder_that_cannot_be_used_costs_only_a_warning(tmp_path, caplog):
    (tmp_path / "file").write_text("kept")
    check(call(paddle.abs, tmp_path / "file", X)[0], abs(X))
    assert "cannot be kept in" in caplog.text
    call(paddle.abs, tmp_path / "open", X)
    for mode in 0o707, 0o770:
        (tmp_path / "open").chmod(mode)
        assert call(paddle.abs, tmp_path / "open", X)[1] == 1
    assert "others can write to it" in caplog.text


def test_an_entry_counts_only_under_its_own_name_and_if_others_cannot_write_it(tmp_path):
    cache = disk_cache.DiskCache(tmp_path)
    for key in "ab":
        cache.write(key, key)
    cache._path("b").write_bytes(cache._path("a").read_bytes())
    assert (cache.read("a"), cache.read("b")) == ("a", None)
    cache._path("a").chmod(0o660)
    assert cache.read("a") is None


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The home of a user who has made no setting."""
    monkeypatch.setattr(disk_cache, "_chosen", [])
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("PIRJAX_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME")
    return tmp_path


def test_by_default_code_is_kept_privately_in_the_users_cache_folder(home, monkeypatch):
    assert [call(paddle.abs, None, X)[1] for _ in range(2)] == [1, 0]
    assert [stat.S_IMODE(path.stat().st_mode) for path in sorted(home.rglob("*"))] == [
        0o700,
        0o700,
        0o600,
    ]
    for caches, want in (home / "other", home / "other"), ("relative", home / ".cache"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(caches))
        assert disk_cache.default_cache().folder == want / "pirjax"
    monkeypatch.setenv("PIRJAX_CACHE_DIR", "off")
    assert disk_cache.default_cache() is None


@pytest.mark.parametrize("trouble", ["no home", "blocked", "full", "unpicklable"])
def test_trouble_with_the_default_folder_costs_only_time(home, monkeypatch, caplog, trouble):
    if trouble == "no home":
        monkeypatch.setenv("HOME", str(home / "missing"))
    elif trouble == "blocked":
        (home / ".cache").touch()
    elif trouble == "full":
        full = Mock(side_effect=OSError(errno.ENOSPC, "disk full"))
        monkeypatch.setattr(disk_cache, "os", SimpleNamespace(**vars(os) | {"replace": full}))
    else:
        monkeypatch.setattr(xla, "serialize", lambda compiled: lambda: None)
    check(call(paddle.abs, None, X)[0], abs(X))
    assert (caplog.text, list(home.rglob("*.pirjax-code"))) == ("", [])


def test_the_oldest_entries_make_room_and_other_files_stay(tmp_path, monkeypatch):
    cache = disk_cache.DiskCache(tmp_path)
    (tmp_path / "notes.txt").write_bytes(bytes(9000))
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 2500)
    for key in "ab":
        cache.write(key, bytes(1000))
    for path in tmp_path.iterdir():
        os.utime(path, (1, 1))
    cache.read("a")
    cache.write("c", bytes(1000))
    assert [cache.read(key) is not None for key in "abc"] == [True, False, True]
    assert (tmp_path / "notes.txt").exists()


def test_few_writes_scan_the_folder_and_yet_it_stays_near_its_limit(tmp_path, monkeypatch):
    cache, scan = disk_cache.DiskCache(tmp_path), Mock(side_effect=os.scandir)
    monkeypatch.setattr(disk_cache, "fingerprint", str)
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 64_000)
    monkeypatch.setattr(os, "scandir", scan)
    for number in range(1500):
        cache.write(str(number), bytes(80))
    assert scan.call_count < 200
    assert 50_000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 64_000


def test_the_option_beats_the_setting_which_beats_the_variable(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "_chosen", [])
    monkeypatch.setenv("PIRJAX_CACHE_DIR", str(tmp_path / "variable"))
    program = jit.trace(paddle.abs, InputSpec([3]))

    def folders_after(**options):
        jit.compile(program, **options)(X)
        return sorted(path.name for path in tmp_path.iterdir())

    assert folders_after(cache_dir=False) == []
    assert folders_after(cache_dir=tmp_path / "option") == ["option"]
    jit.set_cache_dir(None)
    assert folders_after() == ["option"]
    jit.set_cache_dir(tmp_path / "setting")
    assert folders_after() == ["option", "setting"]


def test_another_process_compiles_nothing_and_can_call_lapack(home):
    script = (
        "import pirjax as p; x = p.to_tensor([[4.0]]); "
        "run = p.jit.compile(p.jit.trace(lambda x: p.nonzero(p.linalg.cholesky(x) == 2) + 1, x)); "
        "print((run(x) * 2).tolist(), run.compilations)"
    )
    command = [sys.executable, "-c", script]
    printed = [subprocess.check_output(command, stderr=subprocess.STDOUT) for _ in range(2)]
    assert printed == [b"[[2, 2]] 2\n", b"[[2, 2]] 0\n"]


def test_a_very_long_chain_runs_but_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(xla, "_LONGEST_FUSION", 20)
    for length, kept in (30, 0), (10, 1):
        check(
            call(lambda x, n=length: math.prod([x] * n, start=x), tmp_path, X)[0], X ** (length + 1)
        )
        assert len(list(tmp_path.iterdir())) == kept
