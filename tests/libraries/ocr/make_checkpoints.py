"""Makes checkpoints for PaddleX's dynamic engine. Takes the detector's and recogniser's folders.

Each holds `weights.npz`: an inference model's weights, in the order in which it uses them.
"""

import json
import sys
from pathlib import Path

import numpy as np
from paddlex.inference.models.image_classification.modeling import pplcnetv3
from paddlex.inference.models.text_detection.modeling import PPOCRV5MobileDet
from paddlex.inference.models.text_recognition.modeling import PPOCRV5MobileRec
from safetensors.numpy import save_file

EPSILON = 1e-5


def detector_parts(model):
    neck = model.model.neck
    pyramid = [*reversed(neck.insert_conv), *reversed(neck.input_conv)]
    return [model.model.backbone, model.model.layer, *pyramid, model.head]


def recogniser_parts(model):
    encoder = model.head.encoder
    convolutions = list(encoder.conv_block)
    blocks = [
        part
        for block in encoder.svtr_block
        for part in (block.layer_norm1, block.self_attn, block.layer_norm2, block.mlp)
    ]
    head = [*convolutions[:2], *blocks, encoder.norm, *convolutions[2:], model.head.head]
    return [model.model, *head]


def recogniser_backbone():
    """The default blocks, with strides that reduce a line's height more than its width."""
    stages = pplcnetv3.PPLCNetV3Config().block_configs
    stages = [[[*block[:3], 1, block[4]] for block in stage] for stage in stages]
    stages[2][0][3] = stages[4][0][3] = stages[4][2][3] = [2, 1]
    stages[3][0][3] = [1, 2]
    return {"scale": 0.95, "divisor": 16, "block_configs": stages}


def fill(layer, weights):
    if isinstance(layer, pplcnetv3.PPLCNetV3LearnableRepLayer):
        fill_branches(layer, weights)
        return
    for parameter in layer.parameters(include_sublayers=False):
        parameter.set_value(next(weights))
    for child in layer.children():
        fill(child, weights)


def fill_branches(layer, weights):
    """The export merged these branches into one convolution. Those of its size share it evenly."""
    kernel, bias, share = next(weights), next(weights), 1 / len(layer.conv_symmetric)
    for branch in layer.conv_symmetric:
        branch.convolution.weight.set_value(kernel)
        branch.normalization.weight.set_value(np.full_like(bias, share * (1 + EPSILON) ** 0.5))
        branch.normalization.bias.set_value(bias * share)
    if layer.identity:
        layer.identity.weight.set_value(np.zeros_like(bias))
    if layer.conv_small_symmetric:
        layer.conv_small_symmetric.normalization.weight.set_value(np.zeros_like(bias))
    fill(layer.lab, weights)
    if layer.stride != 2:
        fill(layer.act, weights)


def convert(folder, weights, cls, parts, **config):
    model, unused = cls(cls.config_class(**config)), iter(weights)
    for part in parts(model):
        fill(part, unused)
    assert next(unused, None) is None, "the architectures differ"
    # The format is Hugging Face's, in which a linear layer's weight is transposed.
    state = {name: value.numpy() for name, value in model.get_hf_state_dict().items()}
    state = {name: value.T.copy() if value.ndim == 2 else value for name, value in state.items()}
    save_file(state, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config))


def main(detector, recogniser):
    weights = list(np.load(detector / "weights.npz").values())
    convert(detector, weights, PPOCRV5MobileDet, detector_parts)
    weights = list(np.load(recogniser / "weights.npz").values())
    config = {"backbone_config": recogniser_backbone(), "head_out_channels": len(weights[-1])}
    convert(recogniser, weights, PPOCRV5MobileRec, recogniser_parts, **config)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
