"""A two-stage detector and a greedy decoder, whose control flow is plain Python."""

import numpy as np

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec
from pirjax.vision.ops import nms, roi_align
from tests.helpers import normal


class Detector(nn.Layer):
    specs = (InputSpec([None, 3, 32, 32]),)
    inputs = (
        [normal(2, 3, 32, 32)],
        [np.concatenate([np.zeros((1, 3, 32, 32), "f"), normal(3, 3, 32, 32) / 5])],
    )

    def __init__(self):
        super().__init__()
        self.backbone = nn.Sequential(nn.Conv2D(3, 8, 3, 4, 1, bias_attr=False), nn.ReLU())
        self.proposer, self.head = nn.Conv2D(8, 5, 1, bias_attr=False), nn.Linear(32, 3)
        corners = np.stack(np.meshgrid(np.arange(8), np.arange(8)), -1).reshape(-1, 2) * 4
        self.register_buffer("anchors", paddle.to_tensor(np.c_[corners, corners + 10], "float32"))

    def propose(self, raw):
        scores, boxes = raw[:, 0].sigmoid(), (self.anchors + raw[:, 1:]).clip(0, 32)
        is_likely = scores > 0.55
        if not is_likely.any():
            return paddle.zeros([0, 4])
        scores, boxes = scores[is_likely], boxes[is_likely]
        kept = nms(boxes, 0.3, scores)
        return boxes[kept[: min(len(kept), 5)]]

    def forward(self, images):
        features = self.backbone(images)
        raw = self.proposer(features).flatten(2).transpose([0, 2, 1])
        detections, counts = [], []
        for i, each in enumerate(raw):
            boxes = self.propose(each)
            counts.append(len(boxes))
            if len(boxes) == 0:
                continue
            count = paddle.to_tensor([len(boxes)], "int32")
            pooled = roi_align(features[i].unsqueeze(0), boxes, count, 2, 0.25)
            scores = nn.functional.softmax(self.head(pooled.flatten(1)))
            detections.append(paddle.concat([scores, boxes], 1))
        return paddle.concat(detections), paddle.to_tensor(counts)


class Decoder(nn.Layer):
    specs = InputSpec([1, None], "int64"), InputSpec([], "int64"), InputSpec([], "int64")
    inputs = tuple(
        [np.int64([prompt]), np.int64(limit), np.int64(end)]
        for prompt, limit, end in [
            ([1, 2, 3], 6, -1),
            ([4], 1, -1),
            *(([5, 6], 9, k) for k in range(0, 8, 2)),
        ]
    )

    def __init__(self):
        super().__init__()
        self.embedding, self.out = nn.Embedding(8, 8), nn.Linear(8, 8)
        self.blocks = nn.LayerList([nn.Linear(8, 24) for _ in range(2)])

    def step(self, tokens, caches):
        x, updated = self.embedding(tokens) * 4, []
        for block, cache in zip(self.blocks, caches or [None] * len(self.blocks)):
            q, k, v = block(x).split(3, -1)
            if cache is not None:
                k, v = paddle.concat([cache["k"], k], 1), paddle.concat([cache["v"], v], 1)
            x = x + nn.functional.softmax(paddle.matmul(q, k, transpose_y=True)) @ v
            updated.append({"k": k, "v": v})
        return self.out(x[:, -1]), updated

    def forward(self, tokens, limit, end):
        caches, produced = None, []
        for _ in range(limit):
            logits, caches = self.step(tokens, caches)
            tokens = logits.argmax(-1, keepdim=True)
            produced.append(tokens)
            if tokens.item() == end:
                break
        return paddle.concat(produced, 1), logits


def saved(kind, path):
    """Save the model, and give its eager outputs for each of its inputs."""
    paddle.seed(3)
    model = kind()
    paddle.jit.save(model, path, kind.specs)
    return [[y.numpy() for y in model(*map(paddle.to_tensor, each))] for each in kind.inputs]
