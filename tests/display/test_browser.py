"""The listing in Chromium."""

import pytest

from pirjax import display
from tests.display.programs import with_hostile_names, with_regions

pytestmark = pytest.mark.browser


def test_a_region_folds(opened):
    page = opened(display.show(with_regions()))
    inside = page.get_by_text("sin", exact=True)
    assert inside.is_visible()
    page.get_by_text("if", exact=True).click()
    assert not inside.is_visible()
    assert page.get_by_text("multiply", exact=True).is_visible()


def test_hovering_lights_a_value_and_its_uses(opened):
    page = opened(display.show(with_regions()))
    definition = page.get_by_text("%1", exact=True).first
    definition.hover()
    assert page.locator(".lit").all_inner_texts() == ["%1"] * 3
    assert definition.get_attribute("title") == "used by multiply, cos"
    page.locator("h2").hover()
    assert page.locator(".lit").count() == 0


def test_the_theme_follows_the_notebook_or_else_the_system(opened):
    page = opened(display.show(with_hostile_names()))

    def is_dark():
        colour = page.locator(".code").evaluate("code => getComputedStyle(code).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.evaluate("document.body.dataset.jpThemeLight = 'true'")
    assert not is_dark()
