"""Views of programs for notebooks and browsers. They load nothing from the network."""

from pirjax.display.changes import changes
from pirjax.display.costs import costs
from pirjax.display.divergence import divergence
from pirjax.display.dot import dot
from pirjax.display.explorer import explore, graph
from pirjax.display.listing import listing
from pirjax.display.notebook import show
from pirjax.display.sizes import sizes
from pirjax.display.stages import stages
from pirjax.display.summary import summary
from pirjax.display.values import Values, values
from pirjax.display.view import View

__all__ = [
    "Values",
    "View",
    "changes",
    "costs",
    "divergence",
    "dot",
    "explore",
    "graph",
    "listing",
    "show",
    "sizes",
    "stages",
    "summary",
    "values",
]
