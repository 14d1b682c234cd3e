"""The parser's tokenizer, which reports errors by line and column."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import TypeVar

from pirjax.errors import ParseError

T = TypeVar("T")
_SPACE = re.compile(r"(?:\s+|//[^\n]*)*")
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"')


class Scanner:
    """Reads tokens on request. White space and `//` comments between them are skipped."""

    def __init__(self, text: str, source: str) -> None:
        self._text = text
        self.source = source
        self._counted = self._lines_counted = 0
        self._move_to(1 if text.startswith("\ufeff") else 0)

    def _move_to(self, position: int) -> None:
        space = _SPACE.match(self._text, position)
        self.position = space.end() if space else position

    def at_end(self) -> bool:
        return self.position == len(self._text)

    def sees(self, literal: str | tuple[str, ...]) -> bool:
        return self._text.startswith(literal, self.position)

    def accept(self, literal: str) -> bool:
        if not self._text.startswith(literal, self.position):
            return False
        self._move_to(self.position + len(literal))
        return True

    def expect(self, literal: str) -> None:
        if not self.accept(literal):
            raise self.unexpected(f"'{literal}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self.position)
        if found:
            self._move_to(found.end())
        return found

    def require(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        found = self.match(pattern)
        if found is None:
            raise self.unexpected(what)
        return found

    def string(self, what: str) -> str:
        found = self.require(_STRING, what)
        try:
            return str(json.loads(found[0], strict=False)) if "\\" in found[0] else found[0][1:-1]
        except ValueError:
            raise self.error("this string has a bad escape sequence", found.start()) from None

    def separated(self, read: Callable[[], T]) -> list[T]:
        """Read one or more items with commas between them."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def bracketed(self, brackets: str, read: Callable[[], T]) -> list[T]:
        """Read a comma-separated list, perhaps empty, between two brackets."""
        self.expect(brackets[0])
        items = [] if self.sees(brackets[1]) else self.separated(read)
        self.expect(brackets[1])
        return items

    def line(self) -> int:
        self._lines_counted += self._text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._lines_counted + 1

    def unexpected(self, what: str) -> ParseError:
        rest = self._text[self.position : self.position + 20].splitlines()
        return self.error(f"expected {what}, found {repr(rest[0]) if rest else 'the end'}")

    def error(self, message: str, position: int | None = None) -> ParseError:
        position = self.position if position is None else position
        line_start = self._text.rfind("\n", 0, position) + 1
        line, column = self._text.count("\n", 0, position) + 1, position - line_start + 1
        start = max(line_start, position - 60)
        excerpt = self._text[start : position + 40].partition("\n")[0].rstrip()
        error = ParseError(f"{self.source}: line {line}, column {column}: {message}", line, column)
        return error.within(excerpt, " " * (position - start) + "^")
