"""`pirjax check`: lists every problem that keeps a model from running."""

from __future__ import annotations

import argparse
from collections import Counter

from pirjax._printable import printable
from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.compiler.formats.problems import Kind, Problem, find_problems

_SECTIONS: dict[Kind, tuple[str, Exit]] = {
    "op": ("these ops are not supported", Exit.UNSUPPORTED),
    "option": ("these uses of ops are not supported", Exit.UNSUPPORTED),
    "type": ("these types of values are not supported", Exit.UNSUPPORTED),
    "program": ("these ops do not fit their operands", Exit.FAILED),
    "weight": ("these weights cannot be read", Exit.BAD_FILE),
}
"""The first section that has an entry decides the exit status."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)


def main(args: argparse.Namespace) -> int:
    """Say whether a model can run, listing everything that stands in the way. Nothing is run."""
    files = common.files_of(args)
    found = find_problems(files)
    problems = [each for kind in _SECTIONS for each in sorted(found) if each.kind == kind]
    if args.json:
        report = {
            "file": str(files.graph),
            "ok": not problems,
            "unsupported": {each.subject: found[each] for each in problems if each.kind == "op"},
            "problems": [each._asdict() | {"count": found[each]} for each in problems],
        }
        error = "\n".join(map(_describe, problems))
        common.print_json(report | ({"error": error} if problems else {}))
    else:
        _print(printable(str(files.graph)), found)
    return _SECTIONS[problems[0].kind][1] if problems else Exit.OK


def _print(name: str, found: Counter[Problem]) -> None:
    if not found:
        print(f"{name}: every op is supported, and the shapes and weights fit")
    for kind, (title, _) in _SECTIONS.items():
        if problems := sorted(each for each in found if each.kind == kind):
            print(f"{name}: {title}:")
        for each in problems:
            print(f"  {found[each]:5}  {printable(_describe(each))}")


def _describe(problem: Problem) -> str:
    return f"{problem.subject}: {problem.reason}" if problem.reason else problem.subject
