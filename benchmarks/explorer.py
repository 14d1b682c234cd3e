"""Times the explorer in Chromium, beside Netron, on saved transformers of 5,000 and 50,000 ops."""

import argparse
import contextlib
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import netron
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import sync_playwright

import pirjax as paddle
from pirjax import display

OPS_PER_LAYER = 74
PATIENCE_MS = 120_000
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
UNFOLD_LARGEST = f"""async () => {{
  const size = (node) => parseInt(node.querySelector(".note").textContent.replace(",", ""));
  const folded = [...document.querySelectorAll(".group:not(.open)")];
  const [largest] = folded.sort((a, b) => size(b) - size(a));
  const start = performance.now();
  largest.lastChild.dispatchEvent(new MouseEvent("click", {{ bubbles: true }}));
  await ({PAINTED})();
  return (performance.now() - start) / 1000;
}}"""


def saved_transformer(ops, prefix):
    layers = [paddle.nn.TransformerEncoderLayer(16, 2, 32) for _ in range(ops // OPS_PER_LAYER)]
    spec = paddle.static.InputSpec([None, None, 16])
    paddle.jit.save(paddle.nn.Sequential(*layers), prefix, [spec])
    return prefix.with_suffix(".json")


def seconds_to_picture(page, url, drawn):
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.locator(drawn).first.wait_for(timeout=PATIENCE_MS)
    page.screenshot()
    return time.perf_counter() - start


@contextlib.contextmanager
def new_page(browser):
    """With an empty cache, and no network but loopback."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        local = "file:", "http://127.0.0.1:"
        context.route(lambda url: not url.startswith(local), lambda route: route.abort())
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


def measure(browser, model):
    file, start = model.with_suffix(".html"), time.perf_counter()
    view = display.explore(model)
    view.save(file)
    print(f"{repr(view).partition(';')[0]}, in a page of {file.stat().st_size / 1e6:.2f} MB")
    print(f"  reading the model and writing the page: {time.perf_counter() - start:.2f} s")
    with new_page(browser) as page:
        print(f"  first picture: {seconds_to_picture(page, file.as_uri(), '.node'):.2f} s")
        times = [page.evaluate(UNFOLD_LARGEST) for _ in range(30)]
        print(f"  unfolding: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")
        start = time.perf_counter()
        page.fill("#search", "softmax")
        page.press("#search", "Enter")
        page.evaluate(PAINTED)
        print(f"  the first search, to its first result: {time.perf_counter() - start:.2f} s")


def measure_netron(browser, model):
    host, port = netron.start(str(model), address=("127.0.0.1", 0), browse=False)
    url = f"http://{host}:{port}"
    with new_page(browser) as page:
        # Otherwise it first asks about telemetry, which cannot leave this page anyway.
        page.context.add_cookies([{"name": "consent", "value": "1", "url": url}])
        try:
            seconds = seconds_to_picture(page, url, "body.default .node")
            print(f"  Netron {netron.__version__}, first picture: {seconds:.2f} s")
        except BrowserTimeout:
            says = page.locator("#message-text").text_content()
            print(f"  Netron {netron.__version__}: nothing in {PATIENCE_MS // 1000} s. {says}")
    netron.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="the folder of the public models")
    corpus = parser.parse_args().corpus
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        print("Chromium", browser.version)
        for ops in 5_000, 50_000:
            model = saved_transformer(ops, Path(folder, str(ops)))
            measure(browser, model)
            if ops == 5_000:
                measure_netron(browser, model)
    for model in sorted(corpus.iterdir()) if corpus else ():
        size = len(display.explore(model)._repr_html_())
        print(f"{model.name}: {size / 1e6:.2f} MB in a notebook")


if __name__ == "__main__":
    main()
