"""The explorer in JupyterLab and Notebook, served on loopback to a browser with no other network."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pirjax import display
from tests.display.explorer.driver import Driver, try_the_network
from tests.display.programs import IMAGES, Network

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("jupyter")]
nbformat = pytest.importorskip("nbformat")

ROOT = Path(__file__).parents[3]
CELL = """import pirjax as paddle
from tests.display.programs import IMAGES, Network
paddle.jit.to_static(Network(), input_spec=[IMAGES])"""


class Server:
    def __init__(self, folder):
        self.folder, runtime = folder, folder / "runtime"
        homes = {f"JUPYTER_{x}_DIR": str(folder / x.lower()) for x in ("CONFIG", "DATA", "RUNTIME")}
        self.variables = os.environ | homes | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder)}
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.news_url=None",
        ]
        command = [sys.executable, "-m", "jupyterlab", *options]
        self.process = subprocess.Popen(command, cwd=folder, env=self.variables)
        deadline = time.monotonic() + 120
        while not list(runtime.glob("jpserver-*-open.html")):
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
        details = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        self.url, self.token = details["url"], details["token"]

    def write(self, name, outputs=(), is_trusted=False):
        cell = nbformat.v4.new_code_cell(CELL, outputs=list(outputs))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(
            cells=[cell], metadata={"kernelspec": kernel, "a": name}
        )
        nbformat.write(notebook, self.folder / name)
        if is_trusted:
            command = [sys.executable, "-m", "nbformat.sign", name]
            subprocess.run(command, cwd=self.folder, env=self.variables, check=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    pytest.importorskip("notebook")
    started = Server(tmp_path_factory.mktemp("jupyter"))
    yield started
    started.process.terminate()
    started.process.wait(60)


@pytest.fixture
def visit(browser, server):
    # Playwright would otherwise force its own colour scheme on every frame.
    context = browser.new_context(viewport={"width": 1400, "height": 1100}, color_scheme="null")
    outside = []
    context.set_default_timeout(120_000)
    context.route(
        lambda url: not url.startswith(server.url),
        lambda route: (outside.append(route.request.url), route.abort()),
    )

    def visit_path(path):
        page = context.new_page()
        page.goto(f"{server.url}{path}?token={server.token}")
        return page

    yield visit_path
    context.close()
    assert outside == []


def stored_output():
    html = display.explore(Network(), IMAGES)._repr_html_()
    return [nbformat.v4.new_output("display_data", {"text/html": html})]


def test_a_cell_in_jupyterlab_in_both_themes(server, visit):
    server.write("run.ipynb")
    page = visit("lab/tree/run.ipynb")
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").click()
    page.keyboard.press("Control+Enter")
    explorer = Driver(page.frame_locator(".pirjax iframe"))
    try_the_network(explorer)
    assert not page.get_by_text("in a trusted notebook").is_visible()
    assert not explorer.is_dark()
    for name in "Settings", "Theme", "JupyterLab Dark":
        page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel").get_by_text(
            name, exact=True
        ).click()
    page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert Driver(page.frame_locator(".pirjax iframe")).is_dark()


def test_a_stored_output_in_notebook_needs_no_kernel(server, visit):
    server.write("trusted.ipynb", stored_output(), is_trusted=True)
    try_the_network(Driver(visit("notebooks/trusted.ipynb").frame_locator(".pirjax iframe")))


def test_an_untrusted_notebook_shows_the_outline(server, visit):
    server.write("untrusted.ipynb", stored_output())
    output = visit("notebooks/untrusted.ipynb").locator(".jp-OutputArea-output")
    output.get_by_role("cell", name="stages.1: Sequential").wait_for()
    text = output.inner_text()
    assert all(part in text for part in ("parameters", "float32[batch,3,h,w]", "conv2d"))
    assert (output.locator("iframe").count(), "{" in text) == (0, False)
