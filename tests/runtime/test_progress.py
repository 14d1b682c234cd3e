import io
import time

from pirjax.runtime import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_only_a_terminal_shows_a_long_compilation_and_the_line_is_erased(monkeypatch):
    def shown(stream, patience, is_over):
        monkeypatch.setattr("sys.stderr", stream)
        monkeypatch.setattr(progress, "PATIENCE", patience)
        with progress.Progress().compiling("for [2]"):
            while not is_over(stream):
                time.sleep(0.01)
        return stream.getvalue()

    text = shown(Terminal(), 0.01, io.StringIO.getvalue)
    assert "pirjax: compiling for [2] (" in text
    assert text.endswith("\r\x1b[K")
    assert shown(Terminal(), 60, lambda _: True) == ""
    assert shown(io.StringIO(), 0, lambda _: not time.sleep(0.02)) == ""


def test_advice_comes_once_and_only_if_compiling_dominates(monkeypatch, caplog):
    def compile_often(pause):
        now, counter = [1.0], progress.Progress()
        monkeypatch.setattr(progress.time, "perf_counter", lambda: now[0])
        for _ in range(20):
            with counter.compiling("it"):
                now[0] += 2
            now[0] += pause
        return counter.count, counter.seconds, caplog.text.count("compile_log")

    assert compile_often(pause=9) == (20, 40, 0)
    assert compile_often(pause=0.1)[2] == 1
