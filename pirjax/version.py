"""The release of Paddle whose API this is. `pirjax.__version__` is pirjax's own."""

full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
