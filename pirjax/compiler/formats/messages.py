"""Paddle's protobuf messages, described at run time so that no `protoc` is needed."""

from __future__ import annotations

from functools import cache
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import UNKNOWN, TensorType
from pirjax.errors import FormatError

ELEMENT_TYPES = {
    0: dtypes.bool_,
    1: dtypes.int16,
    2: dtypes.int32,
    3: dtypes.int64,
    4: dtypes.float16,
    5: dtypes.float32,
    6: dtypes.float64,
    20: dtypes.uint8,
    21: dtypes.int8,
    22: dtypes.bfloat16,
    23: dtypes.complex64,
    24: dtypes.complex128,
    32: dtypes.float8_e4m3fn,
    33: dtypes.float8_e5m2,
}
ELEMENT_CODES = {dtype: code for code, dtype in ELEMENT_TYPES.items()}
MAX_RANK = 32

# For each message, its fields by number, as `name type` with a `*` if repeated. Enums are read as
# numbers and strings as bytes, so that no value makes protobuf drop a field.
_MESSAGES = {
    "TensorDesc": {1: "data_type int32", 2: "dims int64*"},
    "LoDTensorDesc": {1: "tensor TensorDesc", 2: "lod_level int32"},
    "VarType": {1: "kind int32", 3: "dense LoDTensorDesc", 4: "array LoDTensorDesc"},
    "VarDesc": {1: "name bytes", 2: "type VarType", 3: "persistable bool", 6: "stop_gradient bool"},
    "Complex": {1: "real double", 2: "imag double"},
    "Scalar": {1: "type int32", 2: "b bool", 3: "i int64", 4: "r double", 5: "c Complex"},
    "Attr": {
        1: "name bytes",
        2: "type int32",
        3: "i int32",
        4: "f float",
        5: "s bytes",
        6: "ints int32*",
        7: "floats float*",
        8: "strings bytes*",
        10: "b bool",
        11: "bools bool*",
        12: "block int32",
        13: "long int64",
        14: "blocks int32*",
        15: "longs int64*",
        16: "doubles double*",
        17: "variable bytes",
        18: "variables bytes*",
        19: "double double",
        20: "scalar Scalar",
        21: "scalars Scalar*",
    },
    "Slot": {1: "name bytes", 2: "arguments bytes*"},
    "OpDesc": {1: "inputs Slot*", 2: "outputs Slot*", 3: "type bytes", 4: "attrs Attr*"},
    "BlockDesc": {1: "index int32", 2: "parent int32", 3: "vars VarDesc*", 4: "ops OpDesc*"},
    "ProgramDesc": {1: "blocks BlockDesc*"},
}


def message_class(name: str) -> Any:
    from google.protobuf import message_factory  # Weights of the expected types do without it.

    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(name))


def tensor_type(description: Any) -> TensorType:
    """The type that a `TensorDesc` describes."""
    if description.data_type not in ELEMENT_TYPES:
        raise FormatError(f"element type {description.data_type} is unknown")
    if len(description.dims) > MAX_RANK:
        raise FormatError(f"a tensor has {len(description.dims)} axes; the limit is {MAX_RANK}")
    shape = tuple(max(size, UNKNOWN) for size in description.dims)
    return TensorType(shape, ELEMENT_TYPES[description.data_type])


def encode_tensor_type(type_: TensorType) -> bytes:
    """The `TensorDesc` of a type whose sizes are all known, as Paddle writes it."""
    fields = [(1, ELEMENT_CODES[type_.dtype]), *((2, size) for size in type_.shape)]
    return bytes(byte for field, number in fields for byte in (field << 3, *_varint(number)))


def decode_tensor_type(content: bytes) -> TensorType:
    from google.protobuf.message import DecodeError

    try:
        return tensor_type(message_class("TensorDesc").FromString(content))
    except DecodeError:
        raise FormatError("its description is damaged") from None


def _varint(number: int) -> list[int]:
    return [number] if number < 0x80 else [number & 0x7F | 0x80, *_varint(number >> 7)]


@cache
def _pool() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool

    Field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="paddle.proto")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for number, description in fields.items():
            name, type_ = description.removesuffix("*").split()
            label = Field.LABEL_REPEATED if description.endswith("*") else Field.LABEL_OPTIONAL
            field = message.field.add(name=name, number=number, label=label)
            if type_ in _MESSAGES:
                field.type, field.type_name = Field.TYPE_MESSAGE, type_
            else:
                field.type = getattr(Field, f"TYPE_{type_.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
