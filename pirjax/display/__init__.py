"""Views of programs for notebooks and browsers. They load nothing from the network."""

from pirjax.display.changes import changes
from pirjax.display.graph import dot, graph
from pirjax.display.listing import listing
from pirjax.display.stages import stages
from pirjax.display.summary import show, summary
from pirjax.display.values import Values, divergence, values
from pirjax.display.view import View

__all__ = [
    "Values",
    "View",
    "changes",
    "divergence",
    "dot",
    "graph",
    "listing",
    "show",
    "stages",
    "summary",
    "values",
]
