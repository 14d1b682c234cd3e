import json
import re

import pytest

import pirjax as paddle
from pirjax import profiler


def test_a_trace_holds_the_chosen_steps_and_xlas_work(tmp_path, capsys):
    x, product = paddle.ones([300, 300]), paddle.jit.to_static(lambda x: (x @ x).tanh().sum())
    export = profiler.export_chrome_tracing(str(tmp_path / "log"), "me")
    with profiler.Profiler(scheduler=(2, 4), on_trace_ready=export) as running:
        for _ in range(5):
            with profiler.RecordEvent("product #1"):
                product(x).item()
            running.step()
    [file] = (tmp_path / "log").glob("me_*.paddle_trace.json")
    events = json.loads(file.read_text())["traceEvents"]
    steps = [event["name"] for event in events if event["name"].startswith("ProfileStep")]
    assert steps == ["ProfileStep#2", "ProfileStep#3"]
    kernels = [event["name"] for event in events if "hlo_op" in event["args"]]
    running.summary(sorted_by=profiler.SortedKeys.CPUAvg)
    tables = capsys.readouterr().out
    assert re.search(r"product #1 +2 ", tables)
    assert kernels[0] in tables

    running.export(tmp_path / "trace.pb", "pb")
    loaded = profiler.load_profiler_result(tmp_path / "trace.pb")
    assert loaded.events == running.profiler_result.events
    with pytest.raises(NotImplementedError, match="no MemoryView"):
        running.summary(views=profiler.SummaryView.MemoryView)


def test_each_cycle_is_a_trace():
    schedule = profiler.make_scheduler(closed=1, ready=1, record=2, repeat=2, skip_first=1)
    assert [schedule(step).value for step in range(10)] == [0, 0, 1, 2, 3, 0, 1, 2, 3, 0]
    ends = []
    with profiler.Profiler(
        scheduler=schedule, on_trace_ready=lambda p: ends.append(p.step_num)
    ) as p:
        for _ in range(7):
            p.step()
        with pytest.raises(RuntimeError, match="another profiler"):
            profiler.Profiler().start()
    assert ends == [5, 7]
    assert not profiler.utils.in_profiler_mode()


def test_the_timer_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with profiler.Profiler(timer_only=True) as timer:
        timer.step()
        assert re.fullmatch(r" batch_cost: \S+ s ips: \S+ steps/s", timer.step_info())
        for _ in paddle.io.DataLoader(range(24), batch_size=2):
            timer.step(2)
        assert re.fullmatch(r" reader_cost: .* images/s", timer.step_info("images"))
        assert timer.step_info() == ""
    timer.summary()
    assert "batch_cost" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


def test_what_is_lacking_is_refused():
    with pytest.raises(NotImplementedError, match="no profile_memory"):
        profiler.Profiler(profile_memory=True)
    with pytest.warns(UserWarning, match="no XPU"):
        profiler.Profiler(targets=[profiler.ProfilerTarget.CPU, profiler.ProfilerTarget.XPU])
    with pytest.raises(ValueError, match="range of steps"):
        profiler.Profiler(scheduler=(3, 3))
