"""Functions with control flow in plain Python. Each takes x, [rows, 3], and an int64 scalar n."""

import dataclasses
import functools
import itertools
import math

import numpy as np

import pirjax as paddle

FUNCTIONS = {}
INPUTS = [
    (np.float32([[1, 2, 3], [0.5, -1, 2]]), np.int64(3)),
    (np.float32([[-1, -2, 0.25], [-3, 1, -2], [0.5, -4, 1], [2, -2, -1]]), np.int64(1)),
    (np.float32([[9, 8, 7]]), np.int64(0)),
]


def example(function):
    FUNCTIONS[function.__name__] = function
    return function


# Branches


@example
def elif_chain(x, n):
    if x.sum() > 20:
        y = x / 10
    elif x.sum() > 0:
        y = x * 2
    else:
        y = -x
    return y


@example
def early_returns(x, n):
    if n == 0:
        return x.sum(0)
    x = x * x
    if x.max() > 10:
        if n > 5:
            return x[0]
        x = x + 1
    return x.mean(0)


@example
def set_in_one_branch(x, n):
    if n > 0:
        scaled = x * n
    if n > 0:
        return scaled
    return x


@example
def unlike_temporaries(x, n):
    if n > 1:
        kept = "text"
        kept = x.sum()
        y = x * kept
    else:
        kept = x > 0
        y = paddle.where(kept, x, x * 3)
    return y


@example
def boolean_operators(x, n):
    if n < len(x) and x[n].sum() > 0 or not n:  # noqa: RUF021 - as people write it
        x = x + 1
    if 0 < n <= 2 < x.shape[0]:
        x = x * 2
    return x * (n and 5) + (n or 7)


@example
def conditional_expressions(x, n):
    scale = 0.5 if x.mean() > 1 else 2
    return (x if n in (1, 2) else x.tanh()) * scale


@example
def nests(x, n):
    @dataclasses.dataclass
    class Pair:
        left: object
        right: object

    if n > 1:
        found = {"a": (x, x * 2), "b": Pair(x.sum(), "same")}
    else:
        found = {"b": Pair(x.max(), "same"), "a": (-x, x)}
    return found["a"][0] * found["b"].left + found["a"][1] * len(found["b"].right)


@example
def none_or_tensor(x, n):
    bias = x.sum(0) if n > 0 else None
    return x if bias is None else x + bias


@example
def writes_in_place(x, n):
    y, notes = x * 1, {"scale": 1}
    if n > 0:
        y[0] = x[-1] * 2
        notes["scale"] = 3
    return y * notes["scale"]


@example
def sizes_differ(x, n):
    if x.shape[0] > 2:
        x = x[:2]
    if x.shape[0] % 2:
        x = paddle.concat([x, x])
    return x


@example
def checks_that_pass(x, n):
    assert n >= 0, f"n is {n}"
    assert x.shape[0] > 0
    if x.abs().max() > 100:
        raise ValueError("too large")
    return x * 2


@example
def walrus_and_match(x, n):
    if (total := x.sum()) > 0:
        match "twice":
            case "twice" as word:
                total = total * len(word)
    return total


# Loops


@example
def while_on_values(x, n):
    steps = 0
    while x.abs().max() > 1:
        x = x / 2
        steps += 1
    return x * steps


@example
def range_of_tensor(x, n):
    for i in range(n):
        x = x * 0.5 + i
    return x


@example
def range_with_steps(x, n):
    total = paddle.zeros([3])
    for i in range(len(x) - 1, -1, -2):
        total = total * 2 + x[i]
    for i in range(1, n + 4, 3):
        total = total + i
    return total


@example
def rows_from_zero(x, n):
    total = 0
    for row in x:
        total += row * row
    return total


@example
def enumerate_and_zip(x, n):
    total = 0.0
    for i, (a, b) in enumerate(zip(x, reversed(x)), 1):
        total = total + (a * b).sum() * i
    return total


@example
def break_and_continue(x, n):
    total = paddle.zeros([3])
    for row in x:
        if row[0] < -2:
            continue
        if row[1] < -3:
            break
        total = total + row
    else:
        total = total * 2
    return total


@example
def breaks_a_python_range(x, n):
    for step in range(1000):
        x = x * 0.5
        if x.abs().max() < 0.3 or step == n + 3:
            break
    return x + step


@example
def breaks_a_python_list(x, n):
    functions = [paddle.tanh, paddle.exp, paddle.sin, paddle.square]
    for i in range(len(functions)):
        if i >= n:
            break
        x = functions[i](x)
    return x


@example
def counts_without_end(x, n):
    for i in itertools.count(1):
        if (x * i).abs().sum() > 30:
            break
    return x * i


@example
def returns_from_nested_loops(x, n):
    for i in range(x.shape[0]):
        for j in range(3):
            if x[i, j] < -2.5:
                x = x.sum()
                return x * (i + j)
    return x.mean()


@example
def while_true(x, n):
    while True:
        x = x * 2
        if x.abs().sum() > 50:
            return x


@example
def previous_row(x, n):
    total, previous = paddle.zeros([3]), None
    for row in x:
        if previous is not None:
            total = total + row * previous
        previous = row
    return total + previous


@example
def swaps(x, n):
    a, b = x, x * x
    for _ in range(n):
        a, b = b, a + b
    return a - b * 2


@example
def grows_a_tensor(x, n):
    cache = None
    for i in range(n + 1):
        step = (x * i).sin()
        cache = (
            (step, -step) if cache is None else tuple(paddle.concat([c, step], 1) for c in cache)
        )
    return cache[0] + cache[1] * 2


@example
def writes_rows(x, n):
    out = paddle.zeros_like(x)
    for i in range(len(x)):
        out[i] = x[i] * i
        out[i][0] = 1
    return out


@example
def empty_on_some_turns(x, n):
    total, kept = paddle.zeros([]), x[0]
    for row in x:
        found = row[row > 1.5] if row[0] != -3 else paddle.zeros([0])
        total = total * 2 + found.sum() + len(found) + kept.sum() + len(kept)
        kept = row[row > 0.75]
    return total


# Lists


@example
def appends(x, n):
    rows = [x[0]]
    for row in x:
        if row.sum() > 0:
            rows.append(rows[-1] * row)
    return paddle.stack(rows) * len(rows)


@example
def appends_in_a_callee(x, n):
    def collect(into):
        for row in x:
            into.append((row[row > 0], row.sum()))

    found = []
    collect(found)
    return paddle.concat([kept for kept, _ in found]) * sum(total for _, total in found)


@example
def comprehensions(x, n):
    parts = [row * k for row in x for k in (1, 2) if row.max() > 0.3]
    return paddle.stack([x[0], *parts, x[-1]][::-1])


@example
def replaces_a_list(x, n):
    rows = []
    if n > 1:
        rows = [x[0] * round(float(x[0, 0]) + 1.5)]
    rows.append(x[-1])
    return paddle.stack(rows)


@example
def pops(x, n):
    stack = list(x)
    total = paddle.zeros([3])
    while stack:
        total = total * 2 + stack.pop()
    return total


@example
def list_of_numbers(x, n):
    counts = [int((row > 0).sum()) for row in x]
    return paddle.to_tensor(counts) + max(counts) + [10, 20, 30, 40][n]


@example
def picks_from_a_list(x, n):
    return [x, x * 2, x * x, -x][n]


# Built-in functions


@example
def numbers(x, n):
    half = math.ceil(x.shape[0] / 2)
    k = max(min(int(n), len(x)), 1)
    return x[:half].sum() * float(x.max()) + x[:k].sum() + bool(n) + x[0, 0].item()


@example
def extremes(x, n):
    return max(x.sum(), x.mean()) + min(x[0, 0], 0.5, x[0, 1]) * min(x.shape[0], 3)


@example
def any_and_all(x, n):
    if any(row.sum() < 0 for row in [x[0], x[-1]]) or all([n > 2, len(x) == 2]):
        return -x
    return x if isinstance(x.shape[0], int) else None


@example
def shapes_and_arrays(x, n):
    if x.shape == [2, 3] and x.shape != x.T.shape:
        x = x[: int(np.ceil(x.shape[0] / 4))]
    if n.numpy() < 0:
        raise ValueError(f"{n.item():d} is negative")
    return x * sum(x[:, 0].tolist())


@example
def slices_a_list(x, n):
    rows = [x[0]]
    while len(rows) < n + 3:
        rows.append(rows[-1] * 0.5 + rows[0])
    return paddle.stack(rows[1:-1])


# Callees


@example
def picks_a_function(x, n):
    return [paddle.tanh, _halved_if_large, paddle.sin][n % 3](x)


@example
def passes_none_on_some_paths(x, n):
    bias = None
    for row in x:
        bias = paddle.nn.functional.linear(row, x.T @ x, bias).tanh()
    return bias if isinstance(bias, paddle.Tensor) else x[0]


def _halved_if_large(x):
    return x / 2 if x.max() > 5 else x


def _logged(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args)

    return wrapper


class _Base:
    def clip(self, x):
        if x.min() < 0:
            return x.abs()
        return x


class _Clipper(_Base):
    def __init__(self):
        self.__calls = 0

    def __call__(self, x):
        if x.sum() < 0:
            self.__calls += 1
            x = super().clip(x)
        return x + self.__calls


@example
def callees(x, n):
    negated, doubled = (lambda x: -x if n else x), (lambda x: x * 2 if n > 2 else x)
    scaled = functools.partial(_logged(_halved_if_large))
    return _Clipper()(doubled(negated(scaled(x))))


@example
def nonlocal_variable(x, n):
    total = 0

    def add(value):
        nonlocal total
        if value > 0:
            total = total + value

    for row in x:
        add(row[0])
    return total + x


@example
def inside_try_and_with(x, n):
    try:
        with paddle.enable_grad():
            if x.sum() > 0:
                return x * 3
    except Exception:
        return x * 0
    finally:
        x = x + n
    return -x


@example
def list_read_before_the_loop_fills_it(x, n):
    kept, total = [], x[0]
    for row in x:
        if kept:
            total = total + sum(kept) + kept[-1] + paddle.stack(kept).mean(0)
            if len(kept) > n:
                total = total - kept.pop()
        kept.append(row * total.tanh())
    return total
