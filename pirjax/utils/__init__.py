"""The parts of `paddle.utils` that scripts use."""

from pirjax.utils import dlpack as dlpack
from pirjax.utils import unique_name as unique_name
