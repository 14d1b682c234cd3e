"""Rows for the optimizers' steps."""

from pirjax.testing import OpCase as Row
from tests.helpers import f32

PARAM, GRAD, RATE = f32([1, 2]), f32([4, -2]), f32([0.5])
# From moments of 0, Adam's first step has the length of the learning rate.
ADAM = [PARAM, GRAD, RATE, 0 * PARAM, 0 * PARAM, None, f32([0.5]), f32([0.75])]
BETAS = {"beta1": 0.5, "beta2": 0.75}
STATE = f32([2, -1]), f32([4, 1]), None, f32([0.25]), f32([0.5625]), None

ROWS = [
    Row("clip_by_norm", [f32([3, -4])], {"max_norm": 2.5}, f32([1.5, -2])),
    Row("sgd_", [PARAM, RATE, GRAD], want=(f32([-1, 3]), None)),
    Row("momentum_", [PARAM, GRAD, f32([4, 0]), RATE], {"mu": 0.5}, (f32([-2, 3]), f32([6, -2]))),
    Row("adam_", ADAM, BETAS, (f32([0.5, 2.5]), *STATE)),
    Row("adamw_", ADAM, {**BETAS, "coeff": 0.5, "with_decay": True}, (f32([0.25, 2]), *STATE)),
]
