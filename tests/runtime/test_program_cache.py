"""Programs that are kept on disk, so that they are not translated or optimized again."""

import json
import os
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, ops
from pirjax.compiler.formats import graphs
from pirjax.compiler.formats.legacy.operation import SPECIAL_CASES
from pirjax.compiler.ops import compat, registry
from pirjax.errors import FormatError, ShapeError
from pirjax.inference import Config, create_predictor
from pirjax.runtime import disk_cache, executable, fingerprint, optimized, program_cache
from pirjax.static import InputSpec
from tests.compiler.formats.descs import Desc
from tests.helpers import check, f32, normal

X, WEIGHT = f32([[1, -2], [3, 4]]), f32([1234.5, 6789.25])
ALL, NONE = (1, 1, 1), (0, 0, 0)


@pytest.fixture(autouse=True)
def _pristine(monkeypatch):
    """Forget what other tests have registered, and keep small programs too."""
    monkeypatch.setattr(registry, "_is_extended", False)
    monkeypatch.setattr(registry, "_BUILT_IN", registry._Tables(*map(dict, registry._CURRENT)))
    monkeypatch.setattr(registry, "_LOOKED_UP", dict(registry._LOOKED_UP))
    monkeypatch.setattr(registry.OPS, "added", {})
    monkeypatch.setattr(program_cache, "_FEWEST_OPS", 1)
    monkeypatch.setattr(disk_cache, "_chosen", [])


def save_model(folder, activation="relu", weight=WEIGHT, depth=1, **attrs):
    """`activation(x + weight)`, for rows of `x` that pair up."""
    desc = Desc()
    x, w = desc.feed("x", (-1, 2)), desc.weight("w", weight)
    y = desc.apply("elementwise_add", "sum", x, w, axis=-1)
    for layer in range(depth):
        y = desc.apply(activation, f"y{layer}", y, **attrs)
    desc.fetch(desc.apply("reshape2", "out", y, shape=[-1, 4]))
    return desc.save(folder)


@pytest.fixture
def model(tmp_path):
    return save_model(tmp_path / "model")


@pytest.fixture
def predict(monkeypatch, tmp_path):
    """Gives a new predictor's result, and how often it translated, inferred and optimized."""
    stages = (graphs, "import_graph"), (executable, "_prepared"), (optimized, "after_passes")
    spies = [Mock(wraps=getattr(*stage), __qualname__=stage[1]) for stage in stages]
    for stage, spy in zip(stages, spies):
        monkeypatch.setattr(*stage, spy)

    def run(model, x=X, cache=tmp_path / "cache"):
        for spy in spies:
            spy.reset_mock()
        config = Config(model)
        if cache:
            config.set_optim_cache_dir(cache)
        (result,) = create_predictor(config).run([x])
        return result.numpy().ravel().tolist(), tuple(spy.call_count for spy in spies)

    return run


def relu(x):
    return np.maximum(x, 0).ravel().tolist()


def test_only_the_first_predictor_works_and_none_keeps_weights(predict, model, tmp_path):
    assert predict(model) == (relu(X + WEIGHT), ALL)
    assert predict(model) == (relu(X + WEIGHT), NONE)
    assert predict(save_model(model, weight=-WEIGHT)) == (relu(X - WEIGHT), NONE)
    for entry in (tmp_path / "cache").iterdir():
        assert WEIGHT.tobytes() not in entry.read_bytes()


def test_a_changed_file_is_read_again(predict, model):
    predict(save_model(model, "ceil"))
    before = (model / "inference.pdmodel").stat()
    os.utime(save_model(model) / "inference.pdmodel", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (model / "inference.pdmodel").stat().st_size == before.st_size
    assert predict(model) == (relu(X + WEIGHT), ALL)


def test_errors_are_the_same_and_name_the_file_at_hand(predict, model, tmp_path):
    def message(model):
        with pytest.raises(ShapeError) as caught:
            predict(model, normal(3, 2))
        return str(caught.value)

    first, other = message(model), save_model(tmp_path / "other")
    assert f"needed by pd_op.reshape at {model}" in first
    assert message(model) == first
    assert message(other) == first.replace(str(model), str(other))


@pytest.mark.parametrize("name", ["inference.pdmodel", "inference.pdiparams"])
def test_a_bad_file_gets_the_same_message_warm_and_cold(predict, model, name):
    def message(**options):
        with pytest.raises(FormatError) as caught:
            predict(model, **options)
        return str(caught.value)

    predict(model)
    (model / name).write_bytes((model / name).read_bytes()[:-3])
    assert message() == message() == message(cache=None)


def test_a_folder_that_others_can_write_to_is_not_read(predict, model, tmp_path):
    predict(model)
    (tmp_path / "cache").chmod(0o777)
    assert predict(model) == (relu(X + WEIGHT), ALL)


def test_a_warning_comes_each_time(predict, model):
    save_model(model, unheard_of=3)
    for _ in range(2):
        with pytest.warns(UserWarning, match="ignoring attribute unheard_of"):
            predict(model)


def replace_lowering(monkeypatch):
    for table in registry.LOWERINGS, registry.DATA_RULES:
        if "pd_op.relu" in table:
            monkeypatch.setitem(table, "pd_op.relu", table["pd_op.relu"])
    ops.lowering("pd_op.relu")(lambda x: abs(x))


def replace_mapping(monkeypatch):
    monkeypatch.setitem(compat.entries(), "relu", compat.entries()["relu"])
    compat.declare("- op: abs (relu)")


def add_special_case(monkeypatch):
    monkeypatch.setitem(SPECIAL_CASES, "relu", None)
    paddle.pir.special_case("relu")(lambda op: op.give("Out", op.emit("abs", op.input("X"))))


@pytest.mark.parametrize("extend", [replace_lowering, replace_mapping, add_special_case])
def test_the_users_code_gets_no_kept_program_and_leaves_none(predict, model, monkeypatch, extend):
    save_model(model, weight=-WEIGHT)
    predict(model)
    with monkeypatch.context() as patch:
        patch.setattr(registry, "_is_extended", False)
        extend(patch)
        assert predict(model) == (abs(X - WEIGHT).ravel().tolist(), ALL)
    registry.revision += 1
    assert predict(model) == (relu(X - WEIGHT), NONE)


def test_a_new_op_or_rule_counts_as_the_users_code(monkeypatch):
    assert registry.is_pristine()
    with monkeypatch.context() as patch:
        patch.setitem(registry.RULES, "same_as_input", lambda dims, x: x)
        assert not registry.is_pristine()
    ops.declare("- {op: acme.nothing, summary: Nothing, infer: same_as_input}")
    assert not registry.is_pristine()


def test_a_changed_pirjax_shares_nothing(predict, model, monkeypatch):
    predict(model)
    monkeypatch.setattr(fingerprint, "_installation", lambda: "another")
    monkeypatch.setattr(fingerprint, "_IMPORTED_AT", 0)  # Every file was edited after the import.
    assert [predict(model)[1] for _ in range(2)] == [ALL, ALL]


def test_a_damaged_entry_or_a_folder_that_cannot_be_made_costs_only_time(predict, model, tmp_path):
    predict(model)
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert [predict(model) for _ in range(2)] == [(relu(X + WEIGHT), n) for n in (ALL, NONE)]
    assert predict(model, cache=model / "inference.pdmodel" / "cache") == (relu(X + WEIGHT), ALL)


def test_an_entry_that_does_not_load_costs_only_time(predict, model, monkeypatch):
    serialize = program_cache.serialize
    monkeypatch.setattr(program_cache, "serialize", lambda program: serialize(program)[:-9])
    assert [predict(model) for _ in range(2)] == [(relu(X + WEIGHT), ALL)] * 2


def test_the_folder_is_chosen_as_for_code(predict, model, tmp_path, monkeypatch):
    def works_twice():
        return [predict(model, cache=None)[1] for _ in range(2)] == [ALL, ALL]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PIRJAX_CACHE_DIR", "off")
    assert works_twice()
    monkeypatch.delenv("PIRJAX_CACHE_DIR")
    predict(model)
    jit.set_cache_dir(None)
    assert works_twice()
    jit.set_cache_dir(tmp_path / "cache")
    assert predict(model, cache=None)[1] == NONE
    check(jit.load(model)(X), f32([relu(X + WEIGHT)]))
    assert graphs.import_graph.call_count == 0
    assert not (tmp_path / "home").exists()


def test_traced_programs_are_kept_by_their_ops_and_options(tmp_path, monkeypatch):
    def results(factor, **options):
        program = jit.trace(lambda x: x @ x.T * factor, InputSpec(["n", 3]))
        run = jit.compile(program, **{"cache_dir": tmp_path} | options)
        return run(normal(5, 3)).numpy().tolist()

    cases = [(2, {}), (3, {}), (2, {"precision": "bfloat16"}), (2, {"optimize": False})]
    wanted = [results(factor, cache_dir=False, **options) for factor, options in cases]
    for _ in range(2):
        assert [results(factor, **options) for factor, options in cases] == wanted
        monkeypatch.setattr(paddle.pir.PassManager, "run", Mock(side_effect=AssertionError))


SCRIPT = """
import json, sys
import numpy as np
from pirjax.inference import Config, create_predictor

predictor = create_predictor(Config(sys.argv[1]))
results = [predictor.run([np.ones((rows, 2), "f4")])[0].sum().item() for rows in (2, 6, 10)]
unused = "google.protobuf", "pirjax.compiler.formats.legacy", "pirjax.nn", "pirjax.jit"
print(json.dumps([results, predictor.compilations > 0, [m for m in unused if m in sys.modules]]))
"""


def test_a_second_process_imports_no_reader_and_compiles_nothing(tmp_path):
    def run(seed):
        env = os.environ | {"PIRJAX_CACHE_DIR": str(tmp_path / "cache"), "PYTHONHASHSEED": seed}
        command = [sys.executable, "-c", SCRIPT, tmp_path / "model"]
        return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE).stdout)

    save_model(tmp_path / "model", "sign", depth=70)
    assert run("1") == [[4, 12, 20], True, ["google.protobuf", "pirjax.compiler.formats.legacy"]]
    assert run("2") == [[4, 12, 20], False, []]


PUBLIC_MODEL = """
import hashlib, json, sys
import numpy as np
from pirjax.inference import Config, create_predictor

predictor, case = create_predictor(Config(sys.argv[1])), np.load(sys.argv[2])
results = predictor.run([case[f"in/{name}"] for name in predictor.get_input_names()])
digests = [hashlib.sha256(result.numpy().tobytes()).hexdigest() for result in results]
print(json.dumps([digests, predictor.compilations]))
"""


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ppocrv3_rec", "slanet_pir", "faster_rcnn_fpn_fluid"])
def test_a_public_model_gives_the_same_bits_from_the_cache(corpus, name, tmp_path):
    def run(seed):
        env = os.environ | {"PIRJAX_CACHE_DIR": str(tmp_path), "PYTHONHASHSEED": seed}
        case = min((corpus / name).glob("case*.npz"))
        command = [sys.executable, "-c", PUBLIC_MODEL, corpus / name, case]
        return json.loads(subprocess.check_output(command, env=env))

    (cold, compilations), warm = run("1"), run("2")
    assert compilations > 0
    assert warm == [cold, 0]
