"""On Python values, converted code is plain Python, and it keeps the user's lines."""

import contextlib
import importlib.util
import inspect
import shutil
import sys
import traceback

import pytest

import pirjax as paddle
from pirjax.errors import TracingError
from pirjax.frontend.conversion.operators import convert
from pirjax.static import InputSpec

COUNTER = 0


def loop_else(n):
    for i in range(n):
        for j in range(i):
            if j == 2:
                break
        else:
            continue
        return i, j
    else:
        return None


def short_circuits(n):
    seen = []

    def note(x):
        seen.append(x)
        return x

    return note(n) and note([]) or note("a"), 0 < note(n) < note(3) != note(4), seen  # noqa: RUF021


def jumps_through_try(n):
    log = []
    for i in range(n):
        try:
            try:
                if i == 1:
                    continue
                if i == 3:
                    return log
            finally:
                log.append(1 // (i - 3))
        except ZeroDivisionError as error:
            log.append(str(error))
        else:
            log.append("else")
    return tuple(log)


def returns_from_finally(n):
    try:
        return 1 // n
    finally:
        if n < 2:
            return "swallowed"  # noqa: B012


def unbound(n):
    if n:
        value: int = n
    if n == 2:
        del value
    try:
        return value
    except NameError:
        return "unbound"


def globals_and_closures(n):
    global COUNTER
    COUNTER, getters = 0, []
    for i in range(n):
        if i % 2:
            COUNTER += i
        getters.append(lambda: i)  # noqa: B023
    return COUNTER, [get() for get in getters]


def walruses(n):
    items = iter(range(n))
    while (item := next(items, None)) is not None and (last := item) < 3:
        pass
    return item, [last := k for k in range(2)], last


def generators(n):
    def evens():
        for i in range(n):
            if i % 2 == 0 and (yield i) is None:
                continue

    lazy = (1 // i for i in range(n))
    return (
        list(evens()),
        any(i == 1 or 1 // (2 - i) < 0 for i in range(n)),
        inspect.isgenerator(lazy),
    )


def frames(n):
    if n:
        n += 1
    return locals()


def suppresses(n):
    with contextlib.suppress(ZeroDivisionError):
        if n < 3:
            return 6 // n
    return -1


def asserts(n):
    try:
        assert n > 1, n
    except AssertionError as error:
        return str(error).partition("\n")[0]  # pytest adds lines of its own.


def builtins_and_subscripts(n):
    items = [3, 1, 2]
    items[0] += n
    del items[1:2]
    return (
        max(items, key=lambda x: -x),
        min([], default=n),
        sum([n], start=2),
        int("11", 2),
        items,
    )


PLAIN = [
    *(loop_else, short_circuits, jumps_through_try, returns_from_finally, unbound),
    *(globals_and_closures, walruses, generators, frames, suppresses, asserts),
    builtins_and_subscripts,
]


@pytest.mark.parametrize("function", PLAIN)
def test_python_values_behave_as_in_python(function):
    converted = convert(function)
    assert converted.__code__ is not function.__code__
    assert list(map(converted, range(6))) == list(map(function, range(6)))


def imported(path):
    spec = importlib.util.spec_from_file_location(f"users_{path.stem}", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_a_large_module_gives_the_same_results(tmp_path):
    import difflib

    lines = inspect.getsource(loop_else).splitlines(), inspect.getsource(unbound).splitlines()
    copy = imported(shutil.copy(difflib.__file__, tmp_path / "diff.py"))
    assert convert(copy.HtmlDiff().make_table).__code__ is not copy.HtmlDiff.make_table.__code__
    assert convert(copy.HtmlDiff().make_table)(*lines).count("<td") > 20
    assert list(convert(copy.ndiff)(*lines)) == list(difflib.ndiff(*lines))


def test_a_file_that_has_changed_since_its_import_is_not_believed(tmp_path):
    (path := tmp_path / "edited.py").write_text("def f(x):\n    return x + 1\n")
    function = imported(path).f
    path.write_text("def f(x):\n    return x - 1\n")
    assert convert(function)(1) == 2


def test_a_function_without_source_still_traces():
    program = paddle.jit.trace(eval("lambda x: x * 2 if x.ndim else x"), InputSpec([1]))
    assert paddle.jit.compile(program)([1.0]).tolist() == [2]
    with pytest.raises(TracingError, match="needs a tensor's value"):
        paddle.jit.trace(eval("lambda x: x * 2 if x else x"), InputSpec([1]))


def test_marked_functions_and_modules_are_not_converted(monkeypatch):
    def absolute(x):
        return x if x > 0 else -x

    monkeypatch.setattr(
        "pirjax.frontend.conversion.context.IGNORED_PACKAGES", ignored := {"pirjax"}
    )
    monkeypatch.setattr("pirjax.jit.decorators.IGNORED_PACKAGES", ignored)
    assert convert(absolute) is not absolute
    assert convert(paddle.jit.not_to_static(absolute)) is absolute
    paddle.jit.ignore_module([sys.modules[__name__]])
    assert convert(loop_else) is loop_else


def test_ops_and_tracebacks_have_the_users_lines():
    def model(x, fails):
        while x.sum() > 0:
            if x.max() > 1:
                x = x.sin()
                x = x @ x[:1] if fails else x
        return x

    first = model.__code__.co_firstlineno
    ops = paddle.jit.trace(model, InputSpec([2]), False).walk()
    places = {op.name(): op.location[1:3] for op in ops if op.location}
    for name, offset in ("while", 1), ("if", 2), ("sin", 3):
        assert places[f"pd_op.{name}"] == (first + offset, model.__qualname__)
    with pytest.raises(ValueError, match="matmul") as raised:
        paddle.jit.trace(model, InputSpec([2]), True)
    frames = [f for f in traceback.extract_tb(raised.tb) if f.name == "model"]
    assert [frame.lineno - first for frame in frames] == [1, 2, 4]
