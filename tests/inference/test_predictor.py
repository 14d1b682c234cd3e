import pickle

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, DeviceError, DTypeError, FormatError
from pirjax.inference import Config, DataType, PredictorPool, create_predictor
from tests.compiler.formats import legacy_programs, models
from tests.compiler.formats.descs import linear_expected, linear_model
from tests.helpers import check, f32, normal


@pytest.fixture
def config(tmp_path):
    return Config(*map(str, models.save(tmp_path)))


def test_handles(config):
    config.enable_mkldnn()
    config.switch_ir_optim(False)
    config.delete_pass("any_pass")
    assert config.hints["switch_ir_optim"] == (False,)
    predictor = create_predictor(config)
    assert (predictor.get_input_names(), predictor.get_output_names()) == (["x"], ["y"])
    output = predictor.get_output_handle("y")
    for rows in (3, 1):
        predictor.get_input_handle("x").copy_from_cpu(normal(rows, 2))
        predictor.run()
        check(output.copy_to_cpu(), models.expected(normal(rows, 2)))


def test_a_list_of_inputs(config):
    check(
        create_predictor(config).run([paddle.to_tensor(normal(2, 2))]),
        [models.expected(normal(2, 2))],
    )


def test_mistakes(config):
    predictor = create_predictor(config)
    with pytest.raises(ArgumentError, match="`x` has no value yet"):
        predictor.run()
    with pytest.raises(ArgumentError, match="no input named 'image'; it has x"):
        predictor.get_input_handle("image")


@pytest.mark.skipif(jax.default_backend() != "cpu", reason="this machine has an accelerator")
def test_the_device_is_honoured(config):
    config.enable_use_gpu(100, 0)
    with pytest.raises(DeviceError, match="gpu:0"):
        create_predictor(config)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ppocrv5_mobile_det", "ppocrv5_mobile_rec"])
def test_public_models_match_paddles_recorded_outputs(corpus, name):
    predictor = create_predictor(Config(corpus / name))
    for path in sorted((corpus / name).glob("case*.npz")):
        case = np.load(path)
        (got,) = predictor.run([case["in/x"]])
        np.testing.assert_allclose(
            got, case["out/0"], atol=1e-4 * case["out/0"].max(), rtol=0, strict=True
        )


@pytest.mark.corpus
def test_public_models_print_and_parse_back(corpus):
    for folder in corpus.iterdir():
        program = paddle.jit.load(folder).program()
        program.verify()
        text = str(program)
        assert str(paddle.pir.parse(text)) == text


def test_lod_goes_in_and_comes_out(tmp_path):
    predictor = create_predictor(Config(legacy_programs.sequence_model().save(tmp_path)))
    assert (predictor.get_input_names(), predictor.get_output_names()) == (
        ["words"],
        ["sums", "regrouped"],
    )
    words, sums = predictor.get_input_handle("words"), predictor.get_output_handle("sums")
    words.copy_from_cpu(f32([[1], [2], [4]]))
    with pytest.raises(ArgumentError, match="needs the LoD of `words`"):
        predictor.run()
    for wrong in ([0, 2, 3], [[2, 1]]):
        with pytest.raises(ArgumentError, match="offsets"):
            words.set_lod(wrong)
    words.set_lod([[0, 2, 3]])
    predictor.run()
    check(sums.copy_to_cpu(), f32([[6], [8]]))
    assert (sums.lod(), predictor.get_output_handle("regrouped").lod()) == ([], [[0, 1, 3]])
    words.set_lod([[0, 2]])
    with pytest.raises(ValueError, match="lengths"):
        predictor.run()


def test_clones_have_their_own_handles(tmp_path):
    pool = PredictorPool(Config(linear_model().save(tmp_path)), 2)
    predictors, inputs = [pool.retrieve(0), pool.retrieve(1)], [f32([[1, 2]]), f32([[3, 9]])]
    for predictor, x in zip(predictors, inputs):
        predictor.get_input_handle("x").copy_from_cpu(x)
    for predictor in predictors:
        predictor.run()
        predictor.try_shrink_memory()
    outputs = [predictor.get_output_handle("y") for predictor in predictors]
    check([y.copy_to_cpu() for y in outputs], list(map(linear_expected, inputs)))
    assert outputs[0].type() is DataType.FLOAT32


def test_hints_have_paddles_signatures():
    config = Config()
    config.enable_tensorrt_engine(1 << 20, max_batch_size=4)
    config.pass_builder().insert_pass(0, "any_pass")
    assert config.hints == {"enable_tensorrt_engine": (1 << 20, 4), "insert_pass": (0, "any_pass")}
    with pytest.raises(TypeError, match="max_batch"):
        config.enable_tensorrt_engine(max_batch=4)


def in_memory(graph, weights):
    config = Config()
    config.set_model_buffer(graph, len(graph), weights, len(weights))
    return config


def test_models_in_memory(tmp_path):
    (tmp_path / "legacy").mkdir()
    legacy = Config(linear_model().save(tmp_path / "legacy")).model()
    x = normal(3, 2)
    for files, expected in ((models.save(tmp_path), models.expected), (legacy, linear_expected)):
        config = in_memory(*(path.read_bytes() for path in files))
        assert config.model_from_memory()
        check(create_predictor(config).run([x]), [expected(x)])
    config.set_model(tmp_path)
    assert not config.model_from_memory()


def test_only_the_given_size_of_a_buffer_is_read(config):
    graph, weights = (path.read_bytes() for path in config.model())
    config.set_model_buffer(graph.decode() + "junk", len(graph), weights + b"junk", len(weights))
    check(create_predictor(config).run([normal(1, 2)]), [models.expected(normal(1, 2))])


def test_bad_buffers(config):
    graph, weights = (path.read_bytes() for path in config.model())
    with pytest.raises(FormatError, match="<program in memory>: this file holds weights"):
        create_predictor(in_memory(weights, graph))
    with pytest.raises(FormatError, match="<weights in memory>: weight"):
        create_predictor(in_memory(graph, weights[:-1]))
    with pytest.raises(FormatError, match="this is a checkpoint"):
        create_predictor(in_memory(graph, pickle.dumps({})))
    with pytest.raises(ArgumentError, match="2 bytes cannot have the size 3"):
        config.set_model_buffer(b"{}", 3, b"", 0)
    with pytest.raises(DTypeError, match="must be bytes, not int"):
        config.set_model_buffer(2, 2, b"", 0)


def test_getters_give_hints_back_and_a_copy_has_its_own(config):
    def settings(config):
        return (
            config.ir_optim(),
            config.cpu_math_library_num_threads(),
            config.glog_info_disabled(),
            config.new_ir_enabled(),
        )

    copy = Config(config)
    copy.switch_ir_optim(x=False)
    copy.set_cpu_math_library_num_threads(4)
    copy.disable_glog_info()
    copy.enable_new_ir()
    copy.enable_tensorrt_engine()
    assert (settings(config), settings(copy)) == ((True, 1, False, False), (False, 4, True, True))
    assert not copy.tensorrt_engine_enabled()
    assert config.prog_file() in copy.summary()
    assert "switch_ir_optim" in copy.summary()


def test_what_the_library_says_of_itself():
    assert paddle.inference.get_version().startswith("version: 3.3.1\n")
    assert paddle.inference.get_trt_runtime_version() == (0, 0, 0)
    sizes = map(paddle.inference.get_num_bytes_of_data_type, DataType)
    assert list(sizes) == [4, 8, 4, 1, 1, 2, 1, 8, 2]
