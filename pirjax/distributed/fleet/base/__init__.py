"""The layout of a run's processes."""
