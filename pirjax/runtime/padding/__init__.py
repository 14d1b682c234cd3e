"""Code that serves a range of sizes: tensors are padded, and the true sizes are arguments."""

from pirjax.runtime.padding.buckets import BucketedRunner, CountBuckets
from pirjax.runtime.padding.capacities import Buckets, Capacities
from pirjax.runtime.padding.runner import PaddedRunner
from pirjax.runtime.padding.whole import PaddedProgram

__all__ = [
    "BucketedRunner",
    "Buckets",
    "Capacities",
    "CountBuckets",
    "PaddedProgram",
    "PaddedRunner",
]
