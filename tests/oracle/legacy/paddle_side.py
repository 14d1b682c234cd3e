"""What runs under Paddle 2 or 3. Arrays travel as `.npy` bytes, which every NumPy reads."""

import io
import itertools
import sys

import numpy as np


def pack(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def unpack(content):
    return np.load(io.BytesIO(content))


def run_all(paddle, jobs):
    """For each job, the fetched arrays with their innermost lengths; or else Paddle's error."""
    paddle.enable_static()
    results = {}
    for name, job in jobs.items():
        print(name, file=sys.stderr, flush=True)  # If Paddle crashes, this is where.
        try:
            results[name] = _run(paddle, *job)
        except Exception as error:
            results[name] = str(error)[-1000:]
    return results


def _run(paddle, content, feeds, fetches):
    program, place = paddle.static.Program.parse_from_string(content), paddle.CPUPlace()
    _complete_grad_ops(program.global_block().ops)
    feed = {}
    for name, (array, lengths) in feeds.items():
        feed[name] = paddle.base.core.Tensor()
        feed[name].set(unpack(array), place)
        feed[name].set_recursive_sequence_lengths([lengths] if lengths else [])
    with paddle.static.scope_guard(paddle.static.Scope()):
        tensors = paddle.static.Executor(place).run(program, feed, fetches, return_numpy=False)
    return [(pack(np.array(tensor)), _lengths(tensor)) for tensor in tensors]


def _lengths(tensor):
    return np.diff(tensor.lod()[-1]).tolist() if tensor.lod() else None


def _complete_grad_ops(ops):
    """Paddle has no defaults for a grad op: it copies the attributes of the forward op."""
    for forward, grad in itertools.pairwise(ops):
        if grad.type == f"{forward.type}_grad":
            forward.desc.check_attrs()
            for name in forward.desc.attr_names():
                if not (grad.has_attr(name) or name.startswith("op_")):
                    value = forward.desc.attr(name)
                    setter = "_set_bool_attr" if isinstance(value, bool) else "_set_attr"
                    getattr(grad.desc, setter)(name, value)


def survey(paddle, types):
    return protos(paddle, types), kernel_names(paddle)


def kernel_names(paddle):
    """For every op that Paddle registers, the name that its kernel has, which is PIR's for the op."""
    known = paddle.base.framework.OpProtoHolder.instance().op_proto_map
    return {type_: paddle.base.core._get_phi_kernel_name(type_) for type_ in known}


def protos(paddle, types):
    """For each op that Paddle registers: its inputs, its attributes, and their defaults."""
    core, known = paddle.base.core, paddle.base.framework.OpProtoHolder.instance().op_proto_map
    found = {}
    for type_ in filter(known.__contains__, types):
        defaults = core.get_op_attrs_default_value(type_.encode()) | core.get_op_extra_attrs(type_)
        found[type_] = (
            [slot.name for slot in known[type_].inputs],
            [attr.name for attr in known[type_].attrs],
            {k: v for k, v in defaults.items() if isinstance(v, (int, float, str, list))},
        )
    return found
