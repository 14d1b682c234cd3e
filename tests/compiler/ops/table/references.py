"""Plain NumPy loops for the image ops. They share no code and no method with the lowerings."""

import math
from itertools import product

import numpy as np


def conv2d(x, w, strides=(1, 1), pads=(0, 0, 0, 0), dilations=(1, 1), groups=1):
    x = np.pad(x, [(0, 0), (0, 0), pads[:2], pads[2:]])
    extents = [(k - 1) * d + 1 for k, d in zip(w.shape[2:], dilations)]
    patches = np.lib.stride_tricks.sliding_window_view(x, extents, (2, 3))
    patches = patches[:, :, :: strides[0], :: strides[1], :: dilations[0], :: dilations[1]]
    parts = zip(np.split(patches, groups, 1), np.split(w, groups))
    return np.concatenate([np.einsum("nchwij,ocij->nohw", p, f) for p, f in parts], 1)


def conv2d_transpose(x, w, size, strides=(1, 1), pads=(0, 0), dilations=(1, 1), groups=1):
    out = np.zeros((x.shape[0], w.shape[1] * groups, *size), x.dtype)
    for y, z, i, j in product(*map(range, (*x.shape[2:], *w.shape[2:]))):
        row = y * strides[0] + i * dilations[0] - pads[0]
        column = z * strides[1] + j * dilations[1] - pads[1]
        if 0 <= row < size[0] and 0 <= column < size[1]:
            parts = zip(np.split(x[:, :, y, z], groups, 1), np.split(w[:, :, i, j], groups))
            out[:, :, row, column] += np.concatenate([a @ b for a, b in parts], 1)
    return out


def pool(reduce, x, rows, columns):
    """`rows` and `columns` list each window's (start, stop)."""
    cells = [[reduce(x[:, :, a:b, c:d], axis=(2, 3)) for c, d in columns] for a, b in rows]
    return np.array(cells).transpose(2, 3, 0, 1)


def resize(x, rows, columns):
    """Sample linearly at these source coordinates."""
    for axis, where in (2, rows), (3, columns):
        x = np.apply_along_axis(lambda v, at=where: np.interp(at, np.arange(len(v)), v), axis, x)
    return x.astype(np.float32)


def normalize(x, mean, variance, scale=1, bias=0):
    return (x - mean) / np.sqrt(variance + 1e-5) * scale + bias


def _images(boxes, boxes_num):
    return (
        np.repeat(np.arange(len(boxes_num)), boxes_num)
        if boxes_num is not None
        else [0] * len(boxes)
    )


def _bilinear(plane, y, x):
    height, width = plane.shape[1:]
    if not (-1 <= y <= height and -1 <= x <= width):
        return 0
    y, x = min(max(y, 0), height - 1), min(max(x, 0), width - 1)
    top, left = int(y), int(x)
    bottom, right = min(top + 1, height - 1), min(left + 1, width - 1)
    dy, dx = y - top, x - left
    upper = plane[:, top, left] * (1 - dx) + plane[:, top, right] * dx
    lower = plane[:, bottom, left] * (1 - dx) + plane[:, bottom, right] * dx
    return upper * (1 - dy) + lower * dy


def roi_align(x, boxes, boxes_num, bins, scale=1.0, ratio=-1, aligned=False):
    out = np.zeros((len(boxes), x.shape[1], *bins))
    for number, (box, image) in enumerate(zip(boxes.astype(float), _images(boxes, boxes_num))):
        x1, y1, x2, y2 = box * scale - 0.5 * aligned
        h, w = (side if aligned else max(side, 1) for side in (y2 - y1, x2 - x1))
        gh, gw = (ratio, ratio) if ratio > 0 else (math.ceil(h / bins[0]), math.ceil(w / bins[1]))
        for i, j, a, b in product(*map(range, (*bins, gh, gw))):
            y = y1 + h / bins[0] * (i + (a + 0.5) / gh)
            z = x1 + w / bins[1] * (j + (b + 0.5) / gw)
            out[number, :, i, j] += _bilinear(x[image].astype(float), y, z) / (gh * gw)
    return out.astype(x.dtype)


def roi_pool(x, boxes, boxes_num, bins, scale=1.0):
    out = np.zeros((len(boxes), x.shape[1], *bins), x.dtype)
    where = np.full(out.shape, -1, np.int64)
    height, width = x.shape[2:]

    def span(start, end, count, index, limit):
        step = np.float32(max(end - start + 1, 1)) / np.float32(count)
        edges = math.floor(index * step), math.ceil((index + 1) * step)
        return [min(max(start + edge, 0), limit) for edge in edges]

    for number, (box, image) in enumerate(zip(boxes, _images(boxes, boxes_num))):
        x1, y1, x2, y2 = (int(math.copysign(math.floor(abs(v) + 0.5), v)) for v in box * scale)
        for i, j in product(*map(range, bins)):
            (top, bottom), (left, right) = (
                span(y1, y2, bins[0], i, height),
                span(x1, x2, bins[1], j, width),
            )
            if top < bottom and left < right:
                patch = x[image, :, top:bottom, left:right].reshape(x.shape[1], -1)
                rows, columns = np.divmod(patch.argmax(1), right - left)
                out[number, :, i, j], where[number, :, i, j] = (
                    patch.max(1),
                    (top + rows) * width + left + columns,
                )
    return out, where
