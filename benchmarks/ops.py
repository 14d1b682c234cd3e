"""Single layers beside Paddle's: `python -m benchmarks.ops [NAME...]`.

Paddle runs eagerly, and pirjax runs the same Python under `to_static`; the results must agree.
Images are channels-first, so pirjax's time includes changing their layout, as in a network it would
not. Without Paddle, only pirjax is timed.
"""

import sys
from functools import partial

import numpy as np

from benchmarks.networks import normal, seeded
from benchmarks.timing import in_turns, machine, median_seconds, ms, print_head, print_row, ratio
from tests.oracle.runner import has_paddle, in_paddle


def boxes(count):
    corners = np.abs(normal(count, 2)) * 200
    return np.hstack([corners, corners + 20 + np.abs(normal(2, count).T) * 60])


def recurrent(paddle, kind):
    layer = seeded(
        getattr(paddle.nn, kind)(
            256,
            256,
            2,
            direction="bidirect",
            bias_ih_attr=zeros(paddle),
            bias_hh_attr=zeros(paddle),
        )
    )
    layer.eval()
    return lambda x: layer(x)[0]


def zeros(paddle):
    return paddle.ParamAttr(initializer=paddle.nn.initializer.Constant(0))


def detections(paddle, boxes, scores):
    return paddle._C_ops.multiclass_nms3(boxes, scores, None, 0.05, 1000, 100, 0.5, False, 1, -1)[0]


def cases(paddle):
    """For each name, a function and its operands' values."""
    F, image = paddle.nn.functional, normal(1, 96, 80, 80)
    return {
        "depthwise 5×5, 96×80×80": (
            partial(F.conv2d, padding=2, groups=96),
            image,
            normal(96, 1, 5, 5),
        ),
        "pointwise, 96×80×80 to 192": (F.conv2d, image, normal(192, 96, 1, 1)),
        "3×3, 96×80×80 to 96": (partial(F.conv2d, padding=1), image, normal(96, 96, 3, 3)),
        "transposed 2×2, stride 2, to 48": (
            partial(F.conv2d_transpose, stride=2),
            image,
            normal(96, 48, 2, 2),
        ),
        "transposed 4×4, stride 2, to 48": (
            partial(F.conv2d_transpose, stride=2, padding=1),
            image,
            normal(96, 48, 4, 4),
        ),
        "max pool 3×3, stride 2": (lambda x: F.max_pool2d(x, 3, 2, 1), image),
        "average pool 3×3, stride 2": (lambda x: F.avg_pool2d(x, 3, 2, 1), image),
        "global average pool": (lambda x: F.adaptive_avg_pool2d(x, 1), image),
        "nearest, 2×": (partial(F.interpolate, scale_factor=2), image),
        "bilinear, 2×": (partial(F.interpolate, scale_factor=2, mode="bilinear"), image),
        "attention, 8×256×8×64": (F.scaled_dot_product_attention, *normal(3, 8, 256, 8, 64)),
        "LSTM, 2 layers both ways, 8×100×256": (recurrent(paddle, "LSTM"), normal(8, 100, 256)),
        "GRU, the same": (recurrent(paddle, "GRU"), normal(8, 100, 256)),
        "nms, 3000 boxes": (partial(paddle.vision.ops.nms, iou_threshold=0.5), boxes(3000)),
        "multiclass_nms3, 8400 boxes, 80 classes": (
            partial(detections, paddle),
            boxes(8400)[None],
            1 / (1 + np.exp(6 - normal(1, 80, 8400))),
        ),
    }


def prepared(paddle, names, compile):
    for name, (function, *arrays) in cases(paddle).items():
        if name in names:
            yield partial(compile(function), *map(paddle.to_tensor, arrays))


def measure_paddle(paddle, names):
    with paddle.no_grad():
        calls = prepared(paddle, names, lambda function: function)
        return [(min(median_seconds(call) for _ in range(3)), call().numpy()) for call in calls]


def main(wanted):
    import pirjax

    names = [name for name in cases(pirjax) if not wanted or any(part in name for part in wanted)]
    theirs = in_paddle(measure_paddle, names) if has_paddle() else [(None, None)] * len(names)
    print(machine())
    print_head("Layer", "pirjax, ms", "Paddle, ms", "Speed")
    calls = prepared(
        pirjax, names, lambda f: pirjax.jit.to_static(lambda *x: f(*x), full_graph=True)
    )
    with pirjax.no_grad():
        for name, call, (seconds, want) in zip(names, calls, theirs):
            if want is not None:
                np.testing.assert_allclose(call().numpy(), want, atol=1e-3, rtol=1e-3, err_msg=name)
            (ours,) = in_turns(partial(median_seconds, partial(finished, call)))
            print_row(name, ms(ours), ms(seconds), ratio(seconds, ours))


def finished(call):
    return call().payload.block_until_ready()


if __name__ == "__main__":
    main(sys.argv[1:])
