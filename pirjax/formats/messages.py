"""Paddle's protobuf messages, described at run time so that no `protoc` is needed."""

from __future__ import annotations

from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from pirjax import dtypes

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
}

# For each message, its fields by number, as `name type` with a `*` if repeated.
_MESSAGES = {"TensorDesc": {1: "data_type int32", 2: "dims int64*"}}


@cache
def message_class(name: str) -> Any:
    Field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="paddle.proto")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for number, description in fields.items():
            field_name, type_ = description.split()
            message.field.add(
                name=field_name,
                number=number,
                type=getattr(Field, f"TYPE_{type_.rstrip('*').upper()}"),
                label=Field.LABEL_REPEATED if type_.endswith("*") else Field.LABEL_OPTIONAL,
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
