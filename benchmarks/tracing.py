"""Building programs, beside Paddle, and how the IR scales: `python -m benchmarks.tracing`."""

import time

from benchmarks.timing import machine, median_seconds
from tests.oracle.runner import in_paddle


def chain(paddle, x, weight, count):
    """`count` calls, each of which adds one op."""
    for _ in range(count // 4):
        x = paddle.tanh(paddle.nn.functional.relu(paddle.matmul(x, weight)) + x)
    return x


def static_seconds(paddle):
    def build():
        with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
            chain(
                paddle, paddle.static.data("x", [-1, 64]), paddle.static.data("w", [64, 64]), 1000
            )

    paddle.enable_static()
    seconds = median_seconds(build, 9)
    paddle.disable_static()
    return seconds


def timed(function, *args):
    start = time.perf_counter()
    return function(*args), time.perf_counter() - start


def main():
    import pirjax

    def trace(count):
        specs = pirjax.static.InputSpec([None, 64]), pirjax.static.InputSpec([64, 64])
        return pirjax.jit.trace(lambda x, weight: chain(pirjax, x, weight, count), *specs)

    print(machine(), "\n\n| Building 1000 ops | ms |\n|---|---|")
    print(f"| Paddle, program_guard | {in_paddle(static_seconds) * 1e3:.0f} |")
    print(f"| pirjax, program_guard | {static_seconds(pirjax) * 1e3:.0f} |")
    print(f"| pirjax, jit.trace | {median_seconds(lambda: trace(1000), 9) * 1e3:.0f} |")
    print("\n| Ops | Trace, s | Print, s | Parse, s |\n|---|---|---|---|")
    for count in 10_000, 100_000:
        program, tracing = timed(trace, count)
        text, printing = timed(str, program)
        _, parsing = timed(pirjax.pir.parse, text)
        print(f"| {count:,} | {tracing:.2f} | {printing:.2f} | {parsing:.2f} |")


if __name__ == "__main__":
    main()
