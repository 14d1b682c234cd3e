"""A small PIR JSON model, written out field by field."""

import json
import struct

import numpy as np

WEIGHTS = {"w_2": np.float32([[1, -2], [3, 4]]), "w_10": np.float32([10, 20])}


def tensor_type(*shape):
    return {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, list(shape), "NCHW", [], 0]}


def op(name, operands, result, /, **attrs):
    listed = [{"N": key, "AT": {"#": tag, "D": data}} for key, (tag, data) in attrs.items()]
    outputs = [{"%": result, "TT": tensor_type(-1, 2)}]
    return {"#": name, "I": [{"%": number} for number in operands], "O": outputs, "A": listed}


def document(version=4):
    """`leaky_relu(x @ w_2 + w_10)`, where the addition is in place and later named by its operand."""
    ops = [
        {
            "#": "p",
            "A": [0, 1, 1, name],
            "O": {"%": number, "TT": tensor_type(*array.shape)},
            "OA": [1, 0, 1],
        }
        for number, (name, array) in enumerate(WEIGHTS.items(), 1)
    ]
    ops += [
        op(
            "1.data",
            [],
            3,
            name=("0.a_str", "x"),
            shape=("1.a_intarray", [-1, 2]),
            dtype=("1.a_dtype", "float32"),
            place=("1.a_place", [0, 0, ""]),
        ),
        op("1.matmul", [3, 1], 4, struct_name=("0.a_str", "/Linear/")),
        op("1.add_", [4, 2], 5),
        op("1.leaky_relu", [4], 6, negative_slope=("0.a_f64" if version == 4 else "0.a_f32", 0.5)),
        op("1.fetch", [6], 7, name=("0.a_str", "y"), col=("0.a_i32", 0)),
    ]
    region = {"#": "region_0", "blocks": [{"#": "block_0", "args": [], "ops": ops}]}
    return {
        "base_code": {"magic": "pir", "trainable": True, "version": version},
        "program": {"regions": [region]},
    }


def expected(x):
    y = x @ WEIGHTS["w_2"] + WEIGHTS["w_10"]
    return np.where(y < 0, y / 2, y)


def record(array):
    description = bytes([8, 5, *(byte for size in array.shape for byte in (16, size))])
    return struct.pack("<IQIi", 0, 0, 0, len(description)) + description + array.tobytes()


def save(folder, version=4):
    """Write `inference.json` and `inference.pdiparams`, and return their paths."""
    graph, weights = folder / "inference.json", folder / "inference.pdiparams"
    graph.write_text(json.dumps(document(version)))
    weights.write_bytes(record(WEIGHTS["w_10"]) + record(WEIGHTS["w_2"]))
    return graph, weights
