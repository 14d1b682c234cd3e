import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a view as a file, with the network off. It may fetch nothing, and may not fail."""
    context = browser.new_context(offline=True, viewport={"width": 1100, "height": 700})
    page, mishaps, file = context.new_page(), [], tmp_path / "view.html"
    page.set_default_timeout(20_000)
    page.on("request", lambda sent: sent.url == file.as_uri() or mishaps.append(sent.url))
    page.on("console", lambda message: message.type != "error" or mishaps.append(message.text))
    for event in "pageerror", "dialog":
        page.on(event, lambda what: mishaps.append(what))

    def open_view(view):
        view.save(file)
        page.goto(file.as_uri())
        return page

    yield open_view
    context.close()
    assert mishaps == []
