"""A data parallel script for Paddle and pirjax alike. It writes the whole batches' losses."""

import json
import sys
from pathlib import Path

import numpy as np
import paddle
import paddle.distributed as dist
from paddle import nn


class Points(paddle.io.Dataset):
    def __init__(self):
        self.x = np.random.default_rng(0).standard_normal((32, 4)).astype("float32")

    def __len__(self):
        return len(self.x)

    def __getitem__(self, index):
        return self.x[index], np.sin(self.x[index, :1])


dist.init_parallel_env()
rank, size = dist.get_rank(), dist.get_world_size()
model, generator = (
    nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 1)),
    np.random.default_rng(rank),
)
for parameter in model.parameters():  # The first process's weights must win.
    parameter.set_value(generator.standard_normal(parameter.shape).astype("float32"))
model = paddle.DataParallel(model)
optimizer = paddle.optimizer.Momentum(0.02, parameters=model.parameters())
sampler = paddle.io.DistributedBatchSampler(Points(), 8 // size, shuffle=True)
losses = []
for epoch in range(3):
    sampler.set_epoch(epoch)
    for step, (x, y) in enumerate(paddle.io.DataLoader(Points(), batch_sampler=sampler)):
        if step % 2 == 0:
            with model.no_sync():
                loss = nn.functional.mse_loss(model(x), y)
                loss.backward()
        else:
            loss = nn.functional.mse_loss(model(x), y)
            loss.backward()
            optimizer.step()
            optimizer.clear_grad()
        if size > 1:
            dist.all_reduce(loss)
        losses.append(float(loss) / size)
if rank == 0:
    Path(sys.argv[1]).write_text(json.dumps({"losses": losses, "keys": list(model.state_dict())}))
