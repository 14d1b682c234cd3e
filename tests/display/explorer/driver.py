"""Uses the explorer as a person does, in a page or in a notebook's frame."""

import re


class Driver:
    def __init__(self, scope):
        self.scope = scope
        self.panel, self.graph = scope.locator("#panel"), scope.locator("#graph")
        scope.locator(".node").first.wait_for()

    def titles(self, kind=""):
        titles = self.scope.locator(f".node{kind} > .title")
        return titles.evaluate_all("all => all.map((title) => title.firstChild.data)")

    def node(self, title):
        heading = self.scope.locator(".title").filter(has_text=re.compile(f"^{re.escape(title)}"))
        return heading.first.locator("..")

    def toggle(self, title):
        self.node(title).locator("> .toggle").click()

    def search(self, query):
        """The results as they are listed."""
        self.scope.locator("#search").fill(query)
        return self.scope.get_by_role("option").filter(visible=True).all_inner_texts()

    def go_to(self, query):
        self.search(query)
        self.scope.locator("#search").press("Enter")

    def selected_row(self):
        return self.scope.locator("#listing .selected").inner_text()

    def scale(self):
        return self.graph.locator("svg > g").evaluate("g => g.getCTM().a")

    def is_in_sight(self, element):
        outer, inner = self.graph.bounding_box(), element.bounding_box()
        return all(
            outer[start] <= inner[start]
            and inner[start] + inner[size] <= outer[start] + outer[size]
            for start, size in (("x", "width"), ("y", "height"))
        )

    def is_dark(self):
        colour = self.scope.locator("body").evaluate("x => getComputedStyle(x).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128


def try_the_network(explorer):
    """Opens, unfolds, searches and selects, in an explorer of `programs.Network`."""
    assert explorer.is_in_sight(explorer.graph.locator("svg > g"))
    assert explorer.scale() >= 0.75
    assert explorer.titles(".input") == ["image"]
    assert "stages.2: Sequential" in explorer.titles(":not(.open)")

    blocks = explorer.titles().count("3: Block")
    explorer.toggle("stages.2")
    assert explorer.titles().count("3: Block") == blocks + 1
    assert explorer.is_in_sight(explorer.node("stages.2"))

    found = [result.split()[1] for result in explorer.search("relu stages.1")]
    assert found == ["relu"] * 4 + [x for x in found if x != "relu"]
    explorer.go_to("relu stages.1")
    assert explorer.titles(".selected") == ["relu"]
    assert explorer.is_in_sight(explorer.scope.locator(".node.selected"))
    assert "= relu(" in explorer.selected_row()
    assert "self.norm(self.conv(x)) + x" in explorer.panel.inner_text()

    explorer.scope.locator("#listing .selected ~ .row", has_text="conv2d(").first.click()
    assert "= conv2d(" in explorer.selected_row()
    assert explorer.titles(".selected") == ["conv2d"]

    explorer.scope.locator("#fit").click()
    explorer.node("mean").click()
    assert "= mean(" in explorer.selected_row()
