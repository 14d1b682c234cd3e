"""What the launcher runs in each process: meet the others, and then run the script as Paddle's."""

from __future__ import annotations

import os
import runpy
import sys

from pirjax.compat.alias import install_as_paddle
from pirjax.distributed.launch import lifetime
from pirjax.runtime.processes import joining
from pirjax.runtime.watchdog import Watchdog


def main() -> None:
    """The arguments are the launcher's pipe, the script, and the script's own."""
    _, lifeline, *sys.argv = sys.argv
    lifetime.die_with_parent(int(lifeline))
    joining.join()  # JAX must do so before the script's first tensor.
    install_as_paddle()
    if not sys.flags.safe_path:
        sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as request:
        status = lifetime.status_of(request)
        if Watchdog.current is not None:
            Watchdog.current.exit_status = status
        sys.exit(status)


if __name__ == "__main__":
    main()
