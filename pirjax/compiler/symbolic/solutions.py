"""The substitutions that equalities have produced, such as `b = 2*a`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pirjax.compiler.symbolic.expr import Dim, symbols_of
from pirjax.compiler.symbolic.functions import substitute


class Solutions(Mapping[str, Dim]):
    """Each eliminated symbol in terms of the remaining ones.

    As in union-find, an entry is brought up to date when it is read, so adding one takes constant
    time.
    """

    def __init__(self) -> None:
        self._values: dict[str, Dim] = {}

    def add(self, name: str, value: Dim) -> None:
        self._values[name] = value

    def __getitem__(self, name: str) -> Dim:
        path = [name] if self._outdated(name) else []
        while path:
            if deeper := [each for each in self._outdated(path[-1]) if self._outdated(each)]:
                path += deeper
            else:
                last = path.pop()
                self._values[last] = substitute(self._values[last], self._values)
        return self._values[name]

    def _outdated(self, name: str) -> list[str]:
        """The eliminated symbols that the entry still mentions."""
        return [each for each in symbols_of(self._values[name]) if each in self._values]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
