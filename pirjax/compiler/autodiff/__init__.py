"""Reverse-mode differentiation: one backward pass for eager code, traces and loaded programs.

It does not know what a gradient is. It calls grad ops through an `Emit` function, which may run
them on tensors or add them to a program.
"""
