"""Measures of a classifier, which add up over batches."""

from pirjax.metric.metrics import *
