"""Default `to_static`: Python records its ops, which run as one program when a value is needed.

A call that provably does nothing else is kept as a `Replay`, which later calls run in its place.
"""
