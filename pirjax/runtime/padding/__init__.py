"""Running ops on tensors whose sizes depend on data, and which are therefore padded."""

from pirjax.runtime.padding.buckets import BucketedCall, CountBuckets
from pirjax.runtime.padding.call import PaddedCall

__all__ = ["BucketedCall", "CountBuckets", "PaddedCall"]
