import subprocess
import sys

import pirjax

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

import paddle.distributed.fleet.utils
from paddle.distributed.fleet import meta_parallel
from paddle.vision.transforms import BaseTransform, functional
assert (paddle.distributed.get_rank(), paddle.distributed.get_world_size()) == (0, 1)
class Ours(BaseTransform):
    pass
for use in Ours, functional.resize, meta_parallel.PipelineLayer, paddle.metric.Auc:
    try:
        use()
    except pirjax.errors.UnsupportedError as error:
        print(error.message)
"""


def test_imports_of_paddle_give_pirjax():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "No module named 'pirjax.absent'",
        "pirjax has no paddle.vision.transforms.BaseTransform",
        "pirjax has no paddle.vision.transforms.functional.resize",
        "pirjax has no paddle.distributed.fleet.meta_parallel.PipelineLayer",
        "pirjax has no paddle.metric.Auc",
    ], done.stderr


def test_without_the_alias_absent_packages_are_absent():
    assert not hasattr(pirjax, "hapi")
