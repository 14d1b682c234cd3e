"""The explorer as a file, in Chromium."""

import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import pirjax as paddle
from pirjax import display, jit
from pirjax.display.explorer import page as page_module
from pirjax.static import InputSpec
from tests.display.explorer.driver import Driver, try_the_network
from tests.display.programs import (
    HOSTILE,
    IMAGES,
    Network,
    chain,
    with_hostile_names,
    with_regions,
)
from tests.helpers import f32, normal

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def network():
    return display.explore(Network(), IMAGES)


def test_open_search_unfold_and_select(opened, network):
    try_the_network(Driver(opened(network)))


def test_search_by_name_shape_line_and_pattern(opened, network):
    explorer = Driver(opened(network))
    assert [x.split()[1] for x in explorer.search("[batch, 7]")] == ["matmul", "add"]
    assert explorer.search("pooled = x.mean")[0].split()[1] == "mean"
    assert [x.split()[1] for x in explorer.search("4x3x3x3")] == ["parameter"]
    assert [x.split()[0] for x in explorer.search("%9")] == ["%9"]
    assert len(explorer.search("/^(relu|mean)$/")) == 13
    assert explorer.search("/(/") == explorer.search("absent") == []
    explorer.search("head")
    assert explorer.titles(".match") in (["head: Linear"], ["matmul", "add"])


def test_the_panel_of_an_op_and_of_a_layer(opened, network):
    explorer = Driver(opened(network))
    explorer.go_to("conv2d stem")
    text = explorer.panel.inner_text()
    parts = "x = self.stem(image)", "programs.py:", "paddings\t[1,1]", "float32[batch,4,h,w]"
    assert all(part in text for part in (*parts, "axis 2 of the input image", ", mean ")), text
    assert explorer.panel.locator(".spread rect").count() == 24
    explorer.panel.get_by_role("button", name=" add").click()
    assert "= add(" in explorer.selected_row()
    explorer.go_to("stages.1:")
    twins = explorer.panel.inner_text().partition("SAME OPS")[2]
    assert twins.split() == ["stages.0:", "Sequential", "stages.2:", "Sequential"]


def test_mouse_and_keys_move_the_graph(opened, network):
    page = opened(network)
    explorer = Driver(page)
    start, scale = explorer.node("image").bounding_box(), explorer.scale()

    def moved():
        box = explorer.node("image").bounding_box()
        return round(box["x"] - start["x"]), round(box["y"] - start["y"])

    page.mouse.move(start["x"] + 5, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 55, start["y"] + 35, steps=3)
    page.mouse.up()
    assert (moved(), explorer.titles(".selected")) == ((50, 30), [])
    page.keyboard.press("ArrowRight")
    assert moved() == (-10, 30)
    page.keyboard.press("+")
    assert explorer.scale() == pytest.approx(scale * 1.25)
    page.keyboard.down("Control")
    page.mouse.wheel(0, 100)
    page.keyboard.up("Control")
    page.wait_for_function(f"document.querySelector('#graph g').getCTM().a < {scale * 1.1}")
    page.keyboard.press("0")
    assert moved() == (0, 0)

    page.keyboard.press("[")
    for _ in range(3):
        page.keyboard.press("j")
    assert (explorer.titles(".selected"), explorer.titles(".open")) == (
        ["stages.0: Sequential"],
        [],
    )
    page.keyboard.press("Enter")
    assert explorer.titles(".open") == ["stages.0: Sequential"]
    explorer.node("0: Block").dblclick()
    assert explorer.titles(".open") == ["0: Block", "stages.0: Sequential"]


def test_regions_unfold(opened):
    explorer = Driver(opened(display.graph(with_regions())))
    explorer.go_to("cos")
    assert {"if", "else"} <= set(explorer.titles(".open"))
    explorer.toggle("else")
    assert explorer.titles(".selected") == ["else"]
    assert "cos" not in explorer.titles()


def test_tracing_dims_the_other_branch(opened):
    explorer = Driver(opened(display.explore(lambda x: x.sin().exp() + x.cos(), InputSpec([2]))))
    explorer.node("exp").click()
    explorer.scope.locator("#trace").check()
    assert explorer.titles(".apart") == ["cos"]


def test_a_run_shows_its_first_nan_values_and_times(opened):
    image = normal(1, 4, 8, 8)
    explorer = Driver(opened(display.explore(lambda x: (x * 2).sqrt().sum(), image)))
    assert explorer.titles(".fault") == ["sqrt"]
    explorer.panel.get_by_role("button", name="The first NaN").click()
    assert f"{(image < 0).sum()} NaNs" in explorer.panel.inner_text()
    assert explorer.panel.locator("img").first.evaluate(
        "x => x.decode().then(() => x.naturalWidth)"
    )
    explorer.scope.locator("#metric").select_option("Time")
    assert explorer.node("sqrt").locator(".detail").text_content().endswith("s")
    explorer.scope.locator("#metric").select_option("Memory")
    assert explorer.node("sqrt").locator(".detail").text_content() == "1.02 kB"


def test_a_cost_that_depends_on_data_is_not_given_as_a_number(opened):
    explorer = Driver(opened(display.explore(lambda x: x.exp().nonzero(), InputSpec([250]))))
    explorer.scope.locator("#metric").select_option("Memory")
    details = [explorer.node(x).locator(".detail").text_content() for x in ("exp", "nonzero")]
    assert details == ["1 kB", "?"]


def test_two_programs_part_at_the_marked_op(opened):
    view = display.explore(lambda x: x.exp().sin(), f32([1, 2]), against=lambda x: x.exp().cos())
    explorer = Driver(opened(view))
    assert explorer.titles(".fault") == ["sin"]
    assert explorer.node("exp").locator(".detail").text_content() == "0"


def test_a_pass_lists_what_it_removed(opened):
    view = display.explore(lambda x: x.exp().T.T.sin(), InputSpec([2, 3]), passes=["chains"])
    explorer = Driver(opened(view))
    explorer.panel.get_by_text("chains").click()
    explorer.panel.locator(".removed button").nth(1).click()
    assert explorer.titles(".selected") == ["transpose"]


def test_it_opens_around_a_value(opened):
    explorer = Driver(opened(display.graph(chain(400), "%200", radius=12)))
    assert explorer.selected_row().startswith("%200 = tanh")
    assert explorer.is_in_sight(explorer.scope.locator(".node.selected"))
    assert explorer.titles(":not(.group)").count("tanh") >= 25


def test_names_stay_text(opened):
    program = with_hostile_names()
    for op in program.global_block().ops:
        op.set_attr("struct_name", f"/{HOSTILE.replace('/', '')}/")
    page = opened(display.explore(program, f32([1, 2])))
    explorer = Driver(page)
    assert explorer.titles(".input") == [HOSTILE[:37] + "\\u{1b}[…"]
    assert len(explorer.search("onerror")) > 1
    explorer.go_to("onerror exp")
    assert explorer.panel.inner_text().count(HOSTILE[:30]) >= 3
    assert page.locator("img").count() == 0


def test_the_theme_follows_the_system(opened, network):
    page = opened(network)
    explorer = Driver(page)
    assert not explorer.is_dark()
    page.emulate_media(color_scheme="dark")
    assert explorer.is_dark()


def test_the_graph_is_saved_as_a_picture(opened, network):
    page = opened(network)
    titles = Driver(page).titles()
    with page.expect_download() as saving:
        page.locator("#save").click()
    texts = ElementTree.parse(saving.value.path()).iterfind(".//{*}text[@class='title']")
    assert [text.text for text in texts] == titles


def test_without_graphviz_the_listing_and_the_panel_remain(opened, network, monkeypatch):
    monkeypatch.setattr(page_module, "_graphviz", str)
    page = opened(network)
    page.get_by_text("The graph needs a package").wait_for()
    page.locator("#listing .row", has_text="relu(%").first.click()
    assert page.locator("#panel h2").inner_text().startswith("relu")


@pytest.mark.parametrize(
    "program",
    [
        lambda: chain(5000),
        lambda: paddle.static.Program(),
        lambda: jit.trace(lambda xs: [x.exp() for x in xs], [InputSpec([2])] * 60),
    ],
    ids=["long", "empty", "wide"],
)
def test_any_program_opens_and_unfolds(opened, program):
    program = program()
    page = opened(display.explore(program))
    page.locator("#graph svg > g > g").wait_for(state="attached")
    assert page.locator(".node").count() <= min(program.num_ops(), 40)
    for _ in range(2):
        page.locator("#unfold").click()
    assert page.locator(".node").count() >= min(program.num_ops(), 100)


def test_a_training_step_has_every_edge(opened):
    layer = Network()

    def gradients(image):
        return paddle.grad(layer(image).sum(), [x for x in layer.parameters() if x.trainable])

    page = opened(display.explore(gradients, IMAGES))
    explorer = Driver(page)
    while explorer.titles(".group:not(.open)"):
        page.locator("#unfold").click()
    paths = page.locator(".edge").evaluate_all("all => all.map((x) => x.getTotalLength())")
    assert len(paths) > len(explorer.titles())
    assert np.all(np.array(paths) > 0)


@pytest.mark.corpus
def test_public_models_are_readable_as_they_open(opened):
    if "PIRJAX_CORPUS" not in os.environ:
        pytest.skip("PIRJAX_CORPUS is not set")
    for folder in sorted(Path(os.environ["PIRJAX_CORPUS"]).iterdir()):
        view = display.explore(folder)
        explorer = Driver(opened(view))
        assert explorer.is_in_sight(explorer.graph.locator("svg > g")), folder.name
        assert explorer.scale() >= 0.75, folder.name
        assert len(explorer.titles()) >= 5, folder.name
        assert len(view._repr_html_()) < 1e6, folder.name
