"""Runs a library's own commands, in its environment with pirjax or in the one with Paddle."""

import os
import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
FRAMEWORKS = ("paddle", "pirjax")
_MEMORY_BYTES = 12 * 2**30
# The suite's own settings. A library runs with those that users have.
_NOT_PASSED_ON = ("PIRJAX_CACHE_DIR", "XLA_FLAGS", "PYTHONDONTWRITEBYTECODE")


class Environment(NamedTuple):
    library: str
    """A folder in `tests/libraries`."""
    framework: str
    home: Path
    """The commands' home and working folder, which gets their caches and outputs."""

    @property
    def prefix(self):
        return ROOT / ".venv-libraries" / self.library / self.framework

    def run(self, *command, seconds=900, **variables):
        """The output of a command that must succeed, as in `run("python", "train.py")`."""
        if not self.prefix.is_dir():
            raise FileNotFoundError(f"run `make .venv-libraries/{self.library}/ready` first")
        self.home.mkdir(parents=True, exist_ok=True)
        is_oracle = self.framework == "paddle"
        done = subprocess.run(
            [*(() if is_oracle else ("pirjax", "exec")), *map(str, command)],
            cwd=self.home,
            env=self._variables() | variables,
            preexec_fn=_limit_memory if is_oracle else None,
            timeout=seconds,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{self.framework} gave {done.returncode}:\n{done.stdout[-6000:]}")
        return done.stdout

    def _variables(self):
        stand_ins = Path(__file__).parent / self.library / "stand_ins"
        return {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON} | {
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(map(str, filter(Path.is_dir, [ROOT, stand_ins]))),
            "HOME": str(self.home),
            "XDG_CACHE_HOME": str(self.home / ".cache"),
        }


def environments(library, folder):
    """Paddle's and pirjax's, each with a home of its own in the folder."""
    return [Environment(library, framework, Path(folder, framework)) for framework in FRAMEWORKS]


def _limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
