"""The layers of the fused functions."""
