"""Gradients of tensors: the tape, `.grad` and hooks, around `compiler.autodiff`'s backward pass."""
