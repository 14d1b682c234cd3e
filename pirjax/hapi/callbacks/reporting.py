"""Callbacks that show the losses and the metrics."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from numbers import Real
from typing import Any

from pirjax.errors import UsageError
from pirjax.hapi.callbacks.base import Callback, Logs, is_first_process, scalar
from pirjax.utils import try_import

__all__ = ["ProgBarLogger", "VisualDL"]


class _Progress:
    """The display of one pass over some data."""

    def __init__(self, steps: int | None, keys: Sequence[str], every: int, verbose: int) -> None:
        self._steps, self._keys, self._every = steps, keys, every
        self._verbose = verbose if is_first_process() else 0
        self._done = self._shown = self.samples = 0
        self._reading = 0.0
        self._start = self._batch_end = time.perf_counter()
        self._bar: Any = None
        if self._verbose == 1:
            from tqdm.auto import tqdm  # It would slow down the import.

            self._bar = tqdm(total=steps, unit="step", file=sys.stdout)

    def begin_batch(self) -> None:
        self._reading += time.perf_counter() - self._batch_end

    def end_batch(self, logs: Logs) -> None:
        self._done += 1
        self.samples += (logs or {}).get("batch_size", 1)
        if self._done % self._every == 0:
            self._show(logs)
        if self._bar is not None:
            self._bar.update()
        self._batch_end = time.perf_counter()

    def close(self, logs: Logs) -> None:
        if self._shown < self._done:
            self._show(logs)
        if self._bar is not None:
            self._bar.close()

    def _show(self, logs: Logs) -> None:
        self._shown = self._done
        values = [f"{key}: {_text(logs[key])}" for key in self._keys if logs and key in logs]
        if self._bar is not None:
            self._bar.set_postfix_str(", ".join(values), refresh=False)
        elif self._verbose:
            place = f"step {self._done}" + (f"/{self._steps}" if self._steps else "")
            print(" - ".join([place, *values, *self._times()]), flush=True)

    def _times(self) -> list[str]:
        seconds = time.perf_counter() - self._start
        details = [
            f"avg_reader_cost: {self._reading / self._done:.5f} sec",
            f"avg_batch_cost: {(seconds - self._reading) / self._done:.5f} sec",
            f"ips: {self.samples / seconds:.5f} samples/sec",
        ]
        return [*details * (self._verbose > 2), f"{1e3 * seconds / self._done:.1f}ms/step"]


def _text(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return " ".join(map(_text, value))
    if not isinstance(value, Real):
        return str(value)
    return format(value, ".4e" if 0 < abs(float(value)) < 1e-3 else ".4f")


class ProgBarLogger(Callback):
    """Prints the latest batch's loss, and the metrics over the epoch so far.

    Args:
        log_freq: After how many steps the figures are shown anew.
        verbose: 0 prints nothing, 1 a progress bar, and 2 lines. 3 adds to each line the time spent
            reading and computing, and the samples per second.
    """

    def __init__(self, log_freq: int = 1, verbose: int = 2) -> None:
        super().__init__()
        UsageError.unless_counts(log_freq=log_freq)
        self.log_freq, self.verbose = log_freq, verbose

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        self._begin(f"Epoch {epoch + 1}/{self.params['epochs']}", self.params)

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._progress.close(logs)

    def on_eval_begin(self, logs: Logs = None) -> None:
        self._begin("Eval begin...", logs or {})

    def on_eval_end(self, logs: Logs = None) -> None:
        self._progress.close(logs)
        self._say(f"Eval samples: {self._progress.samples}")

    def on_predict_begin(self, logs: Logs = None) -> None:
        self._begin("Predict begin...", logs or {})

    def on_predict_end(self, logs: Logs = None) -> None:
        self._progress.close(logs)
        self._say(f"Predict samples: {self._progress.samples}")

    def on_train_batch_begin(self, step: int, logs: Logs = None) -> None:
        self._progress.begin_batch()

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        self._progress.end_batch(logs)

    on_eval_batch_begin = on_predict_batch_begin = on_train_batch_begin
    on_eval_batch_end = on_predict_batch_end = on_train_batch_end

    def _begin(self, title: str, plan: dict[str, Any]) -> None:
        self._say(title)
        keys = plan.get("metrics", ())
        self._progress = _Progress(plan.get("steps"), keys, self.log_freq, self.verbose)

    def _say(self, text: str) -> None:
        if self.verbose and is_first_process():
            print(text)


class VisualDL(Callback):
    """Writes the loss and the metrics to `log_dir`, with the package `visualdl`.

    The tags are `train/NAME` for each step, and `eval/NAME` for each epoch.
    """

    def __init__(self, log_dir: str) -> None:
        super().__init__()
        self.log_dir = log_dir
        self.epoch = self.train_step = 0
        self._writer: Any = None
        self._is_training = False

    def on_train_begin(self, logs: Logs = None) -> None:
        self.train_step, self._is_training = 0, True

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        self.epoch = epoch

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        self.train_step += 1
        self._write("train", self.train_step, logs)

    def on_eval_end(self, logs: Logs = None) -> None:
        self._write("eval", self.epoch, logs)
        if not self._is_training:
            self._close()

    def on_train_end(self, logs: Logs = None) -> None:
        self._is_training = False
        self._close()

    def _write(self, mode: str, step: int, logs: Logs) -> None:
        if not is_first_process():
            return
        if self._writer is None:
            self._writer = try_import("visualdl").LogWriter(self.log_dir)
        for key in self.params["metrics"]:
            if (value := scalar(logs, key)) is not None:
                self._writer.add_scalar(tag=f"{mode}/{key}", step=step, value=value)

    def _close(self) -> None:
        writer, self._writer = self._writer, None
        if writer is not None:
            writer.close()
