"""What `Layer`, its containers, the initializers and `nn.utils` do."""

import copy
import warnings
from collections import OrderedDict

import numpy as np

from tests.oracle.api.case import marked

LINES = """
nn.utils.weight_norm(nn.Linear(4, 3)) <- x; nn.utils.weight_norm(nn.Linear(4, 3), dim=-1) <- x
nn.utils.weight_norm(nn.Conv2D(4, 2, 2), dim=-3) <- img; nn.utils.weight_norm(nn.Linear(4, 3), "bias", None) <- x
[nn.initializer.calculate_gain(f) for f in ["tanh", "relu", "selu", "leaky_relu", "conv2d_transpose"]]; nn.initializer.calculate_gain("leaky_relu", 2)
paddle.static.nn.batch_norm(img, "relu", data_layout="NHWC")
[raises] nn.initializer.calculate_gain("gelu"); nn.LayerList([nn.ReLU()])[1]; nn.Sequential()[0]; nn.Layer().train(1); nn.Linear(2, 2, 3.5)
[raises] nn.Layer().create_parameter([2], dtype="int32"); nn.utils.remove_weight_norm(nn.Linear(1, 1)); nn.LayerDict([("a",)])
"""
_in_python = marked("eager", "values", why="it is about Python's state, and takes no tensor")


def _tree(paddle):
    """Every kind of member, some of them shared."""
    nn = paddle.nn

    class HTTPTree2D(nn.Layer):
        def __init__(self):
            super().__init__()
            self.body = nn.Sequential(("a", nn.Linear(2, 2)), ("b", nn.BatchNorm1D(2)))
            self.register_buffer("kept", paddle.ones([1]))
            self.register_buffer("count", paddle.ones([1], "int64"), persistable=False)
            self.gain = self.create_parameter([1], is_bias=True)
            self.plain, self.again, self.tied = paddle.ones([2]), self.body["a"], self.gain
            self.add_parameter("nothing", None)
            self.others = nn.LayerDict({"z": nn.ParameterList([self.create_parameter([3])])})

    return HTTPTree2D()


def _names(named):
    return " ".join(name for name, _ in named)


@_in_python
def case_listing(paddle):
    tree = _tree(paddle)
    found = [
        tree.named_parameters("p"),
        tree.named_parameters(remove_duplicate=False),
        tree.named_parameters(recurse=False),
        tree.named_buffers(),
        tree.named_children(),
        tree.named_sublayers("s", True),
        tree.named_modules(remove_duplicate=False),
        tree.state_dict().items(),
        tree.state_dict(include_sublayers=False, structured_name_prefix="x.").items(),
    ]
    paths = tree.get_parameter("body.a.bias"), tree.get_buffer("count"), tree.get_sublayer("again")
    detached = tree.state_dict(None, "x.")["x.gain"].stop_gradient
    return [*map(_names, found), *paths[:2], paths[2] is tree.again, detached]


@_in_python
def case_names_of_parameters(paddle):
    with paddle.utils.unique_name.guard():
        layers = [_tree(paddle), paddle.nn.TransformerEncoderLayer(2, 1, 2)]
        parameters = [paddle.create_parameter([1], "float32"), paddle.nn.Parameter()]
        layers += [paddle.nn.GRU(1, 1), copy.deepcopy(paddle.nn.Linear(1, 1))]
    return [p.name for p in parameters + paddle.nn.LayerList(layers).parameters()]


@_in_python
def case_param_attr(paddle):
    attr = paddle.ParamAttr(None, paddle.nn.initializer.Constant(2), 0.5, None, False, True, False)
    weight = paddle.nn.Linear(1, 2, attr).weight
    plain = paddle.nn.Parameter(paddle.ones([2]))
    return [[p, p.optimize_attr, p.need_clip, p.trainable, p.regularizer] for p in (weight, plain)]


@_in_python
def case_casting(paddle):
    def types(tree):
        return [str(t.dtype) for t in [*tree.parameters(), *tree.buffers()]]

    trees = [_tree(paddle) for _ in range(2)]
    trees[0].to(dtype="float64")
    trees[1].double().float(paddle.nn.Linear)
    return list(map(types, trees))


@_in_python
def case_loading_reports_keys(paddle):
    layer = paddle.nn.Sequential(paddle.nn.Linear(1, 2), paddle.nn.Linear(2, 1))
    state = {"0.weight": np.float32([[1, 2]]), "0.bias": np.float32([1]), "extra": np.float32([1])}
    with warnings.catch_warnings(record=True, action="always") as caught:
        keys = layer.set_state_dict(state)
        by_name = layer.set_state_dict({layer[1].bias.name: paddle.ones([1])}, False)
    return [*map(str, keys), len(by_name[0]), layer[0].parameters(), layer[1].bias, bool(caught)]


@_in_python
def case_containers(paddle):
    nn = paddle.nn
    layers = nn.LayerList([nn.Linear(1, n) for n in range(1, 5)])
    layers.insert(-1, nn.Linear(1, 5))
    del layers[1]
    layers[-1] = layers.pop(0)
    layers += layers[:1]
    chain = nn.Sequential(OrderedDict(a=layers[0], b=layers[1]))[::-1].insert(1, layers[2])
    table = nn.LayerDict([("b", layers[0]), ("a", layers[1])])
    table.update({"c": table.pop("b")})
    weights = nn.ParameterDict({"w": layers[0].weight})
    listed = nn.ParameterList().append(layers[1].bias)
    listed[0] = paddle.ones([7])
    weights["v"] = listed[0]
    found = [each.state_dict().items() for each in (layers, chain, table, weights)]
    return [[f"{key} {value.shape[-1]}" for key, value in items] for items in found]


@_in_python
def case_repr(paddle):
    nn = paddle.nn

    class Wordy(nn.Layer):
        def extra_repr(self):
            return "one\ntwo"

    inner = nn.GRU(2, 3, 2, "bidirect", dropout=0.5), nn.SimpleRNNCell(1, 2, "relu"), Wordy()
    return repr(nn.Sequential(nn.LayerList(inner), nn.Identity()))


def case_hooks(paddle, c):
    class Scale(paddle.nn.Layer):
        def forward(self, x, by=1):
            return x * by

    layer = Scale()
    layer.register_forward_pre_hook(lambda _, inputs: inputs[0] + 1)
    layer.register_forward_pre_hook(lambda _, inputs: (inputs[0] * 3,), prepend=True)
    layer.register_forward_pre_hook(lambda _, inputs, kw: (inputs, {"by": 5}), with_kwargs=True)
    layer.register_forward_post_hook(lambda _, inputs, kw, y: y - kw["by"], with_kwargs=True)
    handle = layer.register_forward_hook(lambda _, inputs, y: y * inputs[0], prepend=True)
    first = layer(c)
    handle.remove()
    return first, layer(c)


@_in_python
def case_hooks_after_an_error_and_of_state(paddle):
    layer, seen = paddle.nn.Layer(), []
    layer.register_forward_post_hook(lambda *_: seen.append("usual"))
    layer.register_forward_post_hook(lambda *_: seen.append("always"), always_call=True)
    layer.register_state_dict_hook(lambda state: {"added": paddle.ones([1])})
    try:
        layer()
    except NotImplementedError:
        return seen, layer.state_dict()


@_in_python
def case_fixed_initializers(paddle):
    init, filled = paddle.nn.init, [paddle.zeros(shape) for shape in ([2, 3], [6, 2, 4], [2])]
    init.eye_(filled[0]), init.dirac_(filled[1], 2), init.constant_(filled[2], 1.5)
    assigned = paddle.nn.Linear(2, 2, paddle.nn.initializer.Assign([1, 2])).weight
    return filled, assigned


@_in_python
def case_global_initializer(paddle):
    initializer = paddle.nn.initializer

    class Own(initializer.Initializer):
        def __call__(self, param, block=None):
            initializer.Constant(7)(param, block)

    initializer.set_global_initializer(initializer.Constant(2), initializer.Constant(3))
    layers = paddle.nn.BatchNorm2D(1), paddle.nn.Linear(1, 1, Own())
    initializer.set_global_initializer(None)
    return [layer.parameters() for layer in (*layers, paddle.nn.LayerNorm(1))]


@marked("eager", "values", why="it sets weights from its input")
def case_vectors_and_removed_weight_norm(paddle, m):
    utils, layer = paddle.nn.utils, paddle.nn.utils.weight_norm(paddle.nn.Linear(2, 3), dim=1)
    utils.vector_to_parameters(m.flatten(), layer.parameters())
    utils.remove_weight_norm(layer)
    return layer.state_dict(), utils.parameters_to_vector(layer.parameters())


def case_spectral_norm(paddle, c):
    layer = paddle.nn.Linear(4, 2, paddle.nn.initializer.Assign(np.arange(8.0).reshape(4, 2) - 3))
    paddle.nn.utils.spectral_norm(layer, n_power_iterations=2)
    layer.weight_u.set_value(np.float32([0.6, -0.8]))
    return layer(c), layer.eval()(c), layer.state_dict()


@marked("eager", "values", why="it builds and runs a static program")
def case_static_layers(paddle, x):
    static, feed = paddle.static, {"x": x.numpy()}

    def ramp(*shape):
        return paddle.nn.initializer.Assign(np.linspace(-1, 1, np.prod(shape)).reshape(shape))

    paddle.enable_static()
    try:
        with static.program_guard(main := static.Program(), startup := static.Program()):
            x = static.data("x", [None, 3, 4])
            results = [
                static.nn.fc(x, 2, weight_attr=ramp(12, 2), bias_attr=ramp(2), activation="relu"),
                static.nn.fc([x, x[..., :2]], 1, -1, [ramp(4, 1), ramp(2, 1)], False),
                static.nn.spectral_norm(paddle.ones([2, 3]), 1, 2),
            ]
        executor = static.Executor()
        executor.run(startup)
        return executor.run(main, feed, results)
    finally:
        paddle.disable_static()
