"""Programs that must observe the same things whether `static` is `to_static` or does nothing.

Each is a generator of what it observes. `replays` marks those whose Python must be skipped too.
"""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import io
import itertools
import logging
import math
import random
import types

import numpy as np

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import nn
from pirjax.errors import GradientError, OutOfRangeError
from tests.helpers import f32, leaf, normal

SCENARIOS, REPLAYED = {}, set()
SCALE = 1.0
Pair = collections.namedtuple("Pair", "first second")


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def replays(function):
    REPLAYED.add(function.__name__)
    return scenario(function)


def tensor(*values):
    return paddle.to_tensor(f32(values))


def after_each(function, x, *changes):
    """Call three times, and three times more after each change."""
    for change in (lambda: None, *changes):
        change()
        yield [function(x) for _ in range(3)]


def raised(function, *args):
    try:
        return function(*args)
    except (GradientError, OutOfRangeError, ValueError) as error:
        return type(error).__name__


# What the Python reads


def scaled(x):
    return x * SCALE


@replays
def a_global_of_a_callee(static):
    function = static(lambda x: scaled(x) + 1)
    yield from after_each(function, tensor(1), lambda: globals().update(SCALE=5.0))
    globals().update(SCALE=1.0)


@replays
def containers(static):
    table, items, flags, queue = {"a": [1.0]}, [2.0], set(), collections.deque([1])

    def function(x):
        return x * table["a"][-1] + sum(items) + ("on" in flags) + len(table) * queue[0]

    changes = [
        lambda: table["a"].append(3.0),
        lambda: items.__setitem__(0, -0.0),
        lambda: flags.add("on"),
        lambda: table.update(b=1),
        lambda: queue.appendleft(4),
    ]
    yield from after_each(static(function), tensor(1), *changes)


@replays
def an_array_that_changes_in_place(static):
    array = np.ones(2, "float32")
    function = static(
        lambda x: x * paddle.to_tensor(array.astype(np.float32)) + np.sqrt(array.sum())
    )
    yield from after_each(function, tensor(1), lambda: array.fill(8))


@replays
def attributes_properties_and_slots(static):
    class Slots:
        __slots__ = ("gain",)

    class Settings:
        shift = 0

        def __init__(self):
            self.inner, self.logger = Slots(), logging.getLogger("unused")
            self.inner.gain = 2

        @property
        def gain(self):
            return self.inner.gain

    settings = Settings()
    changes = [
        lambda: setattr(settings.inner, "gain", 3),
        lambda: setattr(Settings, "shift", 1),
        lambda: setattr(settings, "shift", 2),
        lambda: setattr(Settings, "gain", 7),
    ]
    function = static(lambda x: x * settings.gain + settings.shift)
    yield from after_each(function, tensor(1), *changes)


@replays
def an_attribute_whose_name_is_computed(static):
    class Settings:
        pass

    settings, name = Settings(), ["w"]
    changes = [lambda: setattr(settings, "w1", 2), lambda: setattr(settings, "w1", 3)]
    function = static(lambda x: x * getattr(settings, f"{name[0]}1", 1))
    yield from after_each(function, tensor(1), *changes)


@replays
def a_function_that_is_replaced_or_edited(static):
    module = types.ModuleType("helpers")
    module.act = F.relu

    def shift(x, by=1):
        return x + by

    changes = [
        lambda: setattr(module, "act", F.tanh),
        lambda: setattr(shift, "__defaults__", (2,)),
        lambda: setattr(shift, "__code__", (lambda x, by: x - by).__code__),
    ]
    yield from after_each(static(lambda x: shift(module.act(x))), tensor(1), *changes)


@replays
def decorators_partials_and_enums(static):
    class Kind(enum.Enum):
        SUM, MEAN = 1, 2

    settings = {"kind": Kind.SUM}

    @contextlib.contextmanager
    def gain():
        yield settings.get("gain", math.pi)

    @paddle.no_grad()
    def reduce(x, offset):
        with gain() as factor:
            return (x.sum() if settings["kind"] is Kind.SUM else x.mean()) * factor + offset

    changes = [lambda: settings.update(kind=Kind.MEAN), lambda: settings.update(gain=2)]
    yield from after_each(static(functools.partial(reduce, offset=1)), tensor(1, 3), *changes)


@replays
def a_layer_that_changes(static):
    layer = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1D(2), nn.Dropout(0.5), nn.LeakyReLU())
    changes = [
        layer.eval,
        lambda: layer[0].weight.set_value(normal(2, 2)),
        lambda: setattr(layer[3], "_negative_slope", 0.5),
        lambda: layer[0].register_forward_post_hook(lambda layer, x, y: y * 2),
        lambda: setattr(layer[0], "bias", nn.Parameter(f32([1, 2]))),
        lambda: layer.append(nn.Tanh()),
        lambda: layer.requires_grad_(False),
        layer.train,
    ]
    yield from after_each(static(layer), paddle.to_tensor(normal(4, 2)), *changes)
    yield layer.state_dict()


@replays
def a_tensors_attribute(static):
    weight = tensor(2)
    weight.gain = 1
    function = static(lambda x: x * weight * weight.gain)
    yield from after_each(function, tensor(1), lambda: setattr(weight, "gain", 3))


@replays
def the_default_type_and_the_gradient_mode(static):
    function, x = static(lambda x: (x * 2, paddle.ones([1]), paddle.is_grad_enabled())), leaf([1.0])
    yield function(x), function(x)
    with paddle.no_grad():
        yield function(x)
    paddle.set_default_dtype("float64")
    yield function(x)
    paddle.set_default_dtype("float32")


@scenario
def a_captured_tensors_elements(static):
    gate = tensor(1)
    function = static(lambda x: x * float(gate) + paddle.zeros([gate.astype("int64")]).shape[0])
    yield from after_each(function, tensor(1), lambda: gate.set_value(f32([3])))


@replays
def tensors_that_share_an_array(static):
    first = tensor(1)
    second = paddle.to_tensor(first)
    function = static(lambda x: x + first.detach() * 10 + paddle.to_tensor(second, "float32") * 100)
    yield from after_each(function, paddle.to_tensor(first), lambda: second.set_value(f32([2])))


@replays
def a_constant_that_an_earlier_call_has_left(static):
    kept = []
    static(lambda: kept.append(paddle.to_tensor([2])))()
    function = static(lambda x: x * kept[0])
    yield from after_each(function, paddle.to_tensor([1]), lambda: kept[0].add_(kept[0]))


@scenario
def a_schedule(static):
    schedule, weight = paddle.optimizer.lr.StepDecay(1.0, 1, 0.5), nn.Parameter(f32([1]))
    optimizer = paddle.optimizer.SGD(schedule, [weight])
    for function in (lambda x: x * schedule.get_lr()), (lambda x: x * optimizer.get_lr()):
        yield from after_each(static(function), tensor(1), schedule.step, schedule.step)


# What the Python does


@scenario
def counters(static):
    state, ticks, count = types.SimpleNamespace(on=False), itertools.count(), 0

    class Counted:
        calls = 0

    def by_closure(x):
        nonlocal count
        count += 1
        return x * count

    def by_class(x):
        Counted.calls += 1
        return x * Counted.calls

    def by_default(x, seen=[]):  # noqa: B006
        seen.append(1)
        return x * len(seen)

    def by_toggle(x):
        state.on = not state.on
        return x * state.on

    for function in by_closure, by_class, by_default, by_toggle, lambda x: x * next(ticks):
        function = static(function)
        yield [function(tensor(1)) for _ in range(12)]


@scenario
def a_counter_on_the_static_function(static):
    @static
    def function(x):
        function.calls += 1
        return x * function.calls

    function.calls = 0
    yield from after_each(function, tensor(1))


@scenario
def callees_that_are_found_at_run_time(static):
    settings, module = {"gain": 1}, types.ModuleType("computed")
    module.__getattr__ = lambda name: settings["gain"]
    dispatched = functools.singledispatch(lambda x: x)
    dispatched.register(paddle.Tensor, lambda x: x * settings["gain"])
    cached = functools.cache(lambda: settings["gain"])

    def change():
        settings["gain"] += 1
        cached.cache_clear()

    for function in dispatched, lambda x: x * module.gain, lambda x: x * cached():
        yield from after_each(static(function), tensor(1), change)


@scenario
def generators_of_python_and_numpy(static):
    random.seed(0)
    np.random.seed(0)
    generator = np.random.default_rng(0)
    for draw in random.random, generator.random, lambda: np.random.rand():
        yield from after_each(static(lambda x, draw=draw: x * float(draw())), tensor(1))


@replays
def random_ops(static):
    function = static(lambda x: F.dropout(x) + paddle.rand([8]) * paddle.randn([8]))
    yield from after_each(function, paddle.ones([8]), lambda: paddle.seed(3))
    yield paddle.rand([2])


@scenario
def seeding_inside(static):
    def function(x):
        paddle.seed(0)
        return x + paddle.rand([2])

    yield from after_each(static(function), tensor(1))
    yield paddle.rand([2])


@scenario
def printing(static):
    def function(x):
        print("before", x + 1)
        print(f"{(x * 2).sum():.1f}")
        return x * 3

    with contextlib.redirect_stdout(io.StringIO()) as output:
        results = list(after_each(static(function), tensor(1)))
    yield results, output.getvalue()


@scenario
def reading_values_on_the_way(static):
    def function(x):
        y = x * 2
        while y.sum() < 20:
            y = y * y.max().item() + float(y.numpy().std())
        return y[y > 15].sum() if y[0] else y

    function = static(function)
    for x in leaf([1.0, 2.0]), leaf([9.0, 3.0]), leaf([1.0, 2.0]):
        (y := function(x)).backward()
        yield y, x.grad


@scenario
def storing_tensors(static):
    seen, layer, x = [], nn.Layer(), leaf([1.0])

    def function(x):
        seen.append(x * 3)
        layer.latest = x * 4
        return x + 1

    yield [static(function)(x * n) for n in (1, 2, 3)]
    (sum(seen) + layer.latest).backward()
    yield seen, x.grad


@replays
def filling_a_cache(static):
    cache = {}

    def function(x):
        if "ramp" not in cache:
            cache["ramp"] = paddle.arange(2.0)
        return x * cache["ramp"]

    yield from after_each(static(function), tensor(1, 2), cache.clear)


@scenario
def making_a_layer_at_each_call(static):
    yield from after_each(static(lambda x: nn.Linear(1, 2)(x)), tensor(1))


@scenario
def editing_the_arguments(static):
    def function(x, state):
        state["total"] = state["total"] + x
        state["log"].append(len(state))
        x.stop_gradient = False
        return state

    function, state = static(function), {"total": tensor(0), "log": []}
    for x in tensor(1), tensor(2), tensor(3):
        yield function(x, state) is state, state, x


@scenario
def an_exception_after_a_write(static):
    total = tensor(0)

    def function(x):
        total.add_(x)
        raise ValueError

    yield [raised(static(function), tensor(1)) for _ in range(3)], total


@scenario
def catching_an_error_in_the_data(static):
    def function(x, index):
        x = x * 2
        try:
            return paddle.gather(x, index)
        except IndexError:
            return -x

    function = static(function)
    yield [function(tensor(1, 2), paddle.to_tensor([i])) for i in (0, 1, 5, 0)]


@scenario
def a_failure_before_a_write(static):
    total, seen = tensor(0), []

    def function(x, index):
        total.add_(paddle.gather(x, index))

    for function in static(function), static(lambda *x, f=function: seen.append(f(*x))):  # noqa: B020
        for i in 0, 1, 5, 0:
            yield raised(function, tensor(1, 2), paddle.to_tensor([i])), total


# Arguments and results


@scenario
def arrays_as_arguments(static):
    function = static(lambda x, a: (x / a.std(), a * 2, isinstance(a, np.ndarray)))
    yield [function(tensor(1), f32([1, n])) for n in (3, 5, 3)]


@scenario
def arguments_of_any_kind(static):
    class Point(tuple):
        def __new__(cls, x, y):
            return super().__new__(cls, (x, y))

    ring = [tensor(1)]
    ring.append(ring)
    function = static(lambda first, *others: first[0] * 2)
    for _ in range(3):
        yield function(ring), function(Point(tensor(2), 1), np.array(["text"]), object(), {1})


@replays
def sizes_are_ints(static):
    def function(x):
        rows = paddle.shape(x)[0]
        ramp = paddle.arange(rows * 2).reshape([rows, -1]).astype(x.dtype)
        return x[: rows - 1].sum() * {2: 2.0}.get(x.shape[0], 1.0) + ramp, x.shape, int(rows)

    function = static(function)
    yield [function(paddle.ones([n])) for n in (2, 3, 2, 2)]


@replays
def nests(static):
    @dataclasses.dataclass
    class Batch:
        x: paddle.Tensor
        gain: float

    def function(batch, *, pair):
        return {"y": [Pair(batch.x * batch.gain, None)], "batch": Batch(pair.second, pair.first)}

    function = static(function)
    for gain in 1.0, 1.0, 2, 2, -0.0, 0.0, 0.0:
        result = function(Batch(tensor(1), gain), pair=Pair("tag", tensor(gain)))
        yield result["y"], vars(result["batch"])
        result["y"].clear()


@replays
def one_tensor_under_two_names(static):
    held = tensor(1)

    def function(a, b):
        a.add_(held)
        return a + b, a is b, a

    function = static(function)
    x, y = tensor(1), tensor(2)
    for a, b in [(x, y), (x, x), (held, y), (y, held), (y, x)] * 2:
        total, same, first = function(a, b)
        yield total, same, first is a, x, y, held


@replays
def views_among_the_results(static):
    def function(x):
        y = x * 2
        return x[0], x.detach(), y, y.T, (y + 1).reshape([4]), (y + 2)[:, 0], y

    function = static(function)
    for _ in range(3):
        results = function(x := paddle.ones([2, 2]))
        for result in results:
            result.scale_(3)
        yield x, results, results[2] is results[-1], [y.is_contiguous() for y in results]


@scenario
def writing_to_a_view_of_an_argument(static):
    function = static(lambda x: x[0].scale_(2) + 1)
    for _ in range(3):
        x = paddle.ones([2, 2])
        yield function(x), x
    for _ in range(3):
        row = x[0]
        yield function(x), row, function(x[1]), x


@replays
def constants_among_the_results(static):
    function = static(lambda: (paddle.to_tensor([1.0, 2.0]), paddle.to_tensor(3), paddle.ones([1])))
    for _ in range(3):
        yield [y.add_(y) for y in function()]


# Gradients


@replays
def detached_paths_and_unused_weights(static):
    used, unused, x = leaf([2.0]), leaf([3.0]), leaf([5.0])

    def function(x):
        y = x * used
        with paddle.no_grad():
            z = y * x
        return y * y.detach() + z * x + used.detach() * x, x * unused, z

    function = static(function)
    for _ in range(3):
        results = function(x)
        results[0].backward()
        yield results, used.grad, unused.grad, x.grad
    results[1].backward()
    yield unused.grad, raised(results[0].backward)


@scenario
def the_gradient_of_one_result_by_another(static):
    function = static(lambda x: ((y := x * 2), y * 3))
    for _ in range(3):
        features, y = function(leaf([2.0]))
        yield paddle.grad(y + features, features)


@replays
def second_derivatives(static):
    def function(x):
        (slope,) = paddle.grad((x**4).sum(), x, create_graph=True)
        return slope[:1]

    function = static(function)
    for x in leaf([1.0, 2.0]), leaf([2.0, 3.0]), leaf([3.0, 1.0]):
        (second,) = paddle.grad(function(x), x, create_graph=True)
        yield second, paddle.grad(second, x)


@scenario
def a_custom_gradient(static):
    class Rounded(paddle.autograd.PyLayer):
        @staticmethod
        def forward(context, x):
            return x.round()

        @staticmethod
        def backward(context, gradient):
            return gradient * 3

    for function in static(Rounded.apply), static(lambda x: Rounded.apply(x * 2) * x):
        for x in leaf([1.2]), leaf([2.2]), leaf([3.2]):
            function(x).backward()
            yield x.grad


@scenario
def hooks(static):
    seen, weight = [], leaf([2.0])

    def watched(x):
        (y := x * 2).register_hook(lambda gradient: seen.append(gradient * 1) or gradient * 5)
        y.retain_grads()
        return y, y * 3

    for x in leaf([1.0]), leaf([2.0]), leaf([3.0]):
        y, z = static(watched)(x)
        z.backward()
        yield x.grad, y.grad
    step = static(lambda x: (x * weight).backward())
    hook = functools.partial(weight.register_hook, lambda gradient: seen.append(gradient + 1))
    yield list(after_each(step, tensor(1), hook)), seen, weight.grad


@scenario
def freezing_on_the_way(static):
    weight = leaf([2.0])

    def function(x):
        weight.stop_gradient = True
        y = weight * x * 10
        weight.stop_gradient = False
        return y + weight * x

    function = static(function)
    for _ in range(3):
        function(leaf([1.0])).backward()
        yield weight.grad


@scenario
def a_backward_pass_that_goes_on_outside(static):
    weight, x = leaf([2.0]), leaf([3.0])
    step = static(lambda y: (weight * y).backward())
    for _ in range(3):
        step(x * x)
        yield weight.grad, x.grad


@replays
def accumulating_and_clearing(static):
    weight = leaf([2.0])

    def function(x):
        (loss := weight * x).backward()
        return loss, loss * 2, weight.grad * 1

    function = static(function)
    for change in [int, int, weight.clear_grad, int, lambda: weight.clear_gradient(False)] * 2:
        change()
        gradient, x = weight.grad, leaf([3.0])
        results = function(x)
        yield results, weight.grad, x.grad, weight.grad is gradient, raised(results[1].backward)


def network():
    layers = nn.Conv2D(1, 2, 3), nn.BatchNorm2D(2), nn.ReLU(), nn.Dropout(0.25), nn.Flatten()
    model = nn.Sequential(*layers, nn.Linear(8, 2, bias_attr=False))
    model[0].bias.stop_gradient = True  # Its gradient would be rounding noise.
    model.spare = nn.Parameter(f32([1]))
    schedule, clip = paddle.optimizer.lr.StepDecay(0.1, 2), nn.ClipGradByGlobalNorm(1.0)
    return (
        model,
        schedule,
        paddle.optimizer.AdamW(schedule, parameters=model.parameters(), grad_clip=clip),
    )


def batches():
    for seed in range(5):
        yield paddle.to_tensor(normal(3, 1, 4, 4, seed=seed)), paddle.to_tensor([0, 1, seed % 2])


@replays
def a_training_step(static):
    model, schedule, optimizer = network()

    def step(x, labels):
        loss = F.cross_entropy(model(x), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    step, copies = static(step), []
    for batch in batches():
        yield step(*batch)
        schedule.step()
        copies.append(copy.deepcopy(model.state_dict()))
    yield copies, list(optimizer.state_dict().values()), [p.grad for p in model.parameters()]


@scenario
def a_training_step_that_logs_and_accumulates(static):
    (model, schedule, optimizer), losses = network(), []

    def step(x, labels):
        loss = F.cross_entropy(model(x), labels)
        loss.backward()
        losses.append(loss.item())
        if len(losses) % 2 == 0:
            optimizer.step()
            optimizer.clear_grad(False)
            schedule.step()

    step = static(step)
    yield [step(*batch) for batch in batches()], losses, model.state_dict()


@replays
def training_a_static_layer(static):
    model, _, optimizer = network()
    model = static(model)
    for x, labels in batches():
        F.cross_entropy(model(x), labels).backward()
        optimizer.step()
        optimizer.clear_grad()
    yield model.state_dict()


@replays
def an_average_of_the_weights(static):
    weight, mean, last = (nn.Parameter(f32([1, 2])) for _ in range(3))

    def step(x):
        (weight * weight * x).sum().backward()
        with paddle.no_grad():
            weight.subtract_(weight.grad * 0.1)
            mean.set_value(mean * 0.5 + weight * 0.5)
            last.set_value(weight)
        weight.clear_grad()
        return weight.clone().detach()

    yield from after_each(static(step), tensor(1))
    yield weight, mean, last


@scenario
def sparse_rows(static):
    table = nn.Embedding(4, 2, sparse=True)
    optimizer = paddle.optimizer.Adam(0.1, parameters=table.parameters(), lazy_mode=True)
    lookup = static(lambda ids: table(ids).sum())
    for ids in [0, 1], [1, 2], [3, 3]:
        lookup(paddle.to_tensor(ids)).backward()
        optimizer.step()
        optimizer.clear_grad()
        yield table.weight


@replays
def static_functions_inside_one(static):
    settings = {"gain": 2}
    inner = static(lambda x: x * settings["gain"])
    outer = static(lambda x: inner(inner(x)))
    yield from after_each(outer, tensor(1), lambda: settings.update(gain=3))
