"""Showing that a function would do again what it did: all that its code can reach is unchanged."""
