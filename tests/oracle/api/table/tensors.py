"""Tensor's own methods and attributes, views and their layouts, element types and devices."""

import copy

import numpy as np

from tests.helpers import normal
from tests.oracle.api.case import marked

ARRAYS = {"big": normal(12, 100) * 40, "odd": np.array([np.nan, np.inf, -2.0, 1e-9, 1e20])}
LINES = """
[i.float(), i.double(), m.long(), m.bool(), j.char(), j.short(), m.cfloat(), m.half(), j.type_as(d)]
[m.to("float64"), m.to(d), m.to("cpu", paddle.int32), m.to(dtype=paddle.double, copy=True), m.cpu(), m.data, m.value()]
[m.new_zeros(2, 3), i.new_ones([j0]), m.new_full([2], 3, dtype="int32"), m.new_empty([0, 2])]
[h.element_size(), z.itemsize, x.ndimension(), z.is_complex(), h.is_floating_point(), b.is_integer(), paddle.is_integer(j), x.is_cuda, x.device, x.get_device()]
x.reshape([x.size(0), x.size // x.shape[0]]); x.reshape(x.shape[:1] + (x.shape[1:].numel(),)); x.reshape(x.size()[::-1])
[eager] [str(x.shape), str([1] + x.shape[1:] * 2), x.shape == (2, 3, 4), x.size, x.size(), x.item(1, 2, 3), x.item(5), paddle.tolist(i), f"{d0}"]  # These are Python's values.
[eager] [str(v.detach()) for v in (x, e, s, i, b, z, h, odd, big, big[0], m.astype("bfloat16"), m.round())]  # Text.
[(v.strides, v.is_contiguous()) for v in (x.T, x[:, 1], x[::-1, None], x[1:], x.diagonal(0, 1, 2), x.unfold(1, 2, 1), x.unbind(2)[1]) if x.shape == [2, 3, 4]]
[(v.stride(), v.is_contiguous()) for v in (x.T.reshape([2, 2, 3, 2]), x.T.flatten(), x[..., ::2].flatten(), x[:, :2].flatten(1), x.T.contiguous(), z.real(), z.as_real()) if x.shape == [2, 3, 4] and z.shape == [3, 4]]
[repr(paddle.finfo(t)) for t in ("float16", "bfloat16", paddle.float, paddle.cdouble)]; repr(paddle.iinfo(paddle.long)); [paddle.pi, paddle.e, -paddle.inf, c[paddle.newaxis]]
[paddle.FloatTensor([1, 2]), paddle.LongTensor([1.5]), paddle.ByteTensor(2, 0), paddle.Tensor([1, 2]), paddle.Tensor(np.ones(2))]
[paddle.device("cuda:1"), paddle.device("gpu").index, paddle.device("cpu").type, paddle.device.get_available_device(), paddle.is_compiled_with_cuda()]
[eager] [paddle.from_dlpack(paddle.to_dlpack(i)), paddle.utils.dlpack.from_dlpack(np.arange(6.0)[::2]), paddle.from_dlpack(j), np.from_dlpack(i)]  # It needs the elements.
[raises] paddle.finfo("int32"); paddle.iinfo("bool"); paddle.set_default_dtype("int64"); paddle.is_complex(3); paddle.set_device("gpu"); paddle.set_device("moon"); m.copy_(i)
[raises eager] m.item(12)  # It needs the elements.
"""

_THROUGH_VIEWS = "Paddle's gradients do not follow a write through a view"


@marked("values", why=_THROUGH_VIEWS)
def case_writes_reach_the_base(paddle, x, m, z):
    x.unbind(1)[2].fill_(1)
    x.narrow(2, 1, 2)[0].zero_()
    x[1, ::2].unflatten(1, [2, 2])[1] = 2
    x.mT.data[1, 3].scale_(3)
    m.diagonal(1)[1:] = 4
    m[1:].as_strided([2], [4], 12)[:] = 5
    m.unfold(1, 1, 2)[2] = 6
    m.view("int32")[1, 0] = 0
    z.real()[0] = 7
    z.as_real()[1, :, 1] = 8
    return x, m, z


@marked("values", why=_THROUGH_VIEWS)
def case_copies_are_left_alone(paddle, x):
    views = x.T.flatten(), x[:, 1:].reshape([-1]), x.T.contiguous(), x.to("float32"), x[:, [[0]]]
    for view in views:
        view[0] = 1
    before = x.clone()
    x[...] = 2
    return before, views


@marked("eager", "values", why="it changes the shapes of its inputs")
def case_other_memory(paddle, m, c, d, p, x, j):
    row = m[0]
    m.data = d
    d[0] = 9
    c.copy_(p)
    p.set_(x, [2, 2], [1, 4], 4)
    p[0] = 3
    return m, row, c.resize_([5]), x, j.resize_([2, 3], True), row.apply_(lambda v: v * 2)


def case_a_detached_tensor_gets_a_history_from_a_write(paddle, m, c):
    other = m.detach()
    other[0] = c * 2
    return other


@marked("eager", why="a copy needs the elements")
def case_leaves(paddle, m):
    twin, cut = copy.deepcopy(m), (m * 2).detach_()
    fresh = m.new_ones([2], requires_grad=True)
    return [(v.requires_grad, v.is_leaf) for v in (twin, cut, fresh, m.data.requires_grad_())]


@marked("eager", why="it prints")
def case_print_options(paddle, big):
    paddle.set_printoptions(3, 10, 2, True, 40)
    try:
        return str(big[:5].detach())
    finally:
        paddle.set_printoptions(8, 1000, 3, False, 80)


def case_default_dtype(paddle, i):
    paddle.set_default_dtype("float64")
    try:
        made = paddle.to_tensor(0.1), paddle.to_tensor(1j), paddle.ones([1]), i * 0.1, i / 3
        return paddle.get_default_dtype(), made, paddle.nn.Linear(2, 1).bias.detach()
    finally:
        paddle.set_default_dtype("float32")


def case_unique_names(paddle):
    names = paddle.utils.unique_name
    with names.guard("a_"):
        first = names.generate("key")
        with names.guard():
            inner = names.generate("key")
        return first, inner, names.generate("key")
