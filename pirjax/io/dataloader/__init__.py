"""The data loader."""

from pirjax.io.dataloader.loader import DataLoader as DataLoader
from pirjax.io.dataloader.worker import get_worker_info as get_worker_info
