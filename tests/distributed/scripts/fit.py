"""`Model` in two processes gives what a plain loop does with the joint batches."""

import numpy as np

import pirjax as paddle
from pirjax import nn

x = paddle.to_tensor(np.random.RandomState(0).randn(8, 4), "float32")
label = x[:, :2].argmax(1, keepdim=True)
paddle.seed(paddle.distributed.ParallelEnv().rank)
model, plain, loss = paddle.Model(nn.Linear(4, 2)), nn.Linear(4, 2), nn.CrossEntropyLoss()
plain.set_state_dict(model.network.state_dict())

model.prepare(paddle.optimizer.SGD(0.1, model.parameters()), loss, paddle.metric.Accuracy())
data, odd = paddle.io.TensorDataset([x, label]), paddle.io.TensorDataset([x[:7], label[:7]])
model.fit(data, odd, batch_size=2, shuffle=False)

optimizer = paddle.optimizer.SGD(0.1, plain.parameters())
for batch in slice(0, 4), slice(4, 8):
    loss(plain(x[batch]), label[batch]).backward()
    optimizer.step()
    optimizer.clear_grad()

logits, found = plain(x[:7]), model.evaluate(odd, 2)
[predicted] = model.predict(odd, 2, stack_outputs=True)
np.testing.assert_allclose(predicted, logits.numpy(), atol=1e-6)
np.testing.assert_allclose(found["loss"], [loss(logits[4:], label[4:7]).item()], atol=1e-6)
np.testing.assert_allclose(found["acc"], paddle.metric.accuracy(logits, label[:7]), atol=1e-6)
