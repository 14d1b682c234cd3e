"""Models that Paddle 2 writes through its own API. Each function also runs what it wrote."""

import numpy as np

from tests.oracle.legacy.paddle_side import pack, unpack


def scripted(paddle, prefix, inputs):
    """Python's own branches, loops and lists, as `jit.save` rewrites them."""

    class Network(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.cell, self.norm = paddle.nn.Linear(3, 3), paddle.nn.BatchNorm1D(3)

        def forward(self, x):
            x, rows = self.norm(x), []
            for i in range(paddle.shape(x)[0]):
                row = self.cell(x[i : i + 1])
                if row.sum() > 0:
                    row = row * 2
                rows.append(row)
            joined = paddle.concat(rows)
            kept = paddle.masked_select(joined, joined > 1)
            if paddle.shape(kept)[0] == 0:
                kept = paddle.full([1], -1.0)
            return joined, kept, rows[-1]

    paddle.seed(0)
    model = Network()
    model.eval()
    paddle.jit.save(model, prefix, [paddle.static.InputSpec([None, 3])])
    results = [model(paddle.to_tensor(unpack(x))) for x in inputs]
    return [[pack(y.numpy()) for y in outputs] for outputs in results]


def trained(paddle, folder, batches):
    """For each optimizer: save a classifier's training program, then train it."""
    paddle.enable_static()
    static, results = paddle.static, {}
    for name in ("SGD", "Momentum", "Adam"):
        main, startup = static.Program(), static.Program()
        with static.program_guard(main, startup), paddle.utils.unique_name.guard():
            x, label = static.data("x", [None, 2, 3]), static.data("label", [None, 1], "int64")
            hidden = static.nn.fc(x, 5, num_flatten_dims=2, activation="tanh")
            loss = paddle.nn.functional.cross_entropy(static.nn.fc(hidden, 3), label)
            getattr(paddle.optimizer, name)(0.1).minimize(loss)
        executor, scope = static.Executor(), static.Scope()
        with static.scope_guard(scope):
            executor.run(startup)
            static.save(main, f"{folder}/{name}")
            feeds = [{"x": unpack(x), "label": unpack(y)} for x, y in batches]
            losses = [pack(executor.run(main, feed, [loss])[0]) for feed in feeds]
        weights = {
            p.name: pack(np.array(scope.find_var(p.name).get_tensor()))
            for p in main.all_parameters()
        }
        results[name] = loss.name, losses, weights
    return results
