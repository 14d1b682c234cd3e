"""`python pirjax/codegen [--check]`, run in a checkout."""

import argparse
import sys
from pathlib import Path
from types import ModuleType

root = Path(__file__).resolve().parents[2]
if "pirjax" not in sys.modules:
    # `pirjax/__init__.py` is bypassed, since it may import functions that are not generated yet.
    sys.modules["pirjax"] = package = ModuleType("pirjax")
    package.__path__ = [str(root / "pirjax")]

from pirjax.codegen import regenerate, stale_files  # noqa: E402

parser = argparse.ArgumentParser(description="Write the generated files.")
parser.add_argument("--check", action="store_true", help="change nothing; fail if a file is stale")
if not parser.parse_args().check:
    regenerate(root)
elif stale := stale_files(root):
    sys.exit(f"stale: {', '.join(stale)}\nrun `make generate`")
