"""The networks that are timed. Each takes the library, so that Paddle runs the same code."""

import numpy as np

STAGES = ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2))
"""ResNet-50's widths, numbers of blocks, and first strides."""
WIDTH, HEADS = 256, 8


def resnet50(paddle):
    nn = paddle.nn

    def unit(inputs, outputs, size, stride=1):
        convolution = nn.Conv2D(inputs, outputs, size, stride, size // 2, bias_attr=False)
        return convolution, nn.BatchNorm2D(outputs)

    class Bottleneck(nn.Layer):
        def __init__(self, inputs, width, stride):
            super().__init__()
            self.body = nn.Sequential(
                *(*unit(inputs, width, 1), nn.ReLU()),
                *(*unit(width, width, 3, stride), nn.ReLU()),
                *unit(width, 4 * width, 1),
            )
            keeps_shape = inputs == 4 * width
            self.skip = nn.Sequential(*(() if keeps_shape else unit(inputs, 4 * width, 1, stride)))

        def forward(self, x):
            return nn.functional.relu(self.body(x) + self.skip(x))

    layers, inputs = [*unit(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2D(3, 2, 1)], 64
    for width, count, stride in STAGES:
        for number in range(count):
            layers.append(Bottleneck(inputs, width, 1 if number else stride))
            inputs = 4 * width
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(inputs, 1000))


def small_cnn(paddle):
    nn = paddle.nn
    return nn.Sequential(
        *(nn.Conv2D(3, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2)),
        *(nn.Conv2D(32, 64, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2)),
        *(nn.Flatten(), nn.Linear(64 * 8 * 8, 128), nn.ReLU(), nn.Linear(128, 10)),
    )


def transformer_block(paddle):
    return paddle.nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, dropout=0.0)


def transformer(paddle, layers, width, heads):
    block = paddle.nn.TransformerEncoderLayer(width, heads, 4 * width, dropout=0.0)
    return paddle.nn.TransformerEncoder(block, layers)


def adam_step(paddle, network, rate):
    """A function that takes one step toward a target, and gives the loss before it."""
    optimizer = paddle.optimizer.Adam(rate, parameters=network.parameters())

    def step(x, target):
        loss = paddle.nn.functional.mse_loss(network(x), target)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    return step


def seeded(network):
    """The network with weights that are the same in either library."""
    rng = np.random.default_rng(0)
    for weight in network.parameters():
        if len(weight.shape) > 1:
            fan_in = np.prod(weight.shape[1:]) if len(weight.shape) == 4 else weight.shape[0]
            weight.set_value(
                rng.standard_normal(weight.shape, np.float32) / np.float32(fan_in**0.5)
            )
    return network


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)
