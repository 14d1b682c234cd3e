"""What a program cannot do is an error with the line, and never a wrong result."""

import contextlib

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.errors import TracingError
from pirjax.static import InputSpec
from tests.frontend.conversion import grammar
from tests.helpers import check, f32

SPEC = InputSpec([None])


def ranks_differ(x):
    return x if x.sum() > 0 else x.sum()


def rank_changes_in_a_loop(x):
    for _ in range(len(x)):
        x = x.unsqueeze(0)
    return x


def strings_differ(x):
    name = "a"
    if x.sum() > 0:
        name = "b"
    if x.max() > 0:
        name = "c" if x.ndim else name
    try:
        return x * len(name)
    except Exception:
        return x


def adds_a_key(x):
    found = {}
    if x.sum() > 0:
        found["hit"] = True
    return x * len(found)


def changes_a_set(x):
    seen = set()
    for _ in x:
        seen.add(1)
    return x * len(seen)


def changes_an_array(x):
    counts = np.zeros(1)
    if x.sum() > 0:
        counts[0] += 1
    return x * counts[0]


def advances_an_iterator(x):
    scales = iter([2, 3])
    if x.sum() > 0:
        x = x * next(scales)
    return x * next(scales)


def appends_to_a_chosen_list(x):
    large, small = [x[0]], [x[0]]
    for each in x:
        (large if each > 1 else small).append(each)
    return paddle.stack(large)


def changes_a_chosen_dict(x):
    first, second = {"a": x}, {"a": -x}
    chosen = first
    if x.sum() > 0:
        chosen = second
    chosen["a"] = x * 2
    return first["a"]


def catches(x):
    try:
        if x.sum() > 0:
            raise KeyError
    except LookupError:
        return -x
    return x


def suppresses(x):
    with contextlib.suppress(Exception):
        x = x * x.numpy()[0]
    return x


def suppresses_a_raise(x):
    with contextlib.suppress(KeyError):
        if x.sum() > 0:
            raise KeyError
        x = x * 2
    return x


def returns_a_list(x):
    return [each * 2 for each in x]


def sorts_a_list(x):
    items = list(x)
    items.sort()
    return paddle.stack(items)


def iterates_unconverted(x):
    return x * len({id(each) for each in list(x)})


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (ranks_differ, r"result: it is a float32 tensor of shape \[S0\] on one path"),
        (rank_changes_in_a_loop, "values of `x`"),
        (strings_differ, "values of `name`: it is 'b' on one path, and 'a' on the other"),
        (adds_a_key, "`found`: it is given the entry 'hit' on one path only"),
        (changes_a_set, "`seen`: it is a set that is changed"),
        (changes_an_array, "`counts`: it is a ndarray that is changed"),
        (advances_an_iterator, "`scales`"),
        (appends_to_a_chosen_list, "cannot change a list, a dict"),
        (changes_a_chosen_dict, "cannot change a list, a dict"),
        (catches, "cannot catch the KeyError"),
        (suppresses, "needs a tensor's value"),
        (suppresses_a_raise, "cannot catch the KeyError"),
        (returns_a_list, "cannot return a list"),
        (sorts_a_list, "cannot be done with a list"),
        (iterates_unconverted, "cannot be done with a list"),
    ],
)
def test_it_is_refused(function, message):
    with pytest.raises(TracingError, match=message) as raised:
        jit.trace(function, SPEC)
    assert "hint:" in str(raised.value)
    assert function is returns_a_list or f"in {function.__name__}" in str(raised.value)


def test_a_program_raises_where_eager_code_does():
    def function(x):
        assert x.max() < 9, "too large"
        if x.min() < 0:
            raise ValueError("negative")
        bias = None if len(x) == 1 else x
        return x + bias

    run = jit.compile(jit.trace(function, SPEC))
    check(run(f32([1, 2])), f32([2, 4]))
    for x, message in ([9, 1], "too large"), ([-1, 1], "ValueError: negative"), ([1], "is None"):
        with pytest.raises(ValueError, match=message):
            run(f32(x))


class Counting(nn.Layer):
    def __init__(self):
        super().__init__()
        self.register_buffer("calls", paddle.zeros([]))
        self.scale, self.seen = 1, []

    def forward(self, x):
        self.features = x * 2
        if x.sum() > 0:
            self.calls = self.calls + 1
            self.scale = 3
            self.seen.append(x)
            self.features = nn.functional.dropout(self.features, 0.5)
        return self.features * self.scale, len(self.seen)


def test_a_layer_keeps_no_traced_value_and_its_buffers_are_written():
    layer = Counting()
    layer(-paddle.ones([3]))
    run = jit.compile(jit.trace(layer, SPEC))
    assert (layer.scale, layer.seen, layer.features.tolist()) == (1, [], [-2, -2, -2])
    y, count = run(f32([-1]))
    assert (y.tolist(), count.item(), layer.calls.item()) == ([-2], 0, 0)
    (y, count), (again, _) = run(np.ones(64, "f")), run(np.ones(64, "f"))
    assert (set(y.tolist()), count.item(), layer.calls.item()) == ({0, 12}, 1, 2)
    assert y.tolist() != again.tolist()


def test_a_write_to_a_chosen_tensor_is_refused_only_where_it_would_show_elsewhere():
    def function(x, source, reads_source):
        chosen = source(x) if x.sum() > 0 else x * 2
        chosen[0] = 7
        return chosen + kept[0] if reads_source else chosen

    def kept_copy(x):
        return kept[0][:]

    def traced(x, *options):
        kept[:] = [x * 1]
        return function(x, *options)

    kept = []
    check(jit.compile(jit.trace(traced, SPEC, kept_copy, False))(f32([1, 2])), f32([7, 2]))
    for options in (kept_copy, True), (lambda x: x, False):
        with pytest.raises(TracingError, match="cannot write"):
            jit.trace(traced, SPEC, *options)


def test_a_variable_from_outside_keeps_no_traced_value():
    def function(x):
        nonlocal count
        if x.sum() > 0:
            count += 1
        return x * count

    count = 2
    run = jit.compile(jit.trace(function, SPEC))
    assert (count, run([1.0]).item(), run([-1.0]).item()) == (2, 3, -2)


def test_to_static_falls_back_to_exact_sizes_where_ranks_differ():
    function = jit.to_static(lambda x: x if len(x) > 1 else x[0], [SPEC], full_graph=True)
    assert (function(f32([1, 2])).shape, function(f32([1])).shape) == ([2], [])


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(20), 1183, 1699])
def test_random_functions(seed, tmp_path):
    grammar.compare(seed, tmp_path)
