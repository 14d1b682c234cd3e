import subprocess
import sys

SCRIPT = """
import pirjax
pirjax.install_as_paddle()
import paddle.nn.functional as F
from paddle.static import InputSpec
import paddle
assert (paddle, F, InputSpec) == (pirjax, pirjax.nn.functional, pirjax.static.InputSpec)
assert paddle.nn.__spec__.name == "pirjax.nn"
try:
    import paddle.absent
except ModuleNotFoundError as error:
    print(error)
"""


def test_imports_of_paddle_give_pirjax():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout == "No module named 'pirjax.absent'\n", done.stderr
