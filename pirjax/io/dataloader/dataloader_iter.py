"""What Paddle has in `paddle.io.dataloader.dataloader_iter`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.io.dataloader.loader import _DataLoaderIterBase as _DataLoaderIterBase
