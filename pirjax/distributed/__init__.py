"""Several devices and processes."""

from pirjax.distributed.auto_parallel import *
