"""Functions that act on layers and on their parameters."""
