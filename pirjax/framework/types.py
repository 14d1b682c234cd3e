"""The older names of element types, and conversions between the ways to name one."""

from types import SimpleNamespace

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, as_dtype

__all__ = ["DataType", "VarDesc", "convert_dtype", "convert_np_dtype_to_dtype_"]

DataType = dtypes.DType
convert_np_dtype_to_dtype_ = as_dtype


class VarType:
    """The element types by their names in ProgramDesc, and the one kind of variable."""

    BOOL, UINT8, INT8, INT16 = dtypes.bool_, dtypes.uint8, dtypes.int8, dtypes.int16
    INT32, INT64 = dtypes.int32, dtypes.int64
    FP8_E4M3FN, FP8_E5M2 = dtypes.float8_e4m3fn, dtypes.float8_e5m2
    BF16, FP16, FP32, FP64 = dtypes.bfloat16, dtypes.float16, dtypes.float32, dtypes.float64
    COMPLEX64, COMPLEX128 = dtypes.complex64, dtypes.complex128
    DENSE_TENSOR = LOD_TENSOR = "dense_tensor"


VarDesc = SimpleNamespace(VarType=VarType)


def convert_dtype(dtype: DTypeLike) -> str:
    """An element type's name in NumPy, where Paddle keeps bfloat16 as uint16."""
    return as_dtype(dtype).label.replace("bfloat16", "uint16")
