"""`Model`: the loops of training, evaluation and prediction around a network."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pirjax import amp, distributed, jit
from pirjax.autograd import no_grad
from pirjax.compiler.nests import listed
from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import Tensor, in_static_mode
from pirjax.frontend.docstrings import args_from
from pirjax.hapi import checkpoints, steps
from pirjax.hapi.batches import Batch, as_loader, batches, count_batches, with_updates
from pirjax.hapi.callbacks import Callback, CallbackList, EarlyStopping, with_defaults
from pirjax.hapi.callbacks.base import is_first_process
from pirjax.hapi.model_summary import summary
from pirjax.hapi.precision import mixed_precision
from pirjax.metric import Metric
from pirjax.nn import Layer
from pirjax.optimizer import Optimizer
from pirjax.static import InputSpec
from pirjax.tensor import to_tensor

Callbacks: TypeAlias = Callback | Sequence[Callback] | None

_LOOPS = """Args:
    batch_size: The samples in each batch of a dataset, in each process.
    log_freq: After how many steps the figures are printed.
    verbose: 0 prints nothing, 1 a progress bar, 2 lines, and 3 lines with times.
    num_workers: How many processes load a dataset. With 0, this one does.
    callbacks: One `Callback` or several, which are told of each step.
    inputs: The network's arguments: a tensor or an array, or a list of them.
    labels: Likewise. The loss and the metrics are given the outputs, and then these.
"""


class Model:
    """Trains, evaluates and runs a network, with one compiled program for each batch.

    In a launched job, the processes share each batch and average their gradients.

    Args:
        network: A layer.
        inputs: An `InputSpec` for each argument of `forward`, in a list or by name. That many of a
            batch's fields are inputs, and the others are labels. By default `forward`'s signature
            gives the number.
        labels: An `InputSpec` for each label. Their number counts only if `forward` takes `*args`.
    """

    def __init__(self, network: Layer, inputs: Any = None, labels: Any = None) -> None:
        if in_static_mode():
            hint = "call disable_static(); its steps are compiled anyway"
            raise UnsupportedError("Model does not run in static mode", hint=hint)
        self.network, self.mode, self.stop_training = network, "train", False
        names = _positional_parameters(network.forward)
        if isinstance(inputs, Mapping):
            inputs = [inputs[name] for name in names if name in inputs]
        self._inputs, self._labels = listed(inputs), listed(labels)
        are_specs = all(isinstance(spec, InputSpec) for spec in self._inputs + self._labels)
        UsageError.unless(are_specs, "a Model's inputs and labels must be InputSpecs")
        self._input_count = len(self._inputs or names)
        self._first_inputs: list[InputSpec] = []
        self._joint_size: int | None = None
        self._parallel: Layer | None = None
        if distributed.ParallelEnv().world_size > 1:
            distributed.init_parallel_env()
            self._parallel = distributed.DataParallel(network)
        self._train, self._evaluate, self._predict = map(
            jit.to_static, (steps.train, steps.evaluate, steps.predict)
        )
        self._optimizer: Optimizer | None = None
        self._loss: Callable[..., Any] | None = None
        self._metrics: list[Metric] = []
        self._mixed: steps.MixedPrecision | None = None

    def prepare(
        self,
        optimizer: Optimizer | None = None,
        loss: Callable[..., Any] | None = None,
        metrics: Metric | Sequence[Metric] | None = None,
        amp_configs: str | Mapping[str, Any] | None = None,
    ) -> None:
        """Say how to train and to judge the network.

        Args:
            optimizer: Only training needs one.
            loss: A layer or a function of the outputs and then the labels. If it returns several
                losses, their sum is minimized.
            metrics: One `Metric` or several.
            amp_configs: For mixed precision in training, the level "O1" or "O2". Or a dict with any
                of `level`, `auto_cast`'s two custom lists, and `GradScaler`'s settings.
        """
        UsageError.unless(loss is None or callable(loss), "loss must be a layer or a function")
        for metric in listed(metrics):
            UsageError.unless(isinstance(metric, Metric), f"{type(metric).__name__} is no Metric")
        self._mixed = mixed_precision(amp_configs)
        self._optimizer, self._loss, self._metrics = optimizer, loss, listed(metrics)
        if self._mixed and self._mixed.casting["level"] == "O2":
            amp.decorate(self.network, optimizer, level="O2")

    def parameters(self, *args: Any, **kwargs: Any) -> Any:
        """The network's parameters.

        Args:
            *args: For its `parameters`.
            **kwargs: Likewise.
        """
        return self.network.parameters(*args, **kwargs)

    @args_from(_LOOPS)
    def train_batch(self, inputs: Any, labels: Any = None, update: bool = True) -> Any:
        """Train on one batch.

        Args:
            update: With False, the gradients only add up, for a later call to apply.

        Returns:
            The losses as a list of arrays. With metrics, that and a list of their batch's values.
        """
        is_ready = self._optimizer is not None and self._loss is not None
        UsageError.unless(is_ready, "training needs an optimizer and a loss", hint="call prepare()")
        network = self.network if self._parallel is None else self._parallel
        data = self._begin_batch("train", inputs), _tensors(labels)
        scores = self._train(network, self._loss, self._optimizer, self._mixed, *data, update)
        return self._count(scores)

    @args_from(_LOOPS)
    def eval_batch(self, inputs: Any, labels: Any = None) -> Any:
        """Judge one batch.

        Returns:
            What `train_batch` would or, without a loss, the metrics' values alone.
        """
        data = self._begin_batch("eval", inputs), _tensors(labels)
        with no_grad():
            scores = self._evaluate(self.network, self._loss, *data, self._joint_size)
        return self._count(scores)

    def predict_batch(self, inputs: Any) -> list[NDArray[Any]]:
        """The network's outputs as a list of arrays, for one input or a list of them."""
        tensors = self._begin_batch("test", inputs)
        with no_grad():
            return _arrays(self._predict(self.network, tensors, self._joint_size))

    @args_from(_LOOPS)
    def fit(
        self,
        train_data: Any = None,
        eval_data: Any = None,
        batch_size: int | Sequence[int] = 1,
        epochs: int = 1,
        eval_freq: int = 1,
        log_freq: int = 10,
        save_dir: str | None = None,
        save_freq: int = 1,
        verbose: int = 2,
        drop_last: bool = False,
        shuffle: bool = True,
        num_workers: int = 0,
        callbacks: Callbacks = None,
        accumulate_grad_batches: int = 1,
        num_iters: int | None = None,
    ) -> None:
        """Train for some epochs, or until a callback sets `stop_training`.

        Args:
            train_data: A dataset, or anything else that yields batches, such as a `DataLoader`.
            eval_data: Likewise, to evaluate on after epochs.
            batch_size: The samples in each batch of a dataset, in each process. A pair gives that
                for training and that for evaluation.
            epochs: The number of passes over `train_data`.
            eval_freq: Evaluate after the epochs whose numbers, from 0, are multiples of this.
            save_dir: The folder for checkpoints. With None, there are none.
            save_freq: Save after the epochs whose numbers are multiples of this.
            drop_last: Leave out the training dataset's last batch if it is short.
            shuffle: Visit the training dataset in a new order each epoch.
            accumulate_grad_batches: How many batches' gradients add up for each update.
            num_iters: Train on this many batches in all. It replaces `epochs`, except for a stream.
        """
        sizes = listed(batch_size)
        UsageError.unless(len(sizes) in (1, 2), f"batch_size is an int or a pair, not {batch_size}")
        UsageError.unless_counts(
            eval_freq=eval_freq, accumulate_grad_batches=accumulate_grad_batches
        )
        loader = as_loader(train_data, sizes[0], num_workers, shuffle, drop_last)
        eval_loader = None if eval_data is None else as_loader(eval_data, sizes[-1], num_workers)
        if num_iters is not None:
            UsageError.unless_counts(num_iters=num_iters)
            epochs = -(-num_iters // length) if (length := count_batches(loader)) else epochs
        plan = {"epochs": epochs, **self._plan(loader, num_iters)}
        told = with_defaults(callbacks, self, log_freq, verbose, save_freq, save_dir, **plan)
        if eval_loader is None and any(isinstance(each, EarlyStopping) for each in told):
            warnings.warn("EarlyStopping does nothing without eval_data", stacklevel=2)

        logs: dict[str, Any] = {}
        self.stop_training, steps_left = False, num_iters
        told.call("on_train_begin", None)
        for epoch in range(epochs):
            told.call("on_epoch_begin", epoch, None)
            logs = self._train_epoch(
                with_updates(loader, steps_left, accumulate_grad_batches), told
            )
            told.call("on_epoch_end", epoch, logs)
            if eval_loader is not None and epoch % eval_freq == 0:
                self._eval_epoch(eval_loader, None, told)
            if steps_left is not None:
                steps_left -= logs["step"] + 1
            if self.stop_training or steps_left == 0:
                break
        told.call("on_train_end", logs)

    @args_from(_LOOPS)
    def evaluate(
        self,
        eval_data: Any,
        batch_size: int = 1,
        log_freq: int = 10,
        verbose: int = 2,
        num_workers: int = 0,
        callbacks: Callbacks = None,
        num_iters: int | None = None,
    ) -> dict[str, Any]:
        """Judge the network on some data.

        Args:
            eval_data: A dataset, or anything else that yields batches.
            num_iters: Stop after this many batches.

        Returns:
            Each metric's value by its name. As in Paddle, "loss" lists the last batch's losses.
        """
        if num_iters is not None:
            UsageError.unless_counts(num_iters=num_iters)
        told = with_defaults(callbacks, self, log_freq, verbose, metrics=self._logged_names())
        logs = self._eval_epoch(as_loader(eval_data, batch_size, num_workers), num_iters, told)
        return {name: logs[name] for name in self._logged_names()}

    @args_from(_LOOPS)
    def predict(
        self,
        test_data: Any,
        batch_size: int = 1,
        num_workers: int = 0,
        stack_outputs: bool = False,
        verbose: int = 1,
        callbacks: Callbacks = None,
    ) -> list[Any]:
        """Run the network on some data.

        Args:
            test_data: A dataset, or anything else that yields batches. Labels are passed over.
            stack_outputs: Join each output's batches into one array.

        Returns:
            For each of the network's outputs, a tuple with an array for each batch, or one array.
        """
        logs: dict[str, Any] = {}
        loader, results = as_loader(test_data, batch_size, num_workers), []
        told = with_defaults(callbacks, self, 2, verbose)
        told.call("on_predict_begin", {"steps": count_batches(loader)})
        for step, batch in enumerate(batches(loader, drops_repeats=True)):
            told.call("on_predict_batch_begin", step, logs)
            inputs = batch.fields[: self._input_count or -len(self._labels) or None]
            results.append(self._jointly(batch, self.predict_batch, inputs))
            logs.update(step=step, batch_size=batch.size)
            told.call("on_predict_batch_end", step, logs)
        told.call("on_predict_end", logs)
        return [_stacked(output) if stack_outputs else output for output in zip(*results)]

    def save(self, path: str | os.PathLike[str], training: bool = True) -> None:
        """Write the model's files. In a launched job, only the first process does.

        Args:
            path: Their prefix, as in "output/final".
            training: Write a checkpoint for `load`: `.pdparams`, and the optimizer's `.pdopt`. With
                False, write an inference model, as `jit.save` does.
        """
        if not is_first_process():
            return
        if training:
            checkpoints.save(os.fspath(path), self.network, self._optimizer, self._scaler)
            return
        specs = self._input_specs()
        if not self._inputs:
            shapes = [list(spec.shape) for spec in specs]
            text = (
                f"the Model has no `inputs`, so it is saved for its first batch's shapes {shapes}"
            )
            warnings.warn(text, stacklevel=2)
        jit.save(self.network, path, specs)

    def load(
        self,
        path: str | os.PathLike[str],
        skip_mismatch: bool = False,
        reset_optimizer: bool = False,
    ) -> None:
        """Read a checkpoint that `save` has written. For the optimizer's state, `prepare` first.

        Args:
            path: The files' prefix, or the `.pdparams` file.
            skip_mismatch: Only warn of a weight that is missing or has another shape. The
                optimizer's state is then not read.
            reset_optimizer: Do not read the optimizer's state.
        """
        optimizer = None if reset_optimizer else self._optimizer
        checkpoints.load(os.fspath(path), self.network, optimizer, self._scaler, skip_mismatch)

    def summary(self, input_size: Any = None, dtype: Any = None) -> dict[str, int]:
        """Print the network's layers, and return its numbers of parameters, as `summary` does.

        Args:
            input_size: A shape, or a list of one for each input. By default, the model's `inputs`.
            dtype: The inputs' type, or a list of them.
        """
        return summary(self.network, input_size or self._input_specs(), dtype)

    @property
    def _scaler(self) -> amp.GradScaler | None:
        return None if self._mixed is None else self._mixed.scaler

    def _input_specs(self) -> list[InputSpec]:
        specs = self._inputs or self._first_inputs
        hint = "give Model its `inputs`, or run a batch first"
        UsageError.unless(specs, "the inputs' shapes are not known", hint=hint)
        return specs

    def _logged_names(self) -> list[str]:
        names = [name for metric in self._metrics for name in listed(metric.name())]
        return names if self._loss is None else ["loss", *names]

    def _plan(self, loader: Iterable[Any], limit: int | None) -> dict[str, Any]:
        return {"steps": count_batches(loader, limit), "metrics": self._logged_names()}

    def _begin_batch(self, mode: str, inputs: Any) -> list[Tensor]:
        self.mode, tensors = mode, _tensors(inputs)
        (self.network.train if mode == "train" else self.network.eval)()
        if not self._first_inputs:
            names = dict(enumerate(_positional_parameters(self.network.forward)))
            self._first_inputs = [
                InputSpec(x.shape, x.dtype, names.get(index)) for index, x in enumerate(tensors)
            ]
        return tensors

    def _count(self, scores: steps.Scores) -> Any:
        losses = _arrays(scores.losses)
        values = [
            metric.update(*_arrays(listed(metric.compute(*scores.fields))))
            for metric in self._metrics
        ]
        return (losses, values) if losses and values else losses or values

    def _split(self, batch: Batch) -> tuple[list[Any], list[Any]]:
        count = self._input_count or -max(len(self._labels), 1)
        return batch.fields[:count], batch.fields[count:]

    def _jointly(self, batch: Batch, method: Callable[..., Any], *args: Any) -> Any:
        """Call a method that a subclass may override, and have it join the processes' results."""
        self._joint_size = batch.size if batch.is_shared and self._parallel is not None else None
        try:
            return method(*args)
        finally:
            self._joint_size = None

    def _train_epoch(
        self, work: Iterator[tuple[Batch, bool]], told: CallbackList
    ) -> dict[str, Any]:
        logs = self._begin_epoch()
        for step, (batch, update) in enumerate(work):
            told.call("on_train_batch_begin", step, logs)
            result = self.train_batch(*self._split(batch), update)
            logs.update(self._figures(result), step=step, batch_size=batch.size)
            told.call("on_train_batch_end", step, logs)
        return self._end_epoch(logs)

    def _eval_epoch(self, loader: Any, limit: int | None, told: CallbackList) -> dict[str, Any]:
        told.call("on_eval_begin", self._plan(loader, limit))
        logs = self._begin_epoch()
        for step, batch in enumerate(batches(loader, limit, drops_repeats=True)):
            told.call("on_eval_batch_begin", step, logs)
            result = self._jointly(batch, self.eval_batch, *self._split(batch))
            logs.update(self._figures(result), step=step, batch_size=batch.size)
            told.call("on_eval_batch_end", step, logs)
        told.call("on_eval_end", self._end_epoch(logs))
        return logs

    def _begin_epoch(self) -> dict[str, Any]:
        """Fresh logs. The metrics may hold single batches, or part of an interrupted epoch."""
        for metric in self._metrics:
            metric.reset()
        return {}

    def _end_epoch(self, logs: dict[str, Any]) -> dict[str, Any]:
        UsageError.unless(logs, "the data has no batches", hint="an iterator serves only one epoch")
        for metric in self._metrics:
            metric.reset()
        return logs

    def _figures(self, result: Any) -> dict[str, Any]:
        """The batch's losses, and the metrics so far."""
        values = [value for metric in self._metrics for value in listed(metric.accumulate())]
        if self._loss is not None:
            losses = result[0] if self._metrics else result
            values.insert(0, [float(np.mean(loss)) for loss in losses])
        names = self._logged_names()
        UsageError.unless(len(names) == len(values), f"{len(values)} values have the names {names}")
        return dict(zip(names, values))


def _positional_parameters(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]


def _tensors(values: Any) -> list[Tensor]:
    return [to_tensor(value) for value in listed(values)]


def _arrays(values: Iterable[Any]) -> list[NDArray[Any]]:
    return [np.array(value) for value in values]


def _stacked(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """As in Paddle, vectors become rows. If a short batch rules that out, they are joined."""
    are_ragged = arrays[0].ndim == 1 and len(set(map(len, arrays))) > 1
    return np.concatenate(arrays) if are_ragged else np.vstack(arrays)
