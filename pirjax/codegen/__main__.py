"""`python -m pirjax.codegen [--check]`, run in a checkout."""

import argparse
import sys
from pathlib import Path

from pirjax.codegen import regenerate, stale_files

parser = argparse.ArgumentParser(description="Regenerate pirjax/_C_ops/ and docs/ops.md.")
parser.add_argument("--check", action="store_true", help="change nothing; fail if a file is stale")
root = Path(__file__).parents[2]
if not parser.parse_args().check:
    regenerate(root)
elif stale := stale_files(root):
    sys.exit(f"stale: {', '.join(stale)}\nrun `python -m pirjax.codegen`")
