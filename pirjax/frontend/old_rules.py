"""The switch for libraries that were written before Paddle had 0-D tensors and strict types."""

import os


def is_true(text: str) -> bool:
    """How Paddle reads a flag from the environment."""
    return text.lower() in ("1", "true", "t", "yes", "y", "on")


OLD_RULES = is_true(os.environ.get("FLAGS_set_to_1d", ""))  # noqa: SIM112
"""If set, `numpy()` and `concat` take a 0-D tensor for a vector, and an op whose operands do not
mix converts the right one to the type of the left. Compiled code relies on its staying so."""
