"""Where datasets are kept. The datasets themselves are in `vision.datasets`."""

from pirjax.dataset import common as common
