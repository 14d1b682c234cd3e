"""What a notebook shows for a program or a model."""

from __future__ import annotations

from typing import Any

from pirjax.display.explorer import explore_subject
from pirjax.display.listing import listing
from pirjax.display.subject import has_program, subject_of
from pirjax.display.view import View
from pirjax.errors import TracingError

_MOST_LISTED = 100


def show(model: Any) -> View:
    """A short program's listing, or the explorer for a long one or for a model.

    Args:
        model: A `Program`, a loaded layer, the path of a saved model, or a static function or
            layer whose inputs are known.
    """
    subject = subject_of(model, (), {})
    if subject.program is model and model.num_ops() <= _MOST_LISTED:
        return listing(model)
    return explore_subject(subject)


def html_of(model: Any) -> str | None:
    """For `_repr_html_`. With None, the notebook shows the model's text instead."""
    if not has_program(model):
        return None
    try:
        return show(model)._repr_html_()
    except TracingError:  # A static function may run in pieces, and have no one program.
        return None
