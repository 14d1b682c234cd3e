"""What Paddle has in `paddle.distributed.fleet.model`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.fleet import distributed_model as distributed_model
from pirjax.distributed.fleet.hybrid.pipeline import PipelineLayer as PipelineLayer
from pirjax.distributed.fleet.hybrid.pipeline import PipelineParallel as PipelineParallel
