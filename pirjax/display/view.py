"""A piece of HTML with its style, built so that text never becomes markup."""

from __future__ import annotations

import functools
import html
from collections.abc import Iterable, Sequence
from importlib import resources

from pirjax._printable import printable_lines
from pirjax.compiler.formats import PathLike, as_path
from pirjax.compiler.formats.writing import write_together


class Html(str):
    """Markup. Any other string is text, and is escaped wherever it goes."""


def joined(parts: Iterable[object], separator: str = "") -> Html:
    def markup(part: object) -> str:
        return part if isinstance(part, Html) else html.escape(printable_lines(str(part)))

    return Html(markup(separator).join([markup(part) for part in parts]))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`name` may end in `.class`. An attribute that is None is left out, and `_` stands for `-`."""
    name, _, kind = name.partition(".")
    pairs = {"class": kind or None, **attributes}.items()
    given = "".join(f' {k.replace("_", "-")}="{joined([v])}"' for k, v in pairs if v is not None)
    return Html(f"<{name}{given}>{joined(children)}</{name}>")


def folded(title: object, *children: object, is_open: bool = False) -> Html:
    return tag("details", tag("summary", title), *children, open="" if is_open else None)


def table(head: Sequence[str], rows: Iterable[Sequence[object]], marked: int | None = None) -> Html:
    body = (
        tag("tr.marked" if number == marked else "tr", *(tag("td", cell) for cell in row))
        for number, row in enumerate(rows)
    )
    return tag("table", tag("tr", *(tag("th", title) for title in head)), *body)


class View:
    """A notebook shows it as HTML, and `print` as text.

    Args:
        title: The heading of the page that `page` and `save` make.
        body: The content. An `Html` string is markup, and any other string is escaped.
        text: What `print` and `repr` show.
    """

    def __init__(self, title: str, body: Html, text: str) -> None:
        self.title, self.body, self._text = title, body, text

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        style, script = tag("style", asset("view.css")), tag("script", asset("view.js"))
        return joined([style, tag("div.pirjax", self.body), script])

    def page(self) -> str:
        """A whole HTML document that stands alone."""
        head = tag("head", Html('<meta charset="utf-8">'), tag("title", self.title))
        body = tag("body.pirjax-page", tag("h2", self.title), Html(self._repr_html_()))
        return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"

    def save(self, path: PathLike) -> None:
        """Write `page()` to a file."""
        content = self.page().encode()
        write_together({as_path(path): lambda stream: stream.write(content)})


@functools.cache
def asset(name: str) -> Html:
    return Html(resources.files("pirjax.display").joinpath(name).read_text(encoding="utf-8"))
