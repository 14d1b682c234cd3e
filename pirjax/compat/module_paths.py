"""Imports Paddle's internal modules, which makes them attributes of their packages.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

import pirjax.base
import pirjax.base.core
import pirjax.base.data_feeder
import pirjax.base.framework
import pirjax.base.param_attr
import pirjax.framework.core
import pirjax.framework.io
import pirjax.framework.random
import pirjax.jit.api
import pirjax.nn.functional.activation
import pirjax.nn.functional.common
import pirjax.nn.functional.conv
import pirjax.nn.functional.input
import pirjax.nn.functional.loss
import pirjax.nn.functional.norm
import pirjax.nn.functional.pooling
import pirjax.nn.functional.vision
import pirjax.nn.layer.activation
import pirjax.nn.layer.common
import pirjax.nn.layer.container
import pirjax.nn.layer.conv
import pirjax.nn.layer.layers
import pirjax.nn.layer.loss
import pirjax.nn.layer.norm
import pirjax.nn.layer.pooling
import pirjax.optimizer.adadelta
import pirjax.optimizer.adagrad
import pirjax.optimizer.adam
import pirjax.optimizer.adamax
import pirjax.optimizer.adamw
import pirjax.optimizer.asgd
import pirjax.optimizer.lamb
import pirjax.optimizer.momentum
import pirjax.optimizer.nadam
import pirjax.optimizer.optimizer
import pirjax.optimizer.radam
import pirjax.optimizer.rmsprop
import pirjax.optimizer.rprop
import pirjax.optimizer.sgd
import pirjax.tensor.attribute
import pirjax.tensor.creation
import pirjax.tensor.linalg
import pirjax.tensor.logic
import pirjax.tensor.manipulation
import pirjax.tensor.math
import pirjax.tensor.random
import pirjax.tensor.search
import pirjax.tensor.stat  # noqa: F401
