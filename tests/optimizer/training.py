"""A small problem, and ways to train it that run under Paddle and under pirjax."""

import numpy as np

from tests.helpers import normal

STEPS = 8
BATCHES = [normal(5, 3, seed=step) for step in range(STEPS)]

OPTIMIZERS = """
SGD(0.1, ps, weight_decay=0.1)
SGD(lr.StepDecay(0.1, 2, 0.5), ps, L1Decay(0.05), nn.ClipGradByValue(0.3, -0.1))
SGD(0.1, groups(), 0.1, nn.ClipGradByGlobalNorm(0.5))
SGD(0.1, groups(learning_rate=0.3, weight_decay=L1Decay(0.2), grad_clip=nn.ClipGradByNorm(0.1)))
Momentum(0.05, parameters=ps, weight_decay=0.1, grad_clip=nn.ClipGradByNorm(0.7))
Momentum(lr.CosineAnnealingDecay(0.05, 5), 0.7, ps, True, L2Decay(0.2), name="m")
Momentum(0.05, 0.8, groups(momentum=0.3, use_nesterov=True, weight_decay=None), weight_decay=0.3)
Momentum(0.05, parameters=ps, weight_decay=L1Decay(0.1), use_multi_tensor=True)
Adam(0.1, parameters=ps, weight_decay=0.1, grad_clip=nn.ClipGradByGlobalNorm(0.5))
Adam(lr.LinearWarmup(lr.ExponentialDecay(0.1, 0.8), 2, 0.0, 0.1), 0.7, 0.5, 0.01, ps, amsgrad=True)
Adam(0.1, parameters=groups(beta1=0.5, beta2=0.8, epsilon=0.1, weight_decay=0.2), lazy_mode=True)
Adam(0.1, paddle.to_tensor([0.8]), paddle.to_tensor(0.99), parameters=ps)
AdamW(0.1, parameters=ps, weight_decay=0.3, apply_decay_param_fun=lambda name: name[-1] != "s")
AdamW(lr.NoamDecay(16, 3), 0.8, 0.6, parameters=groups(weight_decay=0.5, learning_rate=0.5), amsgrad=True)
Adagrad(0.1, 0.01, ps, 0.1, initial_accumulator_value=0.5)
Adagrad(0.1, parameters=groups(epsilon=0.5, initial_accumulator_value=2.0))
Adadelta(lr.StepDecay(2.0, 3), 0.01, 0.8, groups(rho=0.5), 0.1)
Adamax(0.1, 0.8, 0.7, 0.01, groups(beta1=0.5), 0.1)
Adamax(0.1, paddle.to_tensor(0.8), parameters=ps)
RMSProp(0.02, parameters=ps, weight_decay=0.1)
RMSProp(0.02, 0.8, 0.01, 0.5, True, groups(centered=False, momentum=0.2))
Lamb(0.05, 0.1, parameters=ps, exclude_from_weight_decay_fn=lambda p: p.ndim == 1)
Lamb(0.05, 0.0, 0.8, 0.9, 0.01, groups(lamb_weight_decay=0.2), always_adapt=True)
NAdam(0.05, parameters=ps, weight_decay=0.1)
NAdam(0.05, 0.8, 0.9, 0.01, 2.0, groups(momentum_decay=0.5))
RAdam(0.05, parameters=ps, weight_decay=0.1)
RAdam(0.05, 0.8, 0.9, 0.01, groups(beta2=0.6))
Rprop(0.1, (0.02, 0.15), ps, (0.4, 1.3))
ASGD(0.05, 3, ps, 0.1)
""".strip().splitlines()


def make_parameters(paddle, prefix, dtype="float32"):
    """A matrix, a vector with settings of its own, and a 0-D tensor."""
    own = {"learning_rate": 0.5, "regularizer": paddle.regularizer.L1Decay(0.3), "need_clip": False}
    params = []
    for letter, shape, settings in (("w", [3, 2], {}), ("b", [2], own), ("s", [], {})):
        values = normal(*shape, seed=9).astype(dtype)
        initializer = paddle.nn.initializer.Assign(values)
        attr = paddle.ParamAttr(f"{prefix}.{letter}", initializer, **settings)
        params.append(paddle.create_parameter(shape, dtype, attr=attr))
    return params


def make_optimizer(paddle, source, params):
    def groups(**settings):
        return [{"params": params[1:]}, {"params": params[:1], **settings}]

    scope = {"paddle": paddle, "nn": paddle.nn, "ps": params, "groups": groups}
    return eval(source, vars(paddle.regularizer) | vars(paddle.optimizer) | scope)


def loss_of(params, x):
    w, b, s = params
    return ((x.astype(w.dtype).matmul(w) + b).tanh() * s - 0.5).square().sum()


def training_step(optimizer, params):
    def step(x):
        loss = loss_of(params, x)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    return step


def train(paddle, optimizer, step, batches=BATCHES):
    """The losses. The schedule advances after each step."""
    losses = []
    for x in batches:
        losses.append(float(step(x)))
        if isinstance(optimizer._learning_rate, paddle.optimizer.lr.LRScheduler):
            optimizer._learning_rate.step()
    return np.array(losses)


def train_eagerly(paddle, optimizer, params, batches=BATCHES):
    step = training_step(optimizer, params)
    return train(paddle, optimizer, lambda x: step(paddle.to_tensor(x)), batches)


def train_statically(paddle, source, prefix):
    paddle.enable_static()
    try:
        main, startup = paddle.static.Program(), paddle.static.Program()
        with paddle.static.program_guard(main, startup):
            loss = loss_of(make_parameters(paddle, prefix), paddle.static.data("x", [None, 3]))
            optimizer = make_optimizer(paddle, source, None)
            optimizer.minimize(loss)
        executor = paddle.static.Executor()
        executor.run(startup)
        return train(paddle, optimizer, lambda x: executor.run(main, {"x": x}, [loss])[0])
    finally:
        paddle.disable_static()
