"""`Profiler`, which follows a schedule through the steps of a loop."""

from __future__ import annotations

import datetime
import enum
import os
import platform
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from pirjax.device import is_compiled_with_cuda
from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend.docstrings import args_from
from pirjax.profiler.schedule import ProfilerState, Scheduler, as_scheduler
from pirjax.profiler.statistics import SortedKeys, SummaryView, summarize
from pirjax.profiler.timer import StepTimer
from pirjax.profiler.trace import Recording, Trace
from pirjax.profiler.utils import RecordEvent, TracerEventType

__all__ = ["Profiler", "ProfilerTarget", "export_chrome_tracing", "export_protobuf"]


class ProfilerTarget(enum.Enum):
    """The kinds of device whose events a trace can hold."""

    CPU = 0
    GPU = 1
    XPU = 2
    CUSTOM_DEVICE = 3


_PLANES = {ProfilerTarget.CPU: "/host", ProfilerTarget.GPU: "/device"}


class Profiler:
    """Times the steps of a loop, and traces some. Call `step` after each.

    Args:
        targets: The devices whose events are kept. By default, all that there are.
        scheduler: The steps to trace: (start, end) without the end, or a function such as
            `make_scheduler` gives. None traces all.
        on_trace_ready: Called with the profiler when a trace ends. By default it is exported for
            Chrome into `./profiler_log`.
        record_shapes: Must be False: XLA's kernels have no ops' operands.
        profile_memory: Must be False.
        timer_only: Trace nothing, and only time the steps, for `step_info`.
        emit_nvtx: Must be False.
        custom_device_types: Must be empty.
        with_flops: Must be False. `paddle.flops` counts them.
    """

    def __init__(
        self,
        *,
        targets: Iterable[ProfilerTarget] | None = None,
        scheduler: Scheduler | Sequence[int] | None = None,
        on_trace_ready: Callable[[Profiler], object] | None = None,
        record_shapes: bool = False,
        profile_memory: bool = False,
        timer_only: bool = False,
        emit_nvtx: bool = False,
        custom_device_types: Sequence[str] | None = (),
        with_flops: bool = False,
    ) -> None:
        lacking = {
            "record_shapes": record_shapes,
            "profile_memory": profile_memory,
            "emit_nvtx": emit_nvtx,
            "custom_device_types": custom_device_types,
            "with_flops": with_flops,
        }
        if not timer_only and (asked := [name for name, value in lacking.items() if value]):
            raise UnsupportedError(f"the profiler has no {' and no '.join(asked)}")
        self.targets = _available(targets)
        self.scheduler, self.timer_only = as_scheduler(scheduler), timer_only
        self.on_trace_ready = on_trace_ready or export_chrome_tracing("./profiler_log")
        self.step_num, self.current_state = 0, self.scheduler(0)
        self.profiler_result: Trace | None = None
        self._timer, self._is_started = StepTimer(), False
        self._recording: Recording | None = None
        self._span = RecordEvent("")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        """Begin the first step."""
        UsageError.unless(not self._is_started, "the profiler has already started")
        self._timer = StepTimer()
        self._begin_step()
        self._is_started = True

    def step(self, num_samples: int | None = None) -> None:
        """End a step and begin the next. With `num_samples`, the speed is in samples, not steps."""
        UsageError.unless(self._is_started, "the profiler has not started", hint="call start()")
        self._timer.end_step(num_samples)
        self._span.end()
        self.step_num += 1
        ended, self.current_state = self.current_state, self.scheduler(self.step_num)
        if ended is ProfilerState.RECORD_AND_RETURN or not self.current_state.records:
            self._finish_trace()
        self._begin_step()

    def stop(self) -> None:
        """End the trace, if one is being recorded, and print the times of the steps."""
        if self._is_started:
            self._is_started = False
            self._span.end()
            self._finish_trace()
            if table := self._timer.overall():
                print(table)

    def step_info(self, unit: str | None = None) -> str:
        """The average step since the last call. `unit` is the word for samples, as in "images"."""
        return self._timer.recent(unit or "samples")

    def export(self, path: str | os.PathLike[str] = "", format: str = "json") -> None:
        """Write the latest trace, if there is one.

        Args:
            path: The file.
            format: "json" is for Chrome and Perfetto. "pb" is JAX's XSpace, for XProf.
        """
        if self.profiler_result is not None:
            self.profiler_result.save(path, format)

    def summary(
        self,
        sorted_by: SortedKeys = SortedKeys.CPUTotal,
        op_detail: bool = True,
        thread_sep: bool = False,
        time_unit: str = "ms",
        views: SummaryView | Sequence[SummaryView] | None = None,
    ) -> None:
        """Print tables of the latest trace, if there is one.

        Args:
            sorted_by: The column that orders the rows.
            op_detail: Keep `fusion.1` and `fusion.2` apart. Otherwise they add up as `fusion`.
            thread_sep: Give each thread rows of its own.
            time_unit: "s", "ms", "us" or "ns".
            views: The tables to print. By default, all.
        """
        if self.profiler_result is not None:
            events = self.profiler_result.events
            views = [views] if isinstance(views, SummaryView) else views
            print(summarize(events, views, sorted_by, op_detail, thread_sep, time_unit))

    def _begin_step(self) -> None:
        if self.current_state.records and not self.timer_only:
            self._recording = self._recording or Recording()
            self._span = RecordEvent(f"ProfileStep#{self.step_num}", TracerEventType.ProfileStep)
            self._span.begin()
        self._timer.resume()

    def _finish_trace(self) -> None:
        recording, self._recording = self._recording, None
        if recording is not None:
            planes = tuple(_PLANES[target] for target in self.targets)
            self.profiler_result = Trace(recording.finish(), planes)
            self.on_trace_ready(self)


def export_chrome_tracing(
    dir_name: str, worker_name: str | None = None
) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes each trace as JSON, for Chrome and Perfetto.

    Args:
        dir_name: The folder, which is made if need be.
        worker_name: The start of each file's name. By default, the host and the process's id.
    """
    return _exporter(dir_name, worker_name, "json")


@args_from(export_chrome_tracing)
def export_protobuf(dir_name: str, worker_name: str | None = None) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes each trace as JAX's XSpace, for `load_profiler_result`."""
    return _exporter(dir_name, worker_name, "pb")


def _exporter(folder: str, worker: str | None, format: str) -> Callable[[Profiler], None]:
    def export(profiler: Profiler) -> None:
        writer = worker or f"host_{platform.node()}pid_{os.getpid()}"
        name = f"{writer}_time_{datetime.datetime.now():%Y_%m_%d_%H_%M_%S_%f}.paddle_trace.{format}"
        profiler.export(os.path.join(folder, name), format)

    return export


def _available(targets: Iterable[ProfilerTarget] | None) -> set[ProfilerTarget]:
    present = set(_PLANES) if is_compiled_with_cuda() else {ProfilerTarget.CPU}
    wanted = set(targets or present)
    for target in wanted - present:
        warnings.warn(f"there is no {target.name} to profile", stacklevel=3)
    return wanted & present
