"""What `import paddle` finds under `pirjax exec`. It puts pirjax in its own place."""

import sys

import pirjax

sys.modules[__name__] = pirjax
pirjax.install_as_paddle()
