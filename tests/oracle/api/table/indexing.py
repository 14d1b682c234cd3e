"""`x[...]` and `x[...] = v`, beyond the commonest forms."""

import numpy as np

from tests.oracle.api.case import marked

ARRAYS = {"k": np.array([2, -3]), "rows": np.int32([[1], [0]])}
LINES = """
x[j0:, ::-1, :i0]; x[..., i0::-2, None]; x[:, : x.shape[0] : 2]; x[np.int32(1), range(2)]; x[rows, k]; x[rows, :, np.array([0, 3])]
x[:, k, 1:]; x[1, k, None]; x[x[..., 0] > 0, 1:]; x[..., b][:, [j0, i0]]; x[False]; s[...]; s[s > -9]; e[:, k]; z[k, j0]
[raises] m[:, 4]; m[..., ...]; m[c]; x[:, b]; m[::0]
"""


def case_writing_ranges(paddle, x, c, s, j0):
    x[0] = c
    x[j0, ::-2, None] = s
    x[:, j0:, -1] = np.array([1, 2])
    x[..., 1] += np.float32([3, 4, 5])
    return x


def case_writing_at_positions(paddle, x, m, c, k, rows):
    x[rows, k] = c
    x[:, k, 1] = m[:2, :2]
    x[[0], :, [3]] = 7
    return x


def case_writing_through_masks(paddle, x, m, c, b):
    x[x > 1] = 0
    x[x[..., 0] < 0] = c
    m[:, b] = c[:3]
    return x, m


@marked("values", why="Paddle has no gradient for a value of another type")
def case_written_values_take_the_type(paddle, i, b, z, c, d):
    i[:2] = 2.7
    b[1] = 5
    z[0] = c
    c[1:] = d[1:]
    return i, b, z, c


@marked("raises")
def case_a_value_that_does_not_broadcast(paddle, m, c):
    m[:, 0] = c
