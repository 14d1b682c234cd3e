"""The release of Paddle whose API this is, and that of pirjax."""

from typing import Literal

pirjax_version = "0.1.0"
"""Also `pirjax.__version__`, until pirjax stands in for Paddle. That is then `full_version`."""

full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
commit = "Unknown"
"""What Paddle says when it was not built from a checkout."""


def cuda() -> Literal["False"]:
    """As in Paddle's build for CPUs: no such toolkit is built in. JAX's plug-in brings its own."""
    return "False"


cudnn = xpu = cinn = cuda


def nccl() -> int:
    """0, as in Paddle's build for CPUs."""
    return 0


def show() -> None:
    """Print both releases."""
    print(f"full_version: {full_version}\npirjax_version: {pirjax_version}")
