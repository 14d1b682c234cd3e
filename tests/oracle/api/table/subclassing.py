"""Attributes that are set after construction, and methods that a subclass overrides."""

from tests.oracle.api.case import marked

_in_python = marked("eager", "values", why="it is about Python's state")


def _changed(layer, **attributes):
    for name, value in attributes.items():
        setattr(layer, name, value)
    return layer


def _filled(paddle, layer):
    for count, parameter in enumerate(layer.parameters()):
        steps = paddle.arange(int(parameter.size), dtype=parameter.dtype) + count
        parameter.set_value(steps.sin().reshape(parameter.shape))
    return layer


@_in_python
def case_attributes_of_a_convolution(paddle, img):
    def conv(attributes, **options):
        return _changed(_filled(paddle, paddle.nn.Conv2D(4, 2, 3, **options)), **attributes)

    margins = {"_reversed_padding_repeated_twice": [2, 0, 1, 1]}
    layers = [
        conv({"_updated_padding": [2, 1], "_stride": [2, 1], "_dilation": [1, 2]}),
        conv({"_padding_algorithm": "SAME"}),
        conv(margins, padding=1, padding_mode="reflect"),
    ]
    return [layer(img) for layer in layers] + conv({}, padding=[1, 2])._updated_padding


@_in_python
def case_activations_of_cells(paddle, m):
    nn, gates = paddle.nn, {"_gate_activation": paddle.cos, "_activation": paddle.nn.ReLU()}
    cells = [
        _changed(nn.SimpleRNNCell(4, 2), _activation_fn=paddle.sin, bias_hh=None),
        _changed(nn.LSTMCell(4, 2), **gates),
        _changed(nn.GRUCell(4, 2), **gates),
    ]
    return [_filled(paddle, cell)(m)[0] for cell in cells]


@_in_python
def case_a_stack_that_runs_its_cells(paddle, x):
    lstm = _changed(_filled(paddle, paddle.nn.LSTM(4, 2, 2, "bidirect")), could_use_cudnn=False)
    lstm[0].cell_fw._activation = paddle.sin
    outputs, states = lstm(x, None, paddle.to_tensor([3, 2]))
    return outputs, *states


@_in_python
def case_overridden_parts_of_layers(paddle, x):
    class Attention(paddle.nn.MultiHeadAttention):
        def _prepare_qkv(self, query, key, value, cache=None):
            q, k, v = super()._prepare_qkv(query, key, value, cache)
            return q * 3, v, k

    class AnyRank(paddle.nn.BatchNorm2D):
        def _check_input_dim(self, input): ...

    return _filled(paddle, Attention(4, 2))(x), AnyRank(3)(x)


@_in_python
def case_overridden_parts_of_layer_itself(paddle, m):
    class Late(paddle.nn.Layer):
        def _build_once(self, x):
            self.gain = self.create_parameter([x.shape[1]], paddle.nn.initializer.Constant(2))

        def forward(self, x):
            return x * self.gain

        def _state_dict_impl(self, *args, **kwargs):
            state = super()._state_dict_impl(*args, **kwargs)
            state["extra"] = self.gain
            return state

        def _apply(self, *args, **kwargs):
            """It stays in float32."""

    net = paddle.nn.Sequential(Late())
    outputs = net(m), net(m)
    net.to(dtype="float64")
    return *outputs, net[0].gain, " ".join(net.state_dict())


@_in_python
def case_overridden_beam_search(paddle, m):
    class WithoutThree(paddle.nn.BeamSearchDecoder):
        def _mask_probs(self, probs, finished):
            return super()._mask_probs(probs, finished) + paddle.to_tensor([0, 0, 0, -50.0])

    cell, table = (_filled(paddle, x) for x in (paddle.nn.GRUCell(4, 4), paddle.nn.Embedding(4, 4)))
    return paddle.nn.dynamic_decode(WithoutThree(cell, 0, 1, 2, table), m, 2)[0]


@_in_python
def case_attributes_of_initializers(paddle):
    kinds = paddle.nn.initializer
    initializers = [
        _changed(kinds.Constant(1), _value=3.0),
        _changed(kinds.Assign([1.0, 2.0]), _value=paddle.to_tensor([3.0, 4.0]).numpy()),
        _changed(kinds.Normal(), _mean=5.0, _std_dev=0.0),
        _changed(kinds.Uniform(), _low=2.0, _high=2.0),
        _changed(kinds.XavierUniform(), _gain=0.0),
    ]
    return [paddle.create_parameter([2], "float32", attr=each) for each in initializers]


@_in_python
def case_attributes_of_schedules(paddle):
    lr = paddle.optimizer.lr

    class Doubting(lr.ReduceOnPlateau):
        def _is_better(self, current, best):
            return False

    class Flat(lr.OneCycleLR):
        def _cos_annealing(self, start_lr, end_lr, pct):
            return end_lr

    schedules = [
        _changed(lr.CosineAnnealingWarmRestarts(1.0, 9, 2), T_cur=2, T_i=4),
        _changed(lr.CyclicLR(0.1, 1.0, 2), amplitude=5.0, cycle_size=8, step_up_pct=0.25),
        _changed(lr.OneCycleLR(1.0, 10), _lr_config=[1.0, 2.0, 3.0]),
        Flat(1.0, 10),
    ]
    plateau, rates = Doubting(1.0, patience=0), []
    for epoch in range(4):
        plateau.step(5.0 - epoch)
        for schedule in schedules:
            schedule.step()
        rates += [schedule() for schedule in (plateau, *schedules)]
    return paddle.to_tensor(rates)
