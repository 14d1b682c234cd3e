"""The second home of a name that older scripts use."""

from pirjax.nn.parameters import ParamAttr as ParamAttr
