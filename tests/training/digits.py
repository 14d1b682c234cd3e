"""An ordinary training script, which runs under Paddle and under pirjax."""

import numpy as np
import pytest

from tests.helpers import normal


def split():
    """scikit-learn's handwritten digits: 1400 to train on, and 397 held out."""
    digits = pytest.importorskip("sklearn.datasets").load_digits()
    order = np.random.default_rng(0).permutation(1797)
    images, labels = np.float32(digits.images[order, None] / 16), digits.target[order]
    return (images[:1400], labels[:1400]), (images[1400:], labels[1400:])


def train(paddle, epochs, compiled=False):
    """Returns the loss of each step, and the accuracy on the held-out digits."""
    nn, (training, held_out) = paddle.nn, split()
    paddle.set_device("cpu")
    model = nn.Sequential(
        nn.Conv2D(1, 16, 3, padding=1, bias_attr=False),
        nn.BatchNorm2D(16),
        nn.ReLU(),
        nn.Conv2D(16, 32, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2D(2),
        nn.Flatten(),
        nn.Linear(512, 10),
    )
    for weight in model.parameters():
        if weight.ndim > 1:
            weight.set_value(normal(*weight.shape) / 10)
    schedule = paddle.optimizer.lr.StepDecay(0.05, step_size=3, gamma=0.3)
    optimizer = paddle.optimizer.Momentum(
        schedule,
        parameters=model.parameters(),
        weight_decay=paddle.regularizer.L2Decay(1e-4),
        grad_clip=nn.ClipGradByGlobalNorm(2.0),
    )

    class Digits(paddle.io.Dataset):
        def __getitem__(self, position):
            return training[0][position], training[1][position]

        def __len__(self):
            return len(training[0])

    def step(images, labels):
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    step = paddle.jit.to_static(step, full_graph=True) if compiled else step
    losses = []
    for _ in range(epochs):
        losses += [float(step(*batch)) for batch in paddle.io.DataLoader(Digits(), batch_size=50)]
        schedule.step()
    model.eval()
    guesses = model(paddle.to_tensor(held_out[0])).argmax(1).numpy()
    return np.float32(losses), float(np.mean(guesses == held_out[1]))
