"""The code in the README, the docs and the notebooks runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CODE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if CODE.search(page.read_text())
]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path):
    """A page's blocks run in order, beside a small saved model in `model/`."""
    from tests.compiler.formats import models

    (tmp_path / "model").mkdir()
    models.save(tmp_path / "model")
    (tmp_path / "page.py").write_text("\n".join(CODE.findall(page.read_text())))
    done = subprocess.run(
        [sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.notebook
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebook(path, tmp_path):
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(path, as_version=4), cwd=tmp_path, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert any("text/html" in output.get("data", ()) for output in outputs)


@pytest.mark.notebook
def test_a_notebooks_lines_are_named_by_their_cell(tmp_path):
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    codes = (
        "import pirjax as paddle",
        "paddle.jit.trace(lambda x: x.exp(), paddle.static.InputSpec([2]))",
        "x = paddle.zeros([2])\nx + paddle.zeros([3])",
    )
    notebook = new_notebook(cells=list(map(new_code_cell, codes)))
    _, listing, error = nbclient.execute(notebook, cwd=tmp_path, allow_errors=True).cells
    assert "(In[2]:1)" in listing.outputs[0].data["text/html"]
    assert "at In[3]:2" in error.outputs[0].evalue
