"""Datasets, samplers and the loader that batches them."""

from pirjax.io.dataloader import DataLoader as DataLoader
from pirjax.io.dataloader import get_worker_info as get_worker_info
from pirjax.io.datasets import *
from pirjax.io.samplers import *
