"""Calling a whole program on tensors."""
