"""Times the jobs of Paddle's libraries after warm-up, on Paddle and on pirjax.

Each `tests/libraries/NAME/jobs.py` has `timings(paddle, pirjax)`. It takes the two environments,
and yields the name of a job with the seconds that it takes in each.
"""

import argparse
import importlib
import tempfile

from tests.libraries.environments import environments


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", help="folders in tests/libraries")
    print("| Job | Paddle, ms | pirjax, ms | Ratio |\n|---|---|---|---|")
    for library in parser.parse_args().libraries:
        jobs = importlib.import_module(f"tests.libraries.{library}.jobs")
        with tempfile.TemporaryDirectory() as folder:
            for name, theirs, ours in jobs.timings(*environments(library, folder)):
                row = f"{name} | {theirs * 1e3:.1f} | {ours * 1e3:.1f} | {ours / theirs:.2f}"
                print(f"| {row} |", flush=True)


if __name__ == "__main__":
    main()
