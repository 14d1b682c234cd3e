"""Models that Paddle 2 or 3 saves, and then saves again after its passes for inference."""

import contextlib
import os

import numpy as np

from tests.oracle.legacy.paddle_side import pack, unpack

GPU_PASSES = """identity_op_clean_pass conv2d_add_act_fuse_pass conv2d_add_fuse_pass
    embedding_eltwise_layernorm_fuse_pass multihead_matmul_fuse_pass matmul_add_act_fuse_pass
    add_norm_fuse_pass"""


def _model(paddle):
    """Convolutions on an image, and a transformer's layer on ids."""
    nn = paddle.nn

    class Model(nn.Layer):
        def __init__(self):
            super().__init__()
            self.stem = nn.Sequential(nn.Conv2D(3, 8, 3, padding=1), nn.BatchNorm2D(8), nn.ReLU6())
            self.mix, self.gate = nn.Conv2D(8, 8, 1), nn.Conv2D(8, 8, 3, padding=1, groups=8)
            self.relu, self.finish = nn.ReLU(), nn.Sequential(nn.Hardswish(), nn.MaxPool2D(2))
            self.up = nn.Sequential(nn.Conv2DTranspose(8, 4, 2, 2), nn.BatchNorm2D(4), nn.ReLU())
            self.words, self.places = nn.Embedding(10, 8), nn.Embedding(10, 8)
            self.norm = nn.LayerNorm(8)
            self.encoder = nn.TransformerEncoderLayer(8, 2, 16, activation="gelu")

        def forward(self, image, words, places, mask):
            x = self.stem(image)
            x = self.finish(self.gate(self.relu(self.mix(x) + x)))
            text = self.encoder(self.norm(self.words(words) + self.places(places)), mask)
            return self.up(x), text

    return Model()


def _predict(paddle, config, inputs):
    predictor = paddle.inference.create_predictor(config)
    for name, array in inputs.items():
        predictor.get_input_handle(name).copy_from_cpu(array)
    predictor.run()
    return [
        pack(predictor.get_output_handle(n).copy_to_cpu()) for n in predictor.get_output_names()
    ]


def _config(paddle, graph, target):
    os.makedirs(target)
    config = paddle.inference.Config(graph, os.path.splitext(graph)[0] + ".pdiparams")
    config.enable_save_optim_model(True)
    config.set_optim_cache_dir(target)
    config.enable_mkldnn()
    return config


def optimized(paddle, folder, packed):
    """Write the model for oneDNN, and under Paddle 3 for a GPU. Give the plain model's outputs."""
    paddle.seed(0)
    inputs, model = {name: unpack(x) for name, x in packed.items()}, _model(paddle)
    model.eval()
    specs = [paddle.static.InputSpec([None, *x.shape[1:]], x.dtype, n) for n, x in inputs.items()]
    paddle.jit.save(model, f"{folder}/plain/m", specs)
    is_pir = os.path.exists(f"{folder}/plain/m.json")
    graph = f"{folder}/plain/m.{'json' if is_pir else 'pdmodel'}"
    paddle.inference.create_predictor(_config(paddle, graph, f"{folder}/onednn"))
    if is_pir:
        config = _config(paddle, graph, f"{folder}/gpu")
        config.disable_mkldnn()
        config.enable_custom_passes(GPU_PASSES.split(), True)
        with contextlib.suppress(RuntimeError):  # It saves the program, then misses the kernels.
            paddle.inference.create_predictor(config)
    return [pack(y.numpy()) for y in model(*map(paddle.to_tensor, inputs.values()))]


def quantized(paddle, folder, packed):
    """Write a small MobileNet, calibrated and converted to int8. Give its outputs in oneDNN."""
    from paddle.static.quantization import PostTrainingQuantization

    paddle.enable_static()
    paddle.seed(0)
    static, F, images = paddle.static, paddle.nn.functional, unpack(packed)

    def block(x, channels, size, groups=1, act="relu"):
        x = static.nn.conv2d(x, channels, size, 1, size // 2, groups=groups, bias_attr=False)
        return static.nn.batch_norm(x, act=act, is_test=True)

    x = static.data("x", [None, *images.shape[1:]])
    a = block(block(block(x, 16, 3), 16, 3, 16, "relu6"), 16, 1, act=None)
    b = block(block(block(a, 32, 1), 32, 3, 32), 16, 1, act=None) + a
    c = paddle.concat([block(b, 8, 1), block(F.max_pool2d(b, 3, 1, 1), 8, 1)], 1)
    y = static.nn.fc(static.nn.fc(F.adaptive_avg_pool2d(c, 1), 12, activation="relu"), 10)
    executor = static.Executor()
    executor.run(static.default_startup_program())
    static.save_inference_model(f"{folder}/float/m", [x], [y], executor)

    class Images(paddle.io.Dataset):
        def __len__(self):
            return len(images)

        def __getitem__(self, position):
            return (np.array(images[position]),)

    calibration = PostTrainingQuantization(
        executor,
        f"{folder}/float",
        model_filename="m.pdmodel",
        params_filename="m.pdiparams",
        data_loader=paddle.io.DataLoader(Images(), [x], return_list=False, batch_size=len(images)),
        algo="abs_max",
        quantizable_op_type=["conv2d", "depthwise_conv2d", "mul"],
    )
    calibration.quantize()
    calibration.save_quantized_model(f"{folder}/simulated", "m.pdmodel", "m.pdiparams")
    config = _config(paddle, f"{folder}/simulated/m.pdmodel", f"{folder}/int8")
    config.enable_mkldnn_int8()
    return _predict(paddle, config, {"x": images})


def both(paddle, folder, inputs, images):
    return optimized(paddle, folder, inputs), quantized(paddle, folder, images)
