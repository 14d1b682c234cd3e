"""The data loader."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.io.dataloader.loader import DataLoader as DataLoader
from pirjax.io.dataloader.worker import get_worker_info as get_worker_info

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
