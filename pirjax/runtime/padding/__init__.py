"""Running ops on tensors whose sizes depend on data, and which are therefore padded."""

from pirjax.runtime.padding.buckets import BucketedRunner, CountBuckets
from pirjax.runtime.padding.runner import PaddedRunner

__all__ = ["BucketedRunner", "CountBuckets", "PaddedRunner"]
