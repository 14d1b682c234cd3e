"""`pirjax check`."""

from __future__ import annotations

import argparse
from collections import Counter

from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.compiler.formats.obstacles import Kind, Obstacle, find_obstacles
from pirjax.display.view import printable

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
    found = find_obstacles(files)
    obstacles = [each for kind in _SECTIONS for each in sorted(found) if each.kind == kind]
    if args.json:
        common.print_json(
            {
                "file": str(files.graph),
                "ok": not obstacles,
                "unsupported": {o.subject: found[o] for o in obstacles if o.kind == "op"},
                "obstacles": [o._asdict() | {"count": found[o]} for o in obstacles],
            }
            | ({"error": "\n".join(map(_describe, obstacles))} if obstacles else {})
        )
    else:
        _print(printable(str(files.graph)), found)
    return _SECTIONS[obstacles[0].kind][1] if obstacles else Exit.OK


def _print(name: str, found: Counter[Obstacle]) -> None:
    if not found:
        print(f"{name}: every op is supported, and the shapes and weights fit")
    for kind, (title, _) in _SECTIONS.items():
        if obstacles := sorted(each for each in found if each.kind == kind):
            print(f"{name}: {title}:")
        for each in obstacles:
            print(f"  {found[each]:5}  {printable(_describe(each))}")


def _describe(obstacle: Obstacle) -> str:
    return f"{obstacle.subject}: {obstacle.reason}" if obstacle.reason else obstacle.subject
