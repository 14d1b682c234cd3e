"""PaddleDetection's own commands, on its own configs with small images and no randomness."""

import json
import os
import re
from pathlib import Path

import numpy as np
import yaml

from tests.libraries.shapes import COLOURS, picture

CHECKOUT = os.environ.get("PIRJAX_PADDLEDETECTION")
_HERE = Path(__file__).parent
_IMAGES = 4
_SIZE = [256, 256]
_AS_FLOATS = {"NormalizeImage": {"mean": [0.5] * 3, "std": [0.25] * 3, "is_scale": True}}
_ANY_SHAPE = {"Resize": {"target_size": [224, 320], "keep_ratio": True, "interp": 2}}
_SQUARE = {"Resize": {"target_size": _SIZE, "keep_ratio": False, "interp": 2}}


def _readers(resize, for_training, batch_size):
    """`for_training` names the transforms of a whole batch, which come last."""
    first = [{"Decode": {}}, resize, _AS_FLOATS]
    plain = {"sample_transforms": [*first, {"Permute": {}}], "batch_size": batch_size}
    train = {"sample_transforms": first, "batch_transforms": for_training, "shuffle": False}
    test = {"inputs_def": {"image_shape": [3, *_SIZE]}} if resize is _SQUARE else {}
    return {"TrainReader": plain | train, "EvalReader": plain, "TestReader": plain | test}


def _rate(rate):
    return {
        "LearningRate": {
            "base_lr": rate,
            "schedulers": [{"name": "PiecewiseDecay", "use_warmup": False}],
        }
    }


MODELS = {
    "mask_rcnn": {
        "_BASE_": "mask_rcnn/mask_rcnn_r50_fpn_1x_coco.yml",
        **_readers(_ANY_SHAPE, [{"Permute": {}}, {"PadBatch": {"pad_to_stride": 32}}], 1),
        **_rate(1e-4),
        "RPNHead": {
            "rpn_target_assign": {"use_random": False},
            "test_proposal": {"post_nms_top_n": 100},
        },
        "BBoxAssigner": {"use_random": False, "batch_size_per_im": 64},
        "BBoxPostProcess": {"nms": {"keep_top_k": 10}},
    },
    "ppyoloe": {
        "_BASE_": "ppyoloe/ppyoloe_plus_crn_s_80e_coco.yml",
        **_readers(_SQUARE, [{"Permute": {}}, {"PadGT": {}}], 2),
        **_rate(1e-5),
        "eval_size": _SIZE,
        "PPYOLOEHead": {"static_assigner_epoch": 1, "nms": {"keep_top_k": 10}},
    },
    "rtdetr": {
        "_BASE_": "rtdetr/rtdetr_r18vd_6x_coco.yml",
        **_readers(_SQUARE, [{"NormalizeBox": {}}, {"BboxXYXY2XYWH": {}}, {"Permute": {}}], 2),
        **_rate(1e-6),
        "eval_size": _SIZE,
        "RTDETRTransformer": {"label_noise_ratio": 0.0, "box_noise_scale": 0.0},
        "DETRPostProcess": {"num_top_queries": 10},
    },
}
"""What each job changes in the library's config."""


def write_dataset(folder):
    """Images of several sizes, in COCO's format."""
    rng, images, annotations = np.random.default_rng(0), [], []
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for number in range(_IMAGES):
        height, width = rng.integers(160, 260, 2).tolist()
        image, shapes = picture(rng, height, width)
        image.save(folder / "images" / f"{number}.png")
        images.append(
            {"id": number, "file_name": f"{number}.png", "height": height, "width": width}
        )
        for label, corners in shapes:
            low, extent = np.min(corners, 0).tolist(), np.ptp(corners, 0).tolist()
            annotations.append(
                {"id": len(annotations) + 1, "image_id": number, "category_id": label, "iscrowd": 0}
                | {"bbox": low + extent, "area": extent[0] * extent[1]}
                | {"segmentation": [np.ravel(corners).tolist()]}
            )
    categories = [{"id": label, "name": str(label)} for label in range(len(COLOURS))]
    content = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "all.json").write_text(json.dumps(content))


def prepare(paddle, model):
    """Write the data, the first weights and a config beside the two homes. Returns the config."""
    folder = paddle.home.parent
    write_dataset(folder)
    data = {"dataset_dir": str(folder), "image_dir": "images", "anno_path": "all.json"}
    config, weights = folder / f"{model}.yml", folder / f"{model}.pdparams"
    settings = MODELS[model] | {
        "_BASE_": [f"{CHECKOUT}/configs/{MODELS[model]['_BASE_']}"],
        **dict.fromkeys(["TrainDataset", "EvalDataset", "TestDataset"], data),
        **dict.fromkeys(["pretrain_weights", "weights"], str(weights)),
        "num_classes": len(COLOURS),
        "use_gpu": False,
        "log_iter": 1,
        "worker_num": 1,
        "snapshot_epoch": 100,
    }
    config.write_text(yaml.safe_dump(json.loads(json.dumps(settings))))
    if not weights.exists():
        paddle.run("python", _HERE / "first_weights.py", CHECKOUT, config, weights)
    return config


def run_tool(environment, tool, config, *arguments):
    return environment.run("python", f"{CHECKOUT}/tools/{tool}.py", "-c", config, *arguments)


def logged(log, name):
    """Each number that follows the name in a log."""
    return list(map(float, re.findall(rf" {name}: (\S+)", log)))


def run_deployed(environment, script, *arguments):
    """Run a script that makes a predictor."""
    wrapper = [_HERE / "without_memory_optim.py"] * (environment.framework == "paddle")
    return environment.run("python", *wrapper, script, *arguments)


def detections(environment, exported):
    """The rows of class, score and corners that the deployment script prints for one image."""
    image = environment.home.parent / "images" / "1.png"
    options = "--model_dir", exported, "--image_file", image, "--threshold", 0
    log = run_deployed(environment, f"{CHECKOUT}/deploy/python/infer.py", *options)
    rows = [line for line in log.splitlines() if line.startswith("class_id")]
    return np.array([re.findall(r"-?[\d.]+", row) for row in rows], float)


def timings(*environments):
    jobs = "first 8 training steps", "training step", "evaluating an image", "deployed"
    for model in MODELS:
        config = prepare(environments[0], model)
        found = zip(*(_timings(environment, config) for environment in environments))
        for job, seconds in zip(jobs, found):
            yield f"PaddleDetection's {model}, {job}", *seconds


def _timings(environment, config):
    """A step's time is the mean of the last 8, and the evaluation is the last of four."""
    steps = 16 if environment.framework == "paddle" else 48  # Paddle needs no warm-up.
    epochs = steps * MODELS[config.stem]["TrainReader"]["batch_size"] // _IMAGES
    options = f"epoch={epochs}", f"snapshot_epoch={epochs // 4}"
    log = run_tool(environment, "train", config, "--eval", "-o", *options)
    times = logged(log, "batch_cost")
    run_tool(environment, "export_model", config)
    arguments = CHECKOUT, f"output_inference/{config.stem}", config.parent / "images" / "1.png"
    deployed = logged(run_deployed(environment, _HERE / "time_deployed.py", *arguments), "seconds")
    return sum(times[:8]), np.mean(times[-8:]), 1 / logged(log, "FPS")[-1], *deployed
