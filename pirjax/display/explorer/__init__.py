"""The interactive view: a graph that folds, with the listing and a panel of details beside it."""

from pirjax.display.explorer.building import explore, explore_subject, graph
from pirjax.display.explorer.page import Explorer, has_graphviz

__all__ = ["Explorer", "explore", "explore_subject", "graph", "has_graphviz"]
