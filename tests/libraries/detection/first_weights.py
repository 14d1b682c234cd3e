"""Saves a model's seeded first weights: `first_weights.py CHECKOUT CONFIG FILE`."""

import sys

import paddle

checkout, config, target = sys.argv[1:]
sys.path.insert(0, checkout)
from ppdet.core.workspace import create, load_config  # noqa: E402

paddle.seed(0)
model = create(load_config(config).architecture)
for name, weight in model.named_parameters():
    if name.endswith("branch2c.norm.weight"):  # Or an untrained ResNet's frozen norms overflow.
        weight.set_value(0.2 * weight)
    elif weight.ndim > 1 and not weight.numpy().any():  # Equal scores would be ranked arbitrarily.
        weight.set_value(0.02 * paddle.randn(weight.shape))
paddle.save(model.state_dict(), target)
