"""Subclasses and changed attributes, as in Paddle's model libraries, for Paddle and for pirjax."""

import numpy as np

from tests.optimizer.training import BATCHES, make_optimizer, make_parameters, training_step

CHANGES = """
Momentum(0.05, parameters=ps, weight_decay=0.1) | o._momentum = 0.2; o._regularization_coeff = 0.9
Momentum(0.05, parameters=ps) | o._use_nesterov = True; w.regularizer = paddle.regularizer.L2Decay(0.7)
Momentum(0.05, parameters=groups(momentum=0.3)) | o._param_groups[1]["momentum"] = 0.99
SGD(0.1, ps, L1Decay(0.1)) | o.regularization._coeff = 0.9; w.optimize_attr["learning_rate"] = 3.0
SGD(0.1, ps) | o.regularization = paddle.regularizer.L2Decay(0.5); b.regularizer._coeff = 2.0
SGD(0.1, ps) | o._grad_clip = paddle.nn.ClipGradByValue(0.05)
SGD(0.1, ps, None, nn.ClipGradByGlobalNorm(9.0)) | o._grad_clip.clip_norm = 0.1; b.need_clip = True
SGD(0.1, ps) | o._param_groups.pop(0)
Adam(0.1, parameters=ps) | o._beta1 = 0.1; o._beta2 = 0.5; o._epsilon = 0.3
Adam(0.1, parameters=ps) | o._parameter_list = [b]
Adam(0.1, parameters=ps) | o._set_auxiliary_var("found_inf", True)
Adam(0.1, parameters=groups()) | o._default_dict["beta1"] = 0.1; del o._param_groups[0]["params"][1]
AdamW(0.1, parameters=ps) | o._weight_decay = 0.9; o._apply_decay_param_fun = lambda n: n[-1] == "w"
AdamW(0.1, parameters=groups()) | o._param_groups[1]["weight_decay"] += 0.8
RMSProp(0.02, parameters=ps) | o._rho = 0.5; o._momentum = 0.7; o._centered = True
Lamb(0.05, parameters=ps) | o._lamb_weight_decay = 0.0; o._beta1 = 0.2
""".strip().splitlines()


def subclasses(paddle):
    optimizers = paddle.optimizer

    class Lion(optimizers.Optimizer):
        """An optimizer of its own, with accumulators and a setting for groups."""

        def __init__(self, parameters):
            super().__init__(0.05, parameters, 0.1, name="own")
            self._beta = 0.8

        def _update_param_group(self, parameters):
            self._beta = parameters.get("beta", 0.8)
            return parameters["params"]

        def _create_accumulators(self, block, parameters):
            assert isinstance(block, (paddle.base.framework.Block, paddle.pir.Block))
            if isinstance(parameters, dict):
                parameters = self._update_param_group(parameters)
            for param in parameters:
                self._add_accumulator("mean", param, fill_value=0.25)

        def _append_optimize_op(self, block, pair):
            param, grad = pair = self._update_param_group(pair) if isinstance(pair, dict) else pair
            mean = self._get_accumulator("mean", param)
            paddle.assign(mean * self._beta + grad * (1 - self._beta), mean)
            param.subtract_(self._create_param_lr(pair) * mean.tanh())

    class Layerwise(optimizers.AdamW):
        def _append_optimize_op(self, block, pair):
            settings = pair[0].optimize_attr
            before = settings["learning_rate"]
            settings["learning_rate"] *= 0.5 ** pair[0].ndim
            super()._append_optimize_op(block, pair)
            settings["learning_rate"] = before

    class Warmed(optimizers.Adam):
        def _add_moments_pows(self, p):
            kinds = paddle.base.core.VarDesc.VarType
            self._add_accumulator(
                self._moment2_acc_str, p, kinds.FP32, 4.0, type=kinds.DENSE_TENSOR, device="cpu"
            )
            super()._add_moments_pows(p)

        def _create_param_lr(self, pair):
            return super()._create_param_lr(pair) * (1 + pair[0].ndim)

    class Shrinking(optimizers.Momentum):
        def _create_regularization_of_grad(self, param, grad, regularization=None):
            return grad + param * param

        def _finish_update(self, block, pairs):
            for param, _ in pairs:
                self._get_accumulator(self._velocity_acc_str, param).scale_(0.5)

    class Counting(optimizers.SGD):
        steps = 0

        def step(self):
            self.steps += 1
            super().step()

        def _apply_optimize(self, loss, startup_program, params_grads, param_group_idx=0):
            scaled = [(param, grad / self.steps) for param, grad in params_grads]
            super()._apply_optimize(loss, startup_program, scaled, param_group_idx)

    class Halving(paddle.nn.ClipGradByNorm):
        def _dygraph_clip(self, pairs):
            return [(param, grad / 2) for param, grad in super()._dygraph_clip(pairs)[:2]]

    class Cubic(paddle.regularizer.WeightDecayRegularizer):
        def __call__(self, param, grad, block):
            return param**3

        def __str__(self):
            return "cubic"

    return {
        "own": Lion,
        "own groups": lambda ps: Lion([{"params": ps[:1], "beta": 0.1}, {"params": ps[1:]}]),
        "wrapped update": lambda ps: Layerwise(0.1, parameters=ps),
        "accumulators and rate": lambda ps: Warmed(0.1, parameters=ps),
        "penalty and finish": lambda ps: Shrinking(0.05, parameters=ps),
        "python state": lambda ps: Counting(0.1, ps),
        "clip and regularizer": lambda ps: optimizers.SGD(0.1, ps, Cubic(), Halving(0.3)),
    }


def train(paddle, case, prefix, compiles=False):
    """The weights and the state after four steps. A change is made after the second."""
    params = make_parameters(paddle, prefix)
    source, _, change = case.partition(" | ")
    if change:
        optimizer = make_optimizer(paddle, source, params)
    else:
        optimizer = subclasses(paddle)[case](params)
    step = training_step(optimizer, params)
    step = paddle.jit.to_static(step, full_graph=True) if compiles else step
    for count, x in enumerate(BATCHES[:4]):
        if count == 2:
            exec(change, {"paddle": paddle, "o": optimizer, "w": params[0], "b": params[1]})
        step(paddle.to_tensor(x))
    state = {key.partition(".")[2]: x for key, x in optimizer.state_dict().items()}
    return {key: x.numpy() for key, x in (dict(zip("wbs", params)) | state).items()}


LOOKUPS = {
    "sparse": {},
    "dense": {"sparse": False},
    "padding": {"padding_idx": 1},
    "tied": {"is_tied": True},
    "amsgrad and clip": {"clips": True},
}


def train_lazily(paddle, compiles=False, sparse=True, padding_idx=None, is_tied=False, clips=False):
    """An embedding's table. The last step looks up a row, but gives it a gradient of 0."""
    values = np.linspace(1, 2, 10, dtype="float32").reshape(5, 2)
    table = paddle.create_parameter([5, 2], "float32")
    table.set_value(values)
    clip = paddle.nn.ClipGradByGlobalNorm(0.5) if clips else None
    optimizer = paddle.optimizer.Adam(
        0.1, parameters=[table], grad_clip=clip, lazy_mode=True, amsgrad=clips
    )

    def step(ids, weights):
        for half in slice(1), slice(1, 2):
            rows = paddle.nn.functional.embedding(ids[half], table, padding_idx, sparse=sparse)
            loss = (rows * rows * weights[half]).sum()
            (loss + table[4].sum() if is_tied else loss).backward()
        optimizer.step()
        optimizer.clear_grad()

    step = paddle.jit.to_static(step, full_graph=True) if compiles else step
    for ids, last in ([0, 1], 1.0), ([2, 2], 1.0), ([3, 1], 1.0), ([2, 0], 0.0):
        step(paddle.to_tensor(ids), paddle.to_tensor([1.0, last]))
    return table.numpy()
