"""The environment variables under which every Python process gets pirjax for `import paddle`."""

from __future__ import annotations

import os
import sysconfig
from collections.abc import Mapping
from pathlib import Path

SITE = str(Path(__file__).with_name("site"))
"""A folder for `sys.path`, with a module `paddle` and the metadata of `paddlepaddle`."""


def with_alias(environment: Mapping[str, str]) -> dict[str, str]:
    """A copy of the variables, for a process tree in which `SITE` comes before any Paddle.

    Scripts often replace `PYTHONPATH`, so `pirjax_exec.pth` also reads the folder from a variable
    of its own. `PYTHONPATH` reaches the interpreters that lack that file.
    """
    return {
        **environment,
        "PIRJAX_EXEC_SITE": SITE,
        "PYTHONPATH": _including(SITE, environment.get("PYTHONPATH", "")),
        "PATH": _including(sysconfig.get_path("scripts"), environment.get("PATH", os.defpath)),
    }


def _including(folder: str, path: str) -> str:
    folders = path.split(os.pathsep) if path else []
    return path if folder in folders else os.pathsep.join([folder, *folders])
