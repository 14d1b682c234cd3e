"""The errors that are raised when a DataLoader's worker dies or times out."""

from pirjax.errors import PirjaxError


class WorkerError(PirjaxError, RuntimeError, SystemError):
    """A worker has died, or cannot do what the dataset asks of it."""


class WorkerTimeoutError(WorkerError, TimeoutError):
    """A batch has not come within the loader's `timeout`."""
